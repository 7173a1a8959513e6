package profile_test

import (
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/simulator"
)

const (
	baseAddress   = templateType + ".base"
	newerBaseline = simulator.FirmwarePath + "/newer"
	ownBaseline   = simulator.FirmwarePath + "/own"
)

// followers is a template and running hosts that follow it, in one state.
type followers struct {
	*acctest.Workspace
	t   *testing.T
	env *acctest.Env
	// hosts has what each declares of its own, and revision is the template's attribute that they refer to.
	hosts    map[string]string
	revision string
}

func newFollowers(t *testing.T, env *acctest.Env, hosts map[string]string) *followers {
	return &followers{Workspace: env.Workspace(), t: t, env: env, hosts: hosts, revision: "revision"}
}

func (c *followers) plan(template string) *acctest.WorkspacePlan {
	config := []acctest.Declaration{{Address: baseAddress, Body: baseName + acctest.Blade + template}}
	for i, name := range slices.Sorted(maps.Keys(c.hosts)) {
		config = append(config, acctest.Declaration{Address: profileType + "." + name, Body: fmt.Sprintf(`
			name              = %q
			hardware_name     = "Frame1, bay %d"
			template          = "base"
			follow_template   = true
			template_revision = %s.%s
			power_state       = "on"
			power_off         = "graceful"
			`, name, i+1, baseAddress, c.revision) + c.hosts[name]})
	}
	return c.Plan(config)
}

// converge applies, and fails the test unless a second apply has nothing to write or to announce.
func (c *followers) converge(template string) acctest.Diagnostics {
	c.t.Helper()
	diagnostics := c.plan(template).Apply()
	c.env.ExpectSuccess(diagnostics)
	writes, again := len(c.env.Sim.Activity().Writes), c.plan(template).Apply()
	c.env.ExpectSuccess(again)
	if more := c.env.Sim.Activity().Writes[writes:]; len(more) > 0 || warned(again, updated) != "" {
		c.t.Fatalf("a second apply wrote %v, and said:\n%s", more, again.Warnings())
	}
	return diagnostics
}

func (c *followers) uri(host string) string { return c.Resources[profileType+"."+host].URI() }

func (c *followers) doc(host string) jsondoc.Object { return c.env.Get(c.uri(host)) }

const (
	updated = "will be updated from its template"
	stopped = "this change stops a running server"
)

// warned returns the names of the profiles that have a warning, in order and with spaces between.
func warned(diagnostics acctest.Diagnostics, summary string) string {
	var names []string
	pattern := regexp.MustCompile(`Server profile "(\w+)": ` + summary)
	for _, match := range pattern.FindAllStringSubmatch(diagnostics.Warnings(), -1) {
		names = append(names, match[1])
	}
	slices.Sort(names)
	return strings.Join(slices.Compact(names), " ")
}

func (c *followers) expectHosts(what, got, want string) {
	c.t.Helper()
	if got != want {
		c.t.Errorf("%s: %q, want %q", what, got, want)
	}
}

// stopped has a name for each stop.
func (c *followers) stopped() string {
	var names []string
	for _, stop := range c.env.Sim.Activity().Stops {
		names = append(names, stop.Profile)
	}
	slices.Sort(names)
	return strings.Join(names, " ")
}

func baseline(uri string) string {
	return block("firmware", fmt.Sprintf("firmware_baseline_uri = %q", uri))
}

