package simulator

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"io"
	"net/http"
	"strings"
)

func isUpload(header http.Header) bool {
	return strings.HasPrefix(header.Get("Content-Type"), "multipart/form-data")
}

// readBody keeps of an upload only a JSON summary: field, fileName, size and sha256.
func (s *Simulator) readBody(w http.ResponseWriter, r *http.Request) ([]byte, error) {
	if !isUpload(r.Header) || s.options.Backend != nil {
		return io.ReadAll(http.MaxBytesReader(w, r.Body, maxBodyBytes))
	}
	form, err := r.MultipartReader()
	if err != nil {
		return nil, err
	}
	part, err := form.NextPart()
	if err != nil {
		return nil, err
	}
	digest := sha256.New()
	size, err := io.Copy(digest, part)
	return encode(object{"field": part.FormName(), "fileName": part.FileName(), "size": size, "sha256": hex.EncodeToString(digest.Sum(nil))}), err
}

// uploadedFile returns the summary of the file that a request carries.
func uploadedFile(c *call) (file object, _ error) {
	switch {
	case !isUpload(c.Header) || json.Unmarshal(c.Body, &file) != nil:
		return nil, refusal(http.StatusUnsupportedMediaType, "GENERIC_HTTP_415", "The Content-Type must be multipart/form-data.")
	case c.Header.Get("Content-Length") == "":
		return nil, refusal(http.StatusLengthRequired, "GENERIC_HTTP_411", "The Content-Length is required.")
	case file.text("field") != "file" || file.text("fileName") != c.Header.Get("Uploadfilename"):
		return nil, invalid("INVALID_FILE", "The form must have the field \"file\", and the header uploadfilename must name that file.")
	case file.number("size") == 0:
		return nil, invalid("INVALID_FILE", "The file %s is empty.", file.text("fileName"))
	}
	return file, nil
}
