package hardware_test

import (
	"maps"
	"testing"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/simulator"
)

func TestAccRackExample(t *testing.T) {
	t.Parallel()
	env := newAppliance(t)
	cli, servers := env.CLI(t, example(t, "rack/main.tf")), env.Names(simulator.HardwarePath)
	cli.Write("versions.tf", "")
	cli.Environment = []string{"TF_VAR_ilo_password=first-secret"}
	env.ExpectSuccess(cli.Apply())
	for _, name := range []string{"db-01", "db-02"} {
		profile := env.Doc(simulator.ProfilesPath, name)
		env.Expect(profile, acctest.Want{"localStorage.controllers.0.logicalDrives.0.name": "boot"})
		env.Expect(env.Doc(simulator.HardwarePath, name+"-ilo"), acctest.Want{"powerState": "On", "serverProfileUri": profile.String("uri")})
	}
	cli.ExpectNoChanges()

	// A third server and a new password leave the two as they are.
	markers, pressed := env.Sim.DataMarkers(), presses(env)
	cli.Environment = []string{"TF_VAR_ilo_password=second-secret", `TF_VAR_servers={db-01="192.0.2.51", db-02="192.0.2.52", db-03="192.0.2.53"}`}
	env.ExpectSuccess(cli.Apply())
	expectList(t, "power events", pressed(), "On by MomentaryPress")
	now, volumes := env.Sim.DataMarkers(), len(env.Sim.List(simulator.VolumesPath))
	if maps.DeleteFunc(now, func(place, _ string) bool { return markers[place] == "" }); len(markers) != 2+volumes || !maps.Equal(now, markers) {
		t.Errorf("the data went from %v to %v", markers, now)
	}

	cli.Environment = append(cli.Environment, "ONEVIEW_OV_ALLOW_DESTROY=db-01;db-02;db-03")
	cli.Destroy()
	env.ExpectNames(simulator.HardwarePath, servers...)
	for _, collection := range []string{simulator.ProfilesPath, simulator.TemplatesPath, simulator.ScopesPath} {
		env.ExpectNames(collection)
	}
}

// This is the way that needs no action, so it runs with every release of Terraform.
func TestAccGuideEFuseThroughTheEnclosure(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	env.PowerOn(simulator.BladeWithoutILOName)
	cli, pressed := env.CLI(t, example(t, "guides/day-two/efuse.tf")), presses(env)
	env.ExpectWarning(cli.Apply(), "this change stops a running server")
	expectCured(t, env)
	cli.ExpectNoChanges()
	cli.Destroy()
	expectList(t, "power events", pressed(), "Off by MomentaryPress", "On by MomentaryPress")
	env.Expect(env.Doc(simulator.EnclosuresPath, "Frame3"), acctest.Want{"name": "Frame3"})
}

func TestAccGuideReinstall(t *testing.T) {
	i := newInvoker(t)
	blade := simulator.BladeName(1, 2)
	i.PowerOn(blade)
	uri, writes := i.URI(simulator.HardwarePath, blade), i.Writes()
	i.cli.Configure(example(t, "guides/day-two/reinstall.tf"))
	i.ExpectSuccess(i.cli.Apply())
	expectList(t, "writes of the first apply", writes())
	pressed := presses(i.Env)
	i.ExpectSuccess(i.cli.Apply("-var", "image=2026.2"))
	acctest.ExpectWrites(t, writes(), "PATCH "+uri, "POST /rest/labels/resources", "PUT "+uri+"/powerState", "DELETE /rest/labels/resources"+uri)
	expectList(t, "power events", pressed(), "On by Reset")
}

func TestAccGuideProfileActions(t *testing.T) {
	i := newInvoker(t)
	i.cli.Configure(example(t, "guides/day-two/template.tf"))
	i.ExpectSuccess(i.cli.Apply())
	i.cli.Environment = []string{"TF_VAR_secure_boot=Enabled"}
	i.ExpectSuccess(i.cli.Apply())
	pressed := presses(i.Env)

	i.ExpectSuccess(i.invoke("oneview_server_profile_update_from_template.at_next_stop").Diagnostics)
	i.Expect(i.Doc(simulator.ProfilesPath, "web-01"), acctest.Want{"bootMode.secureBoot": "Disabled"})
	expectList(t, "power events of the staged update", pressed())
	i.ExpectSuccess(i.invoke("oneview_server_profile_update_from_template.now").Diagnostics)
	i.Expect(i.Doc(simulator.ProfilesPath, "web-01"), acctest.Want{"bootMode.secureBoot": "Enabled", "templateCompliance": "Compliant"})
	expectList(t, "power events", pressed(), "Off by MomentaryPress", "On by MomentaryPress")
	i.ExpectSuccess(i.invoke("oneview_server_profile_reapply.bios").Diagnostics)
	i.Expect(i.Doc(simulator.HardwarePath, simulator.BladeName(1, 3)), acctest.Want{"powerState": "On"})
}

func TestAccGuideUpdateFromGroup(t *testing.T) {
	i := newInvoker(t)
	i.succeeds("oneview_update_from_group", "frame1", "Frame1")
	i.Expect(i.Doc(simulator.LogicalEnclosuresPath, "Frame1"), acctest.Want{"state": "Consistent"})
}