func TestPlanNamesTheHostsThatATemplateEditStops(t *testing.T) {
	t.Parallel()
	const all, disk = "adds pins plain", "sas_logical_jbod {"
	for name, edit := range map[string]struct{ from, to, section, updates, stops string }{
		"description": {from: `"first"`, to: `"second"`},
		"bandwidth":   {`"2500"`, `"4000"`, "connection_settings", all, ""},
		"BIOS":        {`"Utc"`, `"Local"`, "bios_option", "adds plain", "adds plain"},
		"firmware":    {simulator.FirmwareURI, newerBaseline, "firmware", "adds plain", "adds plain"},
		"grown JBOD":  {from: "num_physical_drive = 2", to: "num_physical_drive = 3"},
		"new JBOD":    {disk, strings.TrimSpace(acctest.JBOD(2, "logs", 1, "")) + "\n" + disk, "local_storage", all, all},
	} {
		revisions := []string{"revision"}
		if name == "description" || name == "BIOS" {
			revisions = append(revisions, "etag")
		}
		for _, revision := range revisions {
			t.Run(name+" by "+revision, func(t *testing.T) {
				env := newEnv(t)
				env.Load(newerBaseline, simulator.Document{"name": "newer"})
				env.Load(ownBaseline, simulator.Document{"name": "own"})
				c := newFollowers(t, env, map[string]string{
					"plain": "", "adds": biosOf("AdminName", "web team"), "pins": baseline(ownBaseline) + biosOf("TimeFormat", "Utc"),
				})
				c.revision = revision
				template := `description = "first"` + biosOf("TimeFormat", "Utc") + baseline(simulator.FirmwareURI) +
					connections(connection(1, "a", env.Ethernet("a", 10), `requested_mbps = "2500"`)) + storage(acctest.JBOD(1, "data", 2, ""))
				env.ExpectSuccess(c.plan(template).Apply())
				kept, requests := watchData(t, env), len(env.Sim.Activity().Writes)

				template = edited(template, edit.from, edit.to)
				plan := c.plan(template)
				c.expectHosts("the plan updates", warned(plan.Diagnostics, updated), edit.updates)
				c.expectHosts("the plan names the section for", warned(plan.Diagnostics, updated+`\s+- `+edit.section+"\n\n"), edit.updates)
				c.expectHosts("the plan stops", warned(plan.Diagnostics, stopped), edit.stops)
				c.converge(template)
				c.expectHosts("the apply stopped", c.stopped(), edit.stops)

				var written []string
				for _, write := range env.Sim.Activity().Writes[requests:] {
					if strings.HasPrefix(write.Path, profiles) && write.Problem == "" {
						written = append(written, env.Get(write.Path).String("name"))
					}
				}
				c.expectHosts("the apply wrote once to", strings.Join(written, " "), edit.updates)
				env.Expect(c.doc("pins"), want{"firmware.firmwareBaselineUri": ownBaseline, biosAt + "TimeFormat.value": "Utc"})
				env.Expect(c.doc("adds"), want{biosAt + "AdminName.value": "web team"})
				if name != "grown JBOD" {
					env.Expect(c.doc("plain"), want{"templateCompliance": "Compliant"})
				}
				kept()
			})
		}
	}
}

// The appliance's own update is the measure of ours.
func TestRolloutLeavesAProfileInLine(t *testing.T) {
	env := newEnv(t)
	lan, other, san := env.Ethernet("a", 10), env.Ethernet("b", 20), env.FibreChannel("san")
	c := newFollowers(t, env, map[string]string{"web": consent})
	for _, template := range []string{
		"",
		uefi + biosOf("TimeFormat", "Utc", "AdminName", "a") + connections(connection(1, "a", lan, "")) + storage(acctest.BootMirror),
		`affinity = "BayAndServer"` + "\nhide_unused_flex_nics = false" + block("boot_mode", `mode = "BIOS"`) + biosOf("AdminName", "b") +
			connections(connection(1, "front", other, block("boot", `priority = "Primary"`)), connection(2, "san", san, "")) +
			storage(acctest.BootMirror, raid) + newVolume(env, 1, "scratch", "is_permanent = false"),
		baseline(simulator.FirmwareURI) + block("management_processor", block("mp_settings", block("ilo_host_name", `hostname = "ilo"`))) +
			connections(connection(1, "front", other, block("boot", `priority = "NotBootable"`)), connection(2, "san", san, "")) +
			storage(acctest.BootMirror),
	} {
		c.converge(template + consent)
		if doc := c.doc("web"); doc.String("templateCompliance") != "Compliant" {
			t.Fatalf("%v is left of:\n%s", env.Get(c.uri("web")+"/compliance-preview"), template)
		}
	}
}

