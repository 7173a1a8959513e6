package profile_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/simulator"
)

const (
	follows  = web + "template = \"base\"\nfollow_template = true\n"
	baseName = `name = "base"`
	biosAt   = "bios.overriddenSettings.id="
)

func biosOf(idValue ...string) string {
	var settings []string
	for i := 0; i < len(idValue); i += 2 {
		settings = append(settings, block("overridden_settings", fmt.Sprintf("id = %q\nvalue = %q", idValue[i], idValue[i+1])))
	}
	return block("bios_option", settings...)
}

func TestFollowingKeepsDeclaredValuesAndSettles(t *testing.T) {
	env := newEnv(t)
	template := addTemplate(env, biosOf("TimeFormat", "Utc"))
	it, config := env.Resource(profileType), follows+biosOf("AdminName", "web team")
	it.Converge(config)
	it.Converge(config + `description = "edited"`)

	template.Converge(baseName + acctest.Blade + biosOf("TimeFormat", "Local"))
	plan := it.Plan(config)
	env.ExpectWarning(plan.Diagnostics, "will be updated from its template", "bios_option")
	it.Converge(config)
	env.Expect(env.Get(it.URI()), want{biosAt + "TimeFormat.value": "Local", biosAt + "AdminName.value": "web team", "templateCompliance": "NonCompliant"})

	// Drift in an inherited value is out of line too.
	env.Change(it.URI(), func(doc jsondoc.Object) { doc["affinity"] = "BayAndServer" })
	it.Converge(config)
	env.Expect(env.Get(it.URI()), want{"affinity": "Bay", biosAt + "AdminName.value": "web team"})

	it.Converge(follows)
	env.Expect(env.Get(it.URI()), want{"templateCompliance": "Compliant"})
}

func TestRolloutKeepsAWriteOnlyPassword(t *testing.T) {
	env := newEnv(t)
	ilo := block("management_processor", block("mp_settings", block("ilo_host_name", `hostname = "ilo"`)))
	template, it := addTemplate(env, ilo), env.Resource(profileType)
	config := follows + administrator("password_wo = \"secret-1\"\npassword_wo_version = 1")
	it.Converge(config)
	template.Converge(baseName + acctest.Blade + ilo + uefi)
	it.Converge(config)
	env.Expect(env.Get(it.URI()), want{
		"bootMode.mode": "UEFI", "managementProcessor.mpSettings.settingType=AdministratorAccount.settingType": "AdministratorAccount",
	})
	if password := env.Sim.ILOPassword(it.URI(), "Administrator"); password != "secret-1" {
		t.Errorf("the password is %q", password)
	}
}

func TestStartingToFollowAndChangingTemplate(t *testing.T) {
	env := newEnv(t)
	template := addTemplate(env, "")
	it := env.Resource(profileType)
	it.Converge(web + `template = "base"`)
	template.Converge(baseName + acctest.Blade + uefi)
	it.Converge(follows)
	env.Expect(env.Get(it.URI()), want{"bootMode.mode": "UEFI"})

	env.Resource(templateType).Converge(`name = "next"` + acctest.Blade + biosOf("TimeFormat", "Local"))
	it.Converge(edited(follows, `"base"`, `"next"`))
	env.Expect(env.Get(it.URI()), want{biosAt + "TimeFormat.value": "Local"})
}

func TestRolloutThatThePlanDidNotShowWaits(t *testing.T) {
	env := newEnv(t)
	template := addTemplate(env, "")
	it := env.Resource(profileType)
	it.Converge(follows)
	plan := it.Plan(follows + `description = "edited"`)
	template.Converge(baseName + acctest.Blade + uefi)
	env.ExpectSuccess(plan.Apply())
	env.Expect(env.Get(it.URI()), want{"bootMode.manageMode": "false"})
	it.Converge(follows)
	env.Expect(env.Get(it.URI()), want{"bootMode.mode": "UEFI"})
}

func TestManualStepsAreReportedAndNotPlanned(t *testing.T) {
	env := newEnv(t)
	network := env.Ethernet("a", 10)
	template := addTemplate(env, connections(connection(1, "a", network, "")))
	it := env.Resource(profileType)
	it.Converge(follows)
	template.Converge(baseName + acctest.Blade + connections(block("connections")))
	template.Converge(baseName + acctest.Blade + connections(connection(1, "a", network, `function_type = "iSCSI"`)))
	it.ExpectNoChanges(follows)
	env.ExpectWarning(it.Refresh(), "its template needs manual steps", "Delete connection 1")
}

