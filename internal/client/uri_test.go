package client

import (
	"net/url"
	"path"
	"strings"
	"testing"
)

var typedURIs = map[string]string{
	"/rest/things/Ab-1":             "/rest/things/Ab-1",
	" /REST/Things/Ab-1/ ":          "/rest/things/Ab-1",
	"/rest/things/a b":              "/rest/things/a b",
	"/rest/things/v1..2":            "/rest/things/v1..2",
	"/rest/things":                  "",
	"/rest/things/":                 "",
	"/rest/things/ /":               "",
	"/rest/things/%20":              "",
	"/rest/things/%2F":              "",
	"/rest/things/;x":               "",
	"/rest/things/.":                "",
	"/rest/things/..":               "",
	"/rest/things/..;x":             "",
	"/rest/things/%2e%2e":           "",
	"/rest/things/..%2Fusers":       "",
	"/rest/things/1/../2":           "",
	"/rest/things/1/parts":          "",
	"/rest/things/1?force=true":     "",
	"/rest/things/1#x":              "",
	"/rest/things/a\nb":             "",
	"/rest/things-too/1":            "",
	"https://ov.test/rest/things/1": "",
	"one":                           "",
}

var taskLinks = map[string]string{
	"/rest/tasks/7":                       taskURI,
	"https://other.test:443/rest/tasks/7": taskURI,
	"/rest/tasks/7?view=tree":             taskURI,
	"/rest/tasks/7/ ":                     taskURI,
	"/rest/tasks/":                        "",
	"/rest/tasks/../users":                "",
	"/rest/things/7":                      "",
	"":                                    "",
}

func TestKindURI(t *testing.T) {
	t.Parallel()
	for typed, want := range typedURIs {
		got, ok := things.URI(typed)
		expectEqual(t, typed, got, want)
		expectEqual(t, typed, ok, want != "")
	}
}

func TestLinkedTask(t *testing.T) {
	t.Parallel()
	for link, want := range taskLinks {
		expectEqual(t, link, linkedTask(link), want)
	}
}

func TestURIIsEscapedOnce(t *testing.T) {
	t.Parallel()
	for uri, want := range map[string]string{
		"/rest/things/Zürich 50%":                 "/rest/things/Z%C3%BCrich%2050%25",
		"/rest/things/a%3Fb%2Fc":                  "/rest/things/a%3Fb%2Fc",
		`/rest/things?filter="name='a #1'"&x=%26`: "/rest/things?filter=%22name='a%20%231'%22&x=%26",
	} {
		got, err := parseTarget(uri)
		succeed(t, err)
		expectEqual(t, uri, got.String(), want)
	}
}

// expectMember checks that a request for uri reaches one member of collection.
func expectMember(t *testing.T, uri, collection string) {
	t.Helper()
	target, err := parseTarget(uri)
	succeed(t, err)
	request, err := url.Parse("https://ov.test" + target.String())
	succeed(t, err)
	expectEqual(t, "the query", request.RawQuery+request.Fragment, "")
	expectEqual(t, "the parent", path.Dir(request.EscapedPath()), collection)
	if !strings.HasPrefix(path.Clean(request.Path), collection+"/") {
		t.Errorf("%q leads to %q", uri, path.Clean(request.Path))
	}
}

func FuzzKindURI(f *testing.F) {
	for typed := range typedURIs {
		f.Add(typed)
	}
	f.Fuzz(func(t *testing.T, typed string) {
		if uri, ok := things.URI(typed); ok {
			expectMember(t, uri, things.Collection)
			again, _ := things.URI(uri)
			expectEqual(t, "the URI, read again,", again, uri)
		}
	})
}

func FuzzLinkedTask(f *testing.F) {
	for link := range taskLinks {
		f.Add(link)
	}
	f.Fuzz(func(t *testing.T, link string) {
		if uri := linkedTask(link); uri != "" {
			expectMember(t, uri, tasksURI)
		}
	})
}

func FuzzLinkStaysAtEndpoint(f *testing.F) {
	for _, link := range []string{"/rest/things?start=2", "//other.test/rest/x", "https://u@other.test/rest/x y?a#b", "@other.test/rest/x"} {
		f.Add(link)
	}
	f.Fuzz(func(t *testing.T, link string) {
		target, err := parseTarget(withoutOrigin(link))
		if err != nil {
			return
		}
		request, err := url.Parse("https://ov.test" + target.String())
		succeed(t, err)
		expectEqual(t, "the host", request.Host, "ov.test")
		if !strings.HasPrefix(path.Clean(request.Path), restRoot) {
			t.Errorf("%q leads to %q", link, request.Path)
		}
	})
}