func TestRolloutChangesNothingThatFollowsFromAnOverride(t *testing.T) {
	env := newEnv(t)
	onFirst := func(more string) string { return connections(block("connections", "id = 1", more)) }
	c := newFollowers(t, env, map[string]string{
		"mode":     block("boot_mode", `mode = "UEFI"`),
		"pxe":      onFirst(block("boot", `priority = "Primary"`)),
		"port":     onFirst(`port_id = "Mezz 3:2-c"`),
		"lun":      block("volume_attachments", "id = 1\nlun = 7"),
		"imported": storage(block("controller", "device_slot = \"Embedded\"\nimport_configuration = true")),
		"emptied":  block("bios_option", block("overridden_settings")),
	})
	template := block("boot_mode", `mode = "BIOS"`) + biosOf("TimeFormat", "Utc") + storage(acctest.BootMirror) +
		connections(connection(1, "a", env.Ethernet("a", 10), ""), connection(2, "san", env.FibreChannel("san"), "")) +
		newVolume(env, 1, "scratch", "is_permanent = false")
	env.ExpectSuccess(c.plan(template).Apply())

	plan := c.plan(template + `affinity = "BayAndServer"`)
	c.expectHosts("only the affinity changes in", warned(plan.Diagnostics, updated+`\s+- affinity\n\n`), "emptied imported lun mode port pxe")
	c.expectHosts("the plan stops", warned(plan.Diagnostics, stopped), "")
	env.ExpectSuccess(plan.Apply())
	c.expectHosts("the apply stopped", c.stopped(), "")
}

func TestEditsForNewProfilesOnlyAreReported(t *testing.T) {
	env := newEnv(t)
	c := newFollowers(t, env, map[string]string{"web": ""})
	template := edited(biosOf("TimeFormat", "Utc"), "{", "{\ncompliance_control = \"Unchecked\"") +
		connections(connection(1, "san", env.FibreChannel("san"), "")) + newVolume(env, 1, "scratch", "is_permanent = false")
	c.converge(template)
	said := c.converge(edited(template, "Utc", "Local", `"scratch"`, `"spare"`))
	env.ExpectWarning(said, "does not roll out", "bios_option", "Unchecked", "the volume of attachment 1")
	c.expectHosts("the plan updates", warned(said, updated), "")
}

func TestGrownJBODIsReportedAndBlocksNothing(t *testing.T) {
	env := newEnv(t)
	c := newFollowers(t, env, map[string]string{"plain": "", "adds": biosOf("AdminName", "web team")})
	disks := func(drives int) string { return storage(acctest.JBOD(1, "data", drives, "")) }
	c.converge(biosOf("TimeFormat", "Utc") + disks(2))
	kept, grown := watchData(t, env), biosOf("TimeFormat", "Utc")+disks(3)

	const skipped = `part of its template does not roll out\s+- JBOD "data", whose num_physical_drive cannot change`
	c.expectHosts("the plan says so for", warned(c.plan(grown).Diagnostics, skipped), "adds plain")
	c.converge(grown)

	c.hosts["adds"] += `description = "edited"`
	c.converge(biosOf("TimeFormat", "Local") + disks(3))
	env.Expect(c.doc("adds"), want{"description": "edited", biosAt + "TimeFormat.value": "Local", "localStorage.sasLogicalJBODs.id=1.numPhysicalDrives": "2"})
	kept()
}

