package simulator

import (
	"crypto/tls"
	"crypto/x509"
	"io"
	"net/http"
	"strings"
	"testing"

	"terraform-provider-oneview/internal/simulator/core"
)

// overTLS sends a request through a real connection, and verifies the certificate.
func (r *rig) overTLS(method, path, body string) (status int, text string, err error) {
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(r.CertificatePEM())
	client := http.Client{
		Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}, DisableKeepAlives: true},
	}
	request, err := http.NewRequestWithContext(r.t.Context(), method, r.URL()+path, strings.NewReader(body))
	if err != nil {
		return 0, "", err
	}
	request.Header = r.header
	response, err := client.Do(request)
	if err != nil {
		return 0, "", err
	}
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	return response.StatusCode, response.Header.Get("Retry-After") + string(content), err
}

func (r *rig) listen() {
	r.t.Helper()
	if err := r.Listen("127.0.0.1:0"); err != nil {
		r.t.Fatal(err)
	}
	r.t.Cleanup(r.Close)
}

func TestRequestFaults(t *testing.T) {
	t.Parallel()
	for name, tc := range map[string]struct {
		fault           Fault
		status          int
		text            string
		breaks, applied bool
	}{
		"another path":   {fault: Fault{Path: ProfilesPath, Drop: true}, status: 202, applied: true},
		"a status":       {fault: Fault{Status: 503, RetryAfter: "7"}, status: 503, text: `7{"data"`},
		"a late status":  {fault: Fault{Status: 500, AfterEffect: true}, status: 500, applied: true},
		"a page":         {fault: Fault{Status: 404, RawBody: "<html>"}, status: 404, text: "<html>"},
		"an early drop":  {fault: Fault{Drop: true}, breaks: true},
		"a late drop":    {fault: Fault{Drop: true, AfterEffect: true}, breaks: true, applied: true},
		"a cut-off body": {fault: Fault{CutBody: true}, status: 202, breaks: true, applied: true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newRig(t, Switches{})
			r.listen()
			r.Inject(tc.fault)
			status, text, err := r.overTLS("POST", ScopesPath, `{"name":"s"}`)
			equal(t, "status", status, tc.status)
			equal(t, "logged status", r.Requests()[1].Status, tc.status)
			equal(t, "starts as expected: "+text, strings.HasPrefix(text, tc.text), true)
			equal(t, "broke", err != nil, tc.breaks)
			equal(t, "applied", len(r.List(ScopesPath)) == 1, tc.applied)
		})
	}
}

func TestFaultSkipsAndRunsOut(t *testing.T) {
	t.Parallel()
	r := newRig(t, Switches{})
	r.Inject(Fault{Method: "GET", Skip: 1, Times: 2, Status: 500})
	for _, want := range []int{200, 500, 500, 200} {
		equal(t, "status", r.send("GET", ScopesPath, "").status, want)
	}
}

func TestRewriteReachesMembers(t *testing.T) {
	t.Parallel()
	r := newRig(t, Switches{})
	remove := r.Inject(Fault{Path: r.expand(blade2), Rewrite: func(doc Document) { doc["name"] = "other" }})
	equal(t, "the resource", r.read(blade2).Name(), "other")
	equal(t, "the page", names(r.read(HardwarePath+"?count=2")), "Frame1, bay 1 other")
	remove()
	equal(t, "afterwards", r.read(blade2).Name(), BladeName(1, 2))
}

func TestTaskFaults(t *testing.T) {
	t.Parallel()
	for name, tc := range map[string]struct {
		fault                       TaskFault
		task, code, profile, server string
	}{
		"another resource": {TaskFault{ResourceName: "q", State: "Error"}, "Completed", "", "Normal", "ProfileApplied"},
		"a warning":        {TaskFault{State: "Warning", Code: "W"}, "Warning", "W", "Normal", "ProfileApplied"},
		"an error": {
			TaskFault{Category: "server-profiles", State: "Error"}, "Error", core.InjectedCode, "", "NoProfileApplied",
		},
		"a silent kill": {TaskFault{
			State: "Killed", NoErrors: true, NoResourceURI: true,
		}, "Killed", "", "", "NoProfileApplied"},
		"a leftover": {
			TaskFault{State: "Error", ApplyEffect: true}, "Error", core.InjectedCode, "CreateFailed", "ProfileError",
		},
		"held": {
			TaskFault{Hold: true, HeldState: "Interrupted"}, "Interrupted", "", "Creating", "ApplyingProfile",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newRig(t, Switches{})
			r.InjectTask(tc.fault)
			o := r.send("POST", ProfilesPath, profileOn(blade1))
			r.expect(o, tc.code)
			equal(t, "task", o.task.Text("taskState"), tc.task)
			equal(t, "has a resource URI", o.task.Child("associatedResource").Has("resourceUri"), !tc.fault.NoResourceURI)
			equal(t, "profile", core.Object(r.Get(r.URI(ProfilesPath, "p"))).Text("state"), tc.profile)
			equal(t, "server", r.read(blade1).Text("state"), tc.server)
		})
	}
}