func TestRolloutIsGuarded(t *testing.T) {
	env := newEnv(t)
	network := env.Ethernet("a", 10)
	wired := func(control string) string {
		return connections(fmt.Sprintf("compliance_control = %q", control), connection(1, "a", network, ""))
	}
	template := addTemplate(env, wired("Checked")+storage(acctest.BootMirror, raid))
	it, config := env.Resource(profileType), follows+connections(connection(2, "own", network, ""))
	it.Converge(config)
	kept, mac := watchData(t, env), acctest.At(it.State(), "connection_macs.own")

	template.Converge(baseName + acctest.Blade + wired("Checked") + storage(acctest.BootMirror) + consent)
	env.ExpectError(it.Plan(config).Diagnostics, `JBOD "raid"`, "it is removed")

	// With the revision unknown, the guard has its say during the apply.
	plan := it.Plan(config + "template_revision = unknown")
	env.ExpectWarning(plan.Diagnostics, "follow a template that is about to change")
	env.ExpectError(plan.ApplyKnowing(config+`template_revision = "2"`), `JBOD "raid"`)
	kept()

	it.Converge(config + consent)
	env.Expect(env.Get(it.URI()), want{"localStorage.sasLogicalJBODs.#": "0", connectionsAt + "id=2.mac": mac})
}

func fleet(size int, timeFormat, more string) string {
	return resourceBlock(templateType, "base", baseName+acctest.Blade+biosOf("TimeFormat", timeFormat)) + resourceBlock(profileType, "node", fmt.Sprintf(`
		count             = %d
		name              = "node-${count.index + 1}"
		hardware_name     = "Frame1, bay ${count.index + 1}"
		template          = oneview_server_profile_template.base.name
		follow_template   = true
		template_revision = oneview_server_profile_template.base.etag
		power_state       = "on"
		`, size)+more)
}

// stops returns how many servers were stopped since the first events, the most
// that were off together, and how many still are.
func stops(env *acctest.Env, first int) (total, most, off int) {
	for _, event := range env.Sim.PowerEvents()[first:] {
		if event.On {
			off--
		} else {
			total, off = total+1, off+1
		}
		most = max(most, off)
	}
	return total, most, off
}

func TestAccRolloutToTenRunningServers(t *testing.T) {
	t.Parallel()
	env := acctest.New(t, simulator.Options{TaskTime: 50 * time.Millisecond})
	expectAll := func(timeFormat string) {
		t.Helper()
		for _, profile := range env.List(profiles) {
			env.Expect(profile, want{biosAt + "TimeFormat.value": timeFormat})
			env.Expect(env.Get(profile.String("serverHardwareUri")), want{"powerState": "On"})
		}
	}
	cli := env.CLI(t, fleet(10, "Utc", ""))
	env.ExpectSuccess(cli.Apply())

	cli.Configure(fleet(10, "Local", ""))
	if refusals := strings.Count(cli.Apply().Errors(), "needs the server powered off"); refusals != 10 {
		t.Errorf("%d servers were refused", refusals)
	}
	expectAll("Utc")
	if total, _, _ := stops(env, 10); total != 0 {
		t.Errorf("%d servers were stopped without power_off", total)
	}

	cli.Configure(fleet(10, "Utc", `power_off = "graceful"`))
	env.ExpectSuccess(cli.Apply())
	cli.Configure(fleet(10, "Local", `power_off = "graceful"`))
	env.ExpectSuccess(cli.Apply())
	expectAll("Local")
	if total, most, off := stops(env, 10); total != 10 || most != 1 || off != 0 {
		t.Errorf("%d servers were stopped, %d at once, and %d are off", total, most, off)
	}
	cli.ExpectNoChanges()
}

func TestAccNoMoreAreStoppedAfterOneStaysOff(t *testing.T) {
	t.Parallel()
	env := acctest.New(t, simulator.Options{TaskTime: 50 * time.Millisecond})
	env.Arguments += "ov_max_servers_stopped = 2\n"
	cli := env.CLI(t, fleet(5, "Utc", ""))
	env.ExpectSuccess(cli.Apply())
	env.Sim.InjectTask(simulator.TaskFault{Name: simulator.TaskPowerOn, State: "Error"})
	cli.Configure(fleet(5, "Local", `power_off = "graceful"`))
	errors := cli.Apply().Errors()
	total, most, _ := stops(env, 5)
	if spared := strings.Count(errors, "left running and unchanged"); total < 1 || most > 2 || total+spared != 5 || !strings.Contains(errors, "may still be off") {
		t.Errorf("%d servers were stopped, %d at once, and %d spared:\n%s", total, most, spared, errors)
	}
}
