package client

import (
	"net/url"
	"strings"
	"testing"
)

var endpoints = map[string]string{
	"ov.test":                         "https://ov.test",
	" HTTPS://OV.Test/ \n":            "https://ov.test",
	"https://ov.test.:443/REST/":      "https://ov.test",
	"https://ov.test/#/profiles/show": "https://ov.test",
	"ov.test:8443":                    "https://ov.test:8443",
	"192.0.2.7:0443":                  "https://192.0.2.7",
	"2001:DB8:0::1":                   "https://[2001:db8::1]",
	"https://2001:db8::1/rest":        "https://[2001:db8::1]",
	"[2001:db8::1]":                   "https://[2001:db8::1]",
	"[2001:db8::1]:443":               "https://[2001:db8::1]",
	"https://[2001:db8::1]:8443/":     "https://[2001:db8::1]:8443",
	"fe80::1%eth0":                    "https://[fe80::1%25eth0]",
	"[fe80::1%25eth0]":                "https://[fe80::1%25eth0]",
	"http://localhost:80":             "http://localhost",
	"http://[::1]:8080":               "http://[::1]:8080",
}

var badEndpoints = map[string]string{
	" ":                      "is not set",
	"https://":               "its host",
	"ov test":                "its host",
	"ov.test?x=1":            "its host",
	"https:/ov.test":         "it has a path",
	"ov.test/rest/things":    "it has a path",
	"ftp://ov.test":          "its scheme",
	"ov.test:0":              "its port",
	"ov.test:65536":          "its port",
	"http://ov.test":         "unencrypted",
	"admin:hunter22@ov.test": "must not hold a user name or password",
}

func TestEndpointHasOneSpelling(t *testing.T) {
	t.Parallel()
	for typed, want := range endpoints {
		c, err := New(Config{Endpoint: typed, SessionToken: "token"})
		succeed(t, err)
		expectEqual(t, typed, c.Endpoint(), want)
	}
}

func TestBadEndpointIsExplained(t *testing.T) {
	t.Parallel()
	for typed, want := range badEndpoints {
		_, err := New(Config{Endpoint: typed, SessionToken: "token"})
		expectError(t, err, nil, "ov_endpoint", want)
		if err != nil && strings.Contains(err.Error(), "hunter22") {
			t.Errorf("the error shows the password: %v", err)
		}
	}
}

func TestNewNamesTheArgumentAtFault(t *testing.T) {
	t.Parallel()
	for want, config := range map[string]Config{
		"ov_username is not set": {Password: "p"},
		"ov_password is not set": {Username: "u"},
		"ov_session_token holds": {SessionToken: "a\nb"},
		"ov_apiversion is":       {SessionToken: "token", APIVersion: -1},
	} {
		config.Endpoint = "ov.test"
		expectError(t, errorOf(New(config)), nil, want)
	}
}

func FuzzEndpoint(f *testing.F) {
	for _, seeds := range []map[string]string{endpoints, badEndpoints} {
		for typed := range seeds {
			f.Add(typed)
		}
	}
	f.Fuzz(func(t *testing.T, typed string) {
		endpoint, err := parseEndpoint(typed)
		if err != nil {
			return
		}
		again, err := parseEndpoint(endpoint.String())
		succeed(t, err)
		expectEqual(t, "the endpoint, read again,", again.String(), endpoint.String())
		request, err := url.Parse(endpoint.String() + thingURI)
		succeed(t, err)
		expectEqual(t, "a request's host", request.Host, endpoint.Host)
		expectEqual(t, "a request's path", request.Path, thingURI)
	})
}
