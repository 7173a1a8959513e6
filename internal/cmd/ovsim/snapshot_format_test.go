package main

import (
	"context"
	"io"
	"net/http"
	"strings"
	"testing"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/simulator"
)

// Users hold files like this one. If it stops opening, mend the reader and not the file.
const versionOne = "testdata/snapshot-v1.json"

func TestVersionOneStillOpens(t *testing.T) {
	t.Parallel()
	sim := serveSnapshot(t, versionOne)
	c, err := client.New(client.Config{Endpoint: sim.endpoint, CACertificate: sim.certFile, Username: simulator.Username, Password: simulator.Password})
	if err != nil {
		t.Fatal(err)
	}
	for uri, want := range map[string][2]string{
		"/rest/version":                                  {"currentVersion", "6600"},
		"/rest/server-profiles/p1":                       {"novelty", "true"},
		"/rest/sas-logical-jbods/j1/drives":              {"0.name", "Drive 2"},
		"/rest/index/resources?category=drives":          {"members.name=Drive 2.attributes.available", "no"},
		"/rest/scopes/resources/rest/server-profiles/p1": {"scopeUris.0", "/rest/scopes/c1"},
		"/rest/server-hardware/s1/localStorageV2":        {"data.0.Name", "MR416i-o"},
	} {
		if value, err := c.GetValue(t.Context(), uri); err != nil || acctest.At(value, want[0]) != want[1] {
			t.Errorf("%s gave %v, %v; want %q", uri, value, err, want)
		}
	}

	remove := client.Request{Method: http.MethodDelete, URI: "/rest/server-profiles/p1", ETag: "*"}
	stop := client.Request{Method: http.MethodPut, URI: "/rest/server-hardware/s1/powerState", Body: jsondoc.Object{"powerState": "Off", "powerControl": "PressAndHold"}}
	for _, request := range []client.Request{remove, stop, remove} {
		_, _ = c.Write(t.Context(), request) // The report has the outcomes.
	}
	const want = `Writes received (3):
  DELETE /rest/server-profiles/p1 "db-1", refused: While Rack A, bay 1 is powered on, the profile cannot be deleted.
  PUT /rest/server-hardware/s1/powerState "Rack A, bay 1"
  DELETE /rest/server-profiles/p1 "db-1"
No server was cut off.
Servers stopped (1):
  "Rack A, bay 1" with profile "db-1": forced off, and left off
Data wiped (1):
  JBOD "data" of profile "db-1"
`
	if got := sim.stop(); got != want {
		t.Errorf("the report is:\n%s", got)
	}
}

func TestSnapshotSavedByAnEditor(t *testing.T) {
	t.Parallel()
	snap, err := readSnapshot(writeFile(t, "\uFEFF"+strings.ReplaceAll(acctest.ReadFile(t, versionOne), "\n", "\r\n")))
	if err != nil || snap.Documents["/rest/scopes/c1"]["name"] != "Zürich" {
		t.Errorf("got %v, %v", snap, err)
	}
}

func TestBadSnapshotIsExplained(t *testing.T) {
	t.Parallel()
	good := acctest.ReadFile(t, versionOne)
	edited := func(from, to string) string { return strings.Replace(good, from, to, 1) }
	stopped, cancel := context.WithCancel(t.Context())
	cancel()
	for want, content := range map[string]string{
		"it is empty":              " \n",
		"it is cut short":          good[:len(good)/2],
		"line 4 is not JSON":       edited(`"apiVersion"`, `apiVersion`),
		"line 4 has a JSON string": edited(`6600`, `"6600"`),
		`not a file that "ovsim`:   `{"version": 4, "resources": []}`,
		"Use a newer ovsim":        `{"format": "ovsim-snapshot", "formatVersion": 2, "documents": []}`,
		"no formatVersion":         edited(`"formatVersion"`, `"v"`),
		"apiVersion is missing":    edited(`"apiVersion"`, `"v"`),
		"it has no documents":      edited(`"documents"`, `"v"`),
		`"drives" is not the URI`:  edited(`"/rest/drive-enclosures/d1"`, `"drives"`),
	} {
		var stderr strings.Builder
		file := writeFile(t, content)
		if status := run(stopped, []string{"-listen", "127.0.0.1:0", "-snapshot", file}, io.Discard, &stderr); status != exitFailure {
			t.Errorf("%s: exit status %d", want, status)
		}
		expectText(t, stderr.String(), file, want)
	}
}
