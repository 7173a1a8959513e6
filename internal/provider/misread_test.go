package provider_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/simulator"
)

func TestReplyThatIsNotTheObjectKeepsState(t *testing.T) {
	t.Parallel()
	const config = "name = \"mine\"\nvlan_id = 10"
	env := acctest.New(t)
	it := env.Resource(ethernetResource)
	it.Converge(config)
	before := it.State()
	for _, body := range []string{
		fmt.Sprintf(`{"name":"other","vlanId":20,"uri":%q}`, env.Ethernet("other", 20)),
		`{}`,
		`{"errorCode":"RESOURCE_NOT_FOUND","message":"Not found."}`,
	} {
		remove := env.Sim.Inject(simulator.Fault{Path: it.URI(), RawBody: body, Header: http.Header{"Content-Type": {"application/json"}}})
		env.ExpectError(it.Refresh(), "is not what was asked for", "Its state is unchanged")
		remove()
		if !it.State().Equal(before) {
			t.Fatalf("%s changed state to %v", body, it.State())
		}
	}
}

func TestReferredObjectWithoutANameIsNotRenamed(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	template, it := env.Resource("oneview_server_profile_template"), env.Resource("oneview_server_profile")
	template.Converge(`name = "base"` + acctest.Blade)
	server := simulator.BladeName(1, 1)
	it.Converge(fmt.Sprintf("name = \"web\"\ntemplate = \"base\"\nhardware_name = %q", server))
	for _, uri := range []string{template.URI(), env.URI(simulator.HardwarePath, server)} {
		env.Sim.Inject(simulator.Fault{Path: uri, RewriteReply: func(doc simulator.Document) { delete(doc, "name") }})
	}
	names := acctest.Want{"template": "base", "hardware_name": server}

	imported := env.Resource("oneview_server_profile")
	env.ExpectSuccess(imported.Import("web"))
	env.Expect(imported.State(), names)

	// A refresh knows the names, and needs no listing.
	isListing := func(r simulator.Request) bool { return r.Path == simulator.TemplatesPath }
	env.Sim.Inject(simulator.Fault{Match: isListing, Status: http.StatusInternalServerError})
	env.ExpectSuccess(it.Refresh())
	env.Expect(it.State(), names)
	env.ExpectError(env.Resource("oneview_server_profile").Import("web"), "the name of its server profile template", "HTTP 500")
}

func TestOnlyTheServersOwnPowerStopsIt(t *testing.T) {
	t.Parallel()
	config := fmt.Sprintf("name = \"web\"\nhardware_name = %q\npower_state = \"on\"\npower_off = \"graceful\"\n", simulator.BladeName(1, 1))
	env := acctest.New(t)
	it := env.Resource("oneview_server_profile")
	it.Converge(config)
	writes := env.Writes()
	env.Sim.InjectTask(simulator.TaskFault{Category: "server-profiles", State: "Error", Message: "The interconnect in bay 3 is not powered on."})
	env.ExpectError(it.Apply(config+`description = "edited"`), "interconnect in bay 3")
	if sent := writes(); len(sent) != 1 {
		t.Errorf("the writes are %q, want only the refused one", sent)
	}
}

func TestNameInARefusalSendsNoSecret(t *testing.T) {
	t.Parallel()
	config := `name = "secrets-db-01"` + acctest.Blade + iloSettingsBlock(acctest.Block("local_accounts",
		`user_name = "ops"`, `password_wo = "ops-Secret-1"`, "password_wo_version = 1"))
	env := acctest.New(t)
	it := env.Resource("oneview_server_profile")
	it.Converge(config)
	env.Sim.InjectTask(simulator.TaskFault{State: "Error", Message: "The profile secrets-db-01 needs a valid firmware baseline."})
	env.ExpectError(it.Apply(config+"\ndescription = \"edited\""), "firmware baseline")
	if strings.Contains(fmt.Sprint(env.LastBody(http.MethodPut, it.URI())), "ops-Secret-1") {
		t.Error("the password was sent with its version unchanged")
	}
}

func TestInterruptedTaskFailsTheApply(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	it := env.Resource("oneview_server_profile")
	env.Sim.InjectTask(simulator.TaskFault{Hold: true, HeldState: "Interrupted"})
	env.ExpectError(it.Apply(`name = "web"`+acctest.Blade), "ended in state Interrupted", "tainted")
	env.Expect(it.State(), acctest.Want{"uri": env.URI(simulator.ProfilesPath, "web")})
}