func TestTemplateEditIsGatedInItsOwnPlan(t *testing.T) {
	env := newEnv(t)
	c := newFollowers(t, env, map[string]string{"web": ""})
	wired := func(network string) string { return connections(connection(1, "a", network, "")) }
	lan := env.Ethernet("a", 10)
	c.converge(wired(lan) + storage(acctest.BootMirror, raid))

	env.ExpectError(c.plan(wired(lan)+storage(acctest.BootMirror)).Diagnostics, `server profile "web"`, `JBOD "raid"`, "update from the template")
	env.ExpectWarning(c.plan(wired(env.Ethernet("b", 20))).Diagnostics, `"web": this change cuts servers off`, lan)
	unknown := c.plan(edited(biosOf("TimeFormat", "Utc"), `"Utc"`, `later("Utc")`))
	env.ExpectWarning(unknown.Diagnostics, "bios_option, of which part is not known", stopped)
	env.ExpectSuccess(unknown.Apply())
	env.Expect(c.doc("web"), want{biosAt + "TimeFormat.value": "Utc"})
}

func TestTemplatesNewPasswordReachesItsHosts(t *testing.T) {
	t.Parallel()
	forms := map[string]func(version int) string{
		"in state": func(v int) string { return administrator(fmt.Sprintf(`password = "secret-%d"`, v)) },
		"write-only": func(v int) string {
			return administrator(fmt.Sprintf("password_wo = \"secret-%d\"\npassword_wo_version = %[1]d", v))
		},
	}
	for form, ilo := range forms {
		for name, switches := range map[string]simulator.Switches{"hidden": {}, "shown": {EchoPasswords: true}, "needed": {RefuseNullPasswords: true}} {
			t.Run(form+" and "+name, func(t *testing.T) {
				env := newEnv(t, switches)
				c := newFollowers(t, env, map[string]string{"plain": "", "own": administrator(`password = "its-own-secret"`)})
				expectPasswords := func(template string) {
					t.Helper()
					for host, password := range map[string]string{"plain": template, "own": "its-own-secret"} {
						c.expectHosts("the password of "+host, env.Sim.ILOPassword(c.uri(host), "Administrator"), password)
					}
				}
				c.converge(ilo(1))
				expectPasswords("secret-1")

				c.expectHosts("the plan gives it to", warned(c.plan(ilo(2)).Diagnostics, updated+`\s+- a new password`), "plain")
				if said := c.converge(ilo(2)).Warnings(); strings.Contains(said, "secret-2") {
					t.Errorf("the password is shown:\n%s", said)
				}
				expectPasswords("secret-2")
				c.expectHosts("the apply stopped", c.stopped(), "")

				c.expectHosts("another edit gives it to", warned(c.converge(ilo(2)+uefi), updated+`\s+- boot_mode\s+- a new password`), "")
				expectPasswords("secret-2")
			})
		}
	}
}

func TestHostThatMissesANewPasswordIsNamed(t *testing.T) {
	env := newEnv(t)
	c, ilo := newFollowers(t, env, map[string]string{"web": ""}), administrator(`password = "secret-1"`)
	c.converge(ilo)
	env.Resource(profileType).Converge("name = \"linked\"\ntemplate = \"base\"")

	ilo = edited(ilo, "secret-1", "secret-2")
	env.Sim.Inject(simulator.Fault{Method: http.MethodPut, Path: c.uri("web"), Times: 1, Status: http.StatusBadRequest})
	failed := c.plan(ilo).Apply()
	env.ExpectError(failed, `Cannot update server profile "web"`)
	if !acctest.Words("reaches only the profiles that this apply updates", `"linked"`, "declare it").MatchString(failed.Warnings()) {
		t.Errorf("the apply said:\n%s", failed.Warnings())
	}
	env.ExpectWarning(c.converge(ilo), `"web": it does not get its template's new iLO password`, "administrator_account", "declare it")

	c.converge(edited(ilo, "secret-2", "secret-3"))
	c.expectHosts("the password", env.Sim.ILOPassword(c.uri("web"), "Administrator"), "secret-3")
}

func TestRolloutOfILOSettingsNeedsNoPassword(t *testing.T) {
	env := newEnv(t, simulator.Switches{RefuseNullPasswords: true})
	ilo := func(name string) string {
		return edited(administrator(`password = "secret-1"`), "mp_settings {", "mp_settings {"+block("ilo_host_name", fmt.Sprintf("hostname = %q", name)))
	}
	template, it := addTemplate(env, ilo("old")), env.Resource(profileType)
	it.Converge(follows)
	template.Converge(baseName + acctest.Blade + ilo("new"))
	it.Converge(follows)
	env.Expect(env.Get(it.URI()), want{"managementProcessor.mpSettings.settingType=Hostname.args.hostName": "new"})
}

