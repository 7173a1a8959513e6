package client

import (
	"bytes"
	"errors"
	"io"
	"mime/multipart"
	"net/http"

	"github.com/hashicorp/go-retryablehttp"
	"github.com/hashicorp/terraform-plugin-log/tflog"
)

// progressStep is how many percent of an upload lie between two log lines.
const progressStep = 5

var errStalled = errors.New("the upload has stalled")

// Upload is a file that a request carries in place of JSON. It is read as it is
// sent, and may take any time as long as the appliance keeps taking it.
type Upload struct {
	Name    string
	Content io.ReaderAt
	Size    int64
	// Header is sent beside those that every request has.
	Header http.Header
}

// attach makes the file the body, as a form whose length is known in advance.
func (u *Upload) attach(request *retryablehttp.Request, moved func(finished bool)) error {
	var frame bytes.Buffer
	form := multipart.NewWriter(&frame)
	_, err := form.CreateFormFile("file", u.Name)
	split := frame.Len()
	if err := errors.Join(err, form.Close()); err != nil {
		return err
	}
	head, tail := frame.Bytes()[:split], frame.Bytes()[split:]
	log := func(sent, percent int64) {
		fields := map[string]any{"file": u.Name, "bytes": sent, "size": u.Size, "percent": percent}
		tflog.Info(request.Context(), "OneView upload progress", fields)
	}
	err = request.SetBody(retryablehttp.ReaderFunc(func() (io.Reader, error) {
		content := io.TeeReader(io.NewSectionReader(u.Content, 0, u.Size), &meter{size: u.Size, moved: moved, log: log})
		return io.MultiReader(bytes.NewReader(head), content, bytes.NewReader(tail)), nil
	}))
	request.ContentLength = int64(frame.Len()) + u.Size
	for name := range u.Header {
		request.Header.Set(name, u.Header.Get(name))
	}
	request.Header.Set("Content-Type", form.FormDataContentType())
	request.Header.Set("Uploadfilename", u.Name)
	return err
}

// meter counts the bytes of one attempt.
type meter struct {
	size, sent, logged int64
	moved              func(finished bool)
	log                func(sent, percent int64)
}

func (m *meter) Write(chunk []byte) (int, error) {
	m.sent += int64(len(chunk))
	m.moved(m.sent == m.size)
	if percent := 100 * m.sent / m.size; percent/progressStep > m.logged/progressStep {
		m.logged = percent
		m.log(m.sent, percent)
	}
	return len(chunk), nil
}
