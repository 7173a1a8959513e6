package simulator

import (
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"terraform-provider-oneview/internal/simulator/core"
)

func names(page core.Object) string {
	var found []string
	for _, member := range page.Objects("members") {
		found = append(found, member.Name())
	}
	return strings.Join(found, " ")
}

func TestFilters(t *testing.T) {
	t.Parallel()
	r := newRig(t, Switches{})
	for _, name := range []string{"web_01", "web-01", "50%", "O'Neill"} {
		r.create(FCNetworksPath, `{"name":"`+name+`"}`)
	}
	const refused = "INVALID_FILTER"
	for filter, want := range map[string]string{
		`name='WEB_01'`:                "web_01",
		`"name == 'WEB_01'"`:           "",
		`name matches 'web_01'`:        "web_01 web-01",
		`name matches 'o_n%'`:          "O'Neill",
		`NOT name regex 'web.*'`:       "50% O'Neill",
		`name=web-01 OR name='50%'`:    "web-01 50%",
		`name IN ('50%', 'x')`:         "50%",
		`linkStabilityTime LT 4`:       "",
		`name='O'Neill'`:               refused,
		`name='O''Neill'`:              refused,
		`name="web-01"`:                refused,
		`name matches ''`:              refused,
		`(name='a' AND state='Active'`: refused,
	} {
		o := r.send("GET", FCNetworksPath+"?filter="+url.QueryEscape(filter), "")
		equal(t, filter, o.code+names(o.body), want)
	}
	equal(t, "sorted", names(r.read(FCNetworksPath+"?sort=name:desc&count=2")), "web_01 web-01")
	r.expect(r.send("GET", ProfilesPath+"?filter=serverHardwareUri='x'", ""), refused)
	equal(t, "ignored", newRig(t, Switches{IgnoreFilters: true}).read(HardwarePath+"?filter=name='x'").Number("total"), 44)
}

func TestPages(t *testing.T) {
	t.Parallel()
	for _, repeats := range []bool{false, true} {
		r := newRig(t, Switches{RepeatNextPage: repeats})
		first := r.read(HardwarePath + "?count=-1")
		last := r.read(first.Text("nextPageUri"))
		equal(t, "first page", first.Number("count"), 32)
		equal(t, "last page", last.Number("count"), 12)
		equal(t, "names a next page", last.Has("nextPageUri"), repeats)
		equal(t, "names itself", last.Text("nextPageUri") == last.URI(), repeats)
	}
}

func TestSessions(t *testing.T) {
	t.Parallel()
	r := newRig(t, Switches{})
	r.expect(r.send("POST", core.LoginPath, `{"userName":"administrator","password":"wrong"}`), "AUTHN_AUTH_FAIL")
	r.expect(r.logIn(DirectoryUsername, "elsewhere"), "AUTHN_AUTH_FAIL_LOGINDOMAINNOTFOUND")
	r.must(r.logIn(DirectoryUsername, DirectoryDomain))

	r.header.Set("Auth", r.logIn(ReadOnlyUsername, "").body.Text("sessionID"))
	r.read(HardwarePath)
	r.expect(r.power(rack1, "On"), "INSUFFICIENT_PRIVILEGES")
	r.must(r.send("DELETE", core.LoginPath, ""))
	r.expect(r.send("DELETE", core.LoginPath, ""), "AUTHN_LOGOUT_FAILED")
	equal(t, "status", r.send("GET", HardwarePath, "").status, http.StatusUnauthorized)
	equal(t, "logins", r.Logins(), 3)
	equal(t, "open", r.OpenSessions(), 2)
	r.ExpireSessions()
	equal(t, "open after expiry", r.OpenSessions(), 0)
}

func TestAPIVersions(t *testing.T) {
	t.Parallel()
	r := newRig(t, Switches{})
	r.header.Set("X-API-Version", "8400")
	equal(t, "too new", r.send("GET", HardwarePath, "").status, http.StatusPreconditionFailed)
	r.header.Set("X-API-Version", "800")
	r.expect(r.send("POST", ProfilesPath, profileOn(blade1)), "INVALID_RESOURCE_TYPE")
	r.expect(r.send("POST", ProfilesPath, profileOn(blade1, `"type":"ServerProfileV9"`, iloSettings(""))),
		"UNRECOGNIZED_JSON_FIELD")
}

func TestFormsOfAccepted(t *testing.T) {
	t.Parallel()
	for form, want := range map[TaskReply]string{
		TaskInLocation: "TASK||", TaskInAbsoluteLocation: "https://example.comTASK||", TaskInHeader: "|TASK|",
		TaskInBody: "||TASK",
	} {
		r := newRig(t, Switches{TaskReply: form})
		o := r.send("POST", ScopesPath, `{"name":"s"}`)
		got := o.header.Get("Location") + "|" + o.header.Get("X-Task-URI") + "|" + o.body.URI()
		equal(t, string(form), strings.ReplaceAll(got, r.URI(TasksPath, TaskCreate), "TASK"), want)
	}
}

func TestEffectLandsWhenTheTaskEnds(t *testing.T) {
	t.Parallel()
	r := newRig(t, Switches{})
	r.core.Options.TaskTime = time.Hour
	first, second := r.send("POST", ScopesPath, `{"name":"s"}`), r.send("POST", ScopesPath, `{"name":"s"}`)
	equal(t, "running", r.read(TasksPath+"?filter=taskState='Running'").Number("total"), 2)
	equal(t, "scopes", len(r.List(ScopesPath)), 0)
	r.core.Options.TaskTime = 0
	equal(t, "first", r.read(first.task.URI()).Text("taskState"), "Completed")
	equal(t, "second", r.read(second.task.URI()).Text("taskState"), "Error")
	equal(t, "scopes", len(r.List(ScopesPath)), 1)
}

func TestScopes(t *testing.T) {
	t.Parallel()
	r := newRig(t, Switches{})
	scope := r.create(ScopesPath, `{"name":"s"}`)
	network := r.create(FCNetworksPath, `{"name":"n","initialScopeUris":["`+scope+`"]}`)
	members := func() string { return names(r.read("/rest/index/resources?scopeUris=" + scope)) }
	equal(t, "read back", r.read(network).Has("initialScopeUris"), false)
	equal(t, "assignment", strings.Join(r.read(r.read(network).Text("scopesUri")).Texts("scopeUris"), " "), scope)

	r.must(r.send("PATCH", scope, `[{"op":"add","path":"/addedResourceUris/-","value":"`+rack1+`"}]`))
	r.must(r.send("PATCH", scope, `[{"op":"replace","path":"/removedResourceUris","value":["`+network+`"]}]`))
	equal(t, "after the PATCH", members(), RackServerName(1))
	r.must(r.send("PUT", core.ScopeAssignments+rack1, `{"scopeUris":[]}`))
	r.must(r.send("PATCH", core.ScopeAssignments+network, `[{"op":"add","path":"/scopeUris/-","value":"`+scope+`"}]`))
	equal(t, "after the assignments", members(), "n")
}