func TestRevisionChangesOnlyWithWhatIsInherited(t *testing.T) {
	env := newEnv(t)
	it, config := env.Resource(templateType), baseName+acctest.Blade+biosOf("TimeFormat", "Utc")
	var seen []string
	for _, step := range []struct {
		config  string
		revises bool
	}{
		{config, true},
		{config + `description = "edited"`, false},
		{edited(config, `"base"`, `"renamed"`) + `server_profile_description = "web"`, false},
		{config + `affinity = "BayAndServer"`, true},
		{edited(config, "Utc", "Local"), true},
		{config + administrator("password_wo = \"secret-1\"\npassword_wo_version = 1"), true},
		{config + administrator("password_wo = \"secret-2\"\npassword_wo_version = 2"), true},
	} {
		planned := it.Plan(step.config).Planned().String("revision")
		it.Converge(step.config)
		env.Expect(it.State(), want{"revision": planned})
		if slices.Contains(seen, planned) == step.revises {
			t.Errorf("the revision is %q after %q:\n%s", planned, seen, step.config)
		}
		seen = append(seen, planned)
	}
	env.Expect(it.Plan(config+"affinity = unknown").Planned(), want{"revision": acctest.Unknown})
}

func TestAccTemplateEditsPlanQuietly(t *testing.T) {
	env := newEnv(t)
	lan := env.Ethernet("a", 10)
	config := func(description string, more ...string) string {
		template := fmt.Sprintf("description = %q", description) + connections(connection(1, "a", lan, ""), strings.Join(more, ""))
		hosts := edited(fleet(3, "Utc", `power_off = "graceful"`), ".etag", ".revision", baseName, baseName+"\n"+template)
		return hosts + block(`output "macs"`, "value = oneview_server_profile.node[*].connection_macs")
	}
	cli := env.CLI(t, config("first"))
	env.ExpectSuccess(cli.Apply())

	cli.Configure(config("second"))
	text := cli.Text("plan", "-no-color")
	if !strings.Contains(text, "0 to add, 1 to change") || strings.Contains(text, "macs") || strings.Contains(text, `"node-`) {
		t.Errorf("an edit of the description plans:\n%s", text)
	}

	cli.Configure(edited(config("second"), "Utc", "Local"))
	text = cli.Text("apply", "-auto-approve", "-no-color")
	if plan, _, _ := strings.Cut(text, "Modifying..."); !strings.Contains(text, "0 added, 4 changed") || strings.Contains(plan, "macs") {
		t.Errorf("an edit of the BIOS gives:\n%s", text)
	}

	cli.Configure(edited(config("second", connection(2, "added", lan, "")), "Utc", "Local"))
	env.ExpectSuccess(cli.Apply())
	if macs := cli.Text("output", "macs"); strings.Count(macs, `"added"`) != 3 {
		t.Errorf("the addresses are:\n%s", macs)
	}
}

func TestOnlyWhatCanChangeIsUnknown(t *testing.T) {
	env := newEnv(t)
	it := env.Resource(profileType)
	config := web + biosOf("TimeFormat", "Utc") + connections(connection(1, "a", env.Ethernet("a", 10), `requested_mbps = "2500"`))
	it.Converge(config)
	planned := it.Plan(edited(config, "Utc", "Local", "2500", "4000")).Planned()
	env.Expect(planned, want{
		"connection_macs.a": acctest.At(it.State(), "connection_macs.a"), "public_mac": "null", "in_progress": "false",
		"bios_option.0.manage_bios": "true", "bios_option.0.reapply_state": "NotApplying",
		"connection_settings.0.connections.0.allocated_mbps": acctest.Unknown, "etag": acctest.Unknown,
	})
}
