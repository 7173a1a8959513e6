package tenant

import (
	"bytes"
	"context"
	"io"
	"mime/multipart"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"strings"

	"terraform-provider-oneview/internal/simulator"
)

// renameFile covers the file's name, and the ids that the appliance makes of it.
func (c *borrowedDevices) renameFile(r *borrowed) {
	stem := func(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }
	id := func(name string) string { return strings.ReplaceAll(stem(name), ".", "_") }
	actual := filepath.Base(r.Address)
	c.rename(actual, r.shownAddress)
	c.rename(stem(actual), stem(r.shownAddress))
	c.rename(id(actual), id(r.shownAddress))
}

func (c *borrowedDevices) assignFile(name string) (*borrowed, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch strings.ToLower(path.Ext(name)) {
	case ".iso":
		return c.assign(ServicePack, name)
	case ".compsig":
		// The appliance finds the hotfix by the file's name, so it must be the test's own.
		if c.find(func(r *borrowed) bool { return r.Kind == Hotfix && r.uri != "" }) == nil {
			return nil, refusal("changes what is neither its own nor spare: a signature for a hotfix that it did not upload")
		}
		return c.assign(Signature, name)
	}
	return c.assign(Hotfix, name)
}

// upload sends a lent file in place of the test's few bytes, which no appliance would take.
func (t *Tenant) upload(ctx context.Context, asked simulator.Request) (reply, error) {
	r := request{method: asked.Method, path: asked.Path, header: asked.Header.Clone()}
	if r.method != http.MethodPost || r.path != simulator.FirmwareUploadPath && r.path != simulator.SignatureUploadPath {
		return reply{}, cannotMake(r)
	}
	separates := func(r rune) bool { return r == ',' || r == ' ' }
	for scope := range strings.FieldsFuncSeq(r.header.Get("Initialscopeuris"), separates) {
		if err := t.admitLink(ctx, kind{}, scope, isPlain(scope)); err != nil {
			return reply{}, err
		}
	}
	device, err := t.devices.assignFile(asked.Header.Get("Uploadfilename"))
	if err != nil {
		return reply{}, err
	}
	file, err := os.Open(device.Address)
	if err != nil {
		return reply{}, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return reply{}, err
	}
	var frame bytes.Buffer
	form := multipart.NewWriter(&frame)
	_, _ = form.CreateFormFile("file", info.Name()) // A buffer takes any write.
	split := frame.Len()
	_ = form.Close()
	r.header.Set("Content-Type", form.FormDataContentType())
	r.header.Set("Uploadfilename", info.Name())
	r.form = io.MultiReader(bytes.NewReader(frame.Bytes()[:split]), file, bytes.NewReader(frame.Bytes()[split:]))
	r.device, r.formLength = device, int64(frame.Len())+info.Size()
	return t.write(ctx, r)
}
