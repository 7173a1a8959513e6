package client

import (
	"io"
	"net/http"
	"strings"
	"testing"
	"time"
)

// slowFile gives one byte for each read, after a pause.
type slowFile struct{ pause func(offset int64) }

func (f slowFile) ReadAt(buffer []byte, offset int64) (int, error) {
	f.pause(offset)
	return copy(buffer, "x"), nil
}

func uploadOf(name string, content io.ReaderAt, size int64) Request {
	return Request{Method: http.MethodPost, URI: things.Collection, Upload: &Upload{Name: name, Content: content, Size: size}}
}

func TestUploadIsSentWholeAgainInANewSession(t *testing.T) {
	t.Parallel()
	a := newAppliance(t)
	a.on(postThing, refuse(401, "AUTHORIZATION", "The session has expired."), aThing)
	succeed(t, errorOf(a.client().Write(t.Context(), uploadOf(`a "b".iso`, strings.NewReader("content"), 7))))

	a.expectCount(postThing, 2)
	for _, sent := range a.got(postThing) {
		expectEqual(t, "Content-Length", sent.ContentLength, int64(len(sent.body)))
		expectEqual(t, "uploadfilename", sent.Header.Get("Uploadfilename"), `a "b".iso`)
		if !strings.Contains(sent.body, `name="file"; filename="a \"b\".iso"`) || !strings.Contains(sent.body, "\r\n\r\ncontent\r\n--") {
			t.Errorf("the form is %q", sent.body)
		}
	}
	expectError(t, errorOf(a.client().Write(t.Context(), uploadOf("a\r\nb.iso", strings.NewReader("content"), 7))), nil, "control character")
}

func TestUploadIsLimitedOnlyInItsPauses(t *testing.T) {
	t.Parallel()
	a := newAppliance(t)
	a.on(postThing, aThing)
	c := a.client()
	succeed(t, errorOf(c.Write(t.Context(), createThing)))

	// A busy machine may stretch one pause past a short limit, so longer ones are tried.
	outlasts := func(limit time.Duration) bool {
		c.timeout = limit
		return errorOf(c.Write(t.Context(), uploadOf("slow.iso", slowFile{func(int64) { time.Sleep(limit / 50) }}, 75))) == nil
	}
	limit := 250 * time.Millisecond
	for ; !outlasts(limit); limit *= 2 {
		if limit > 4*time.Second {
			t.Fatal("a slow upload was given up")
		}
	}
	stuck := slowFile{func(offset int64) { time.Sleep(time.Duration(offset) * 5 * limit) }}
	expectError(t, errorOf(c.Write(t.Context(), uploadOf("stuck.iso", stuck, 2))), ErrUncertain, "took no more of stuck.iso")
}
