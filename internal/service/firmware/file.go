package firmware

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
)

// checksumChunk is how much is read between two looks at whether the run was interrupted.
const checksumChunk = 64 << 20

var dotBeforeDigit = regexp.MustCompile(`\.(\d)`)

// localFile is a file that an argument names.
type localFile struct{ argument, path string }

func fileAt(argument, path string) localFile { return localFile{argument, strings.TrimSpace(path)} }

// name takes either separator, since state may come from a run on another system.
func (f localFile) name() string { return f.path[strings.LastIndexAny(f.path, `/\`)+1:] }

// ids returns what the appliance may call the file's bundle. HPE's PowerShell
// library expects the first, and its Python SDK the second.
func (f localFile) ids() []string {
	short, _, _ := strings.Cut(dotBeforeDigit.ReplaceAllString(f.name(), "_$1"), ".")
	return []string{strings.ReplaceAll(strings.TrimSuffix(f.name(), filepath.Ext(f.name())), ".", "_"), short}
}

// became reports whether a bundle was made from a file of this name.
func (f localFile) became(bundle jsondoc.Object) bool {
	return bundle.String("uri") != "" && slices.Contains(f.ids(), client.LastPart(bundle))
}

// use opens the file for as long as work takes.
func (f localFile) use(work func(*client.Upload) error) error {
	info, err := os.Stat(f.path)
	switch {
	case f.path == "":
		return f.blame(errors.New("it must be set to upload the bundle"))
	case strings.Contains(f.path, "://"): // It is not quoted: a URL may hold a password.
		return f.blame(errors.New("it must be the path of a local file. For bundles on a web server, use oneview_repository"))
	case err != nil:
		return f.blame(err)
	case !info.Mode().IsRegular() || info.Size() == 0:
		return f.blame(fmt.Errorf("%q is empty, or is not a file", f.path))
	}
	file, err := os.Open(f.path)
	if err != nil {
		return f.blame(err)
	}
	defer func() { _ = file.Close() }()
	return work(&client.Upload{Name: f.name(), Content: file, Size: info.Size()})
}

func (f localFile) blame(err error) error {
	return &lifecycle.ArgumentError{Argument: f.argument, Err: fmt.Errorf("cannot use %s: %w", f.argument, err)}
}

// verify returns the file's SHA-256, which must be the wanted one if there is any.
func verify(ctx context.Context, upload *client.Upload, wanted string) (string, error) {
	digest := sha256.New()
	for offset := int64(0); offset < upload.Size; offset += checksumChunk {
		_, err := io.Copy(digest, io.NewSectionReader(upload.Content, offset, checksumChunk))
		if err := errors.Join(err, ctx.Err()); err != nil {
			return "", fmt.Errorf("reading %s: %w", upload.Name, err)
		}
	}
	sum := hex.EncodeToString(digest.Sum(nil))
	if wanted = strings.TrimSpace(wanted); wanted != "" && !strings.EqualFold(wanted, sum) {
		return "", &lifecycle.ArgumentError{Argument: "sha256", Err: fmt.Errorf(
			"the SHA-256 of %s is %s, and sha256 is %s. Nothing was uploaded. Download the file again, or correct sha256", upload.Name, sum, wanted)}
	}
	return sum, nil
}
