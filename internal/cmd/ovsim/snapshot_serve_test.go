package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/simulator"
)

const network = `
resource "oneview_scope" "team" { name = "team" }
resource "oneview_ethernet_network" "lan" {
  name               = "lan"
  vlan_id            = 10
  initial_scope_uris = [oneview_scope.team.uri]
  bandwidth {
    typical_bandwidth = 2000
    maximum_bandwidth = 8000
  }
}
data "oneview_drive_enclosure" "disks" {
  name       = "Frame1, storage 1"
  depends_on = [oneview_server_profile.db, oneview_server_profile.web]
}
`

const connections = `
connection_settings {
  connections {
    id          = 1
    network_uri = oneview_ethernet_network.lan.uri
  }
  connections {
    id            = 2
    function_type = "iSCSI"
    network_uri   = oneview_ethernet_network.lan.uri
    boot {
      priority = "Primary"
      iscsi {
        chap_level  = "Chap"
        chap_name   = "host"
        chap_secret = "hush-chap-secret"
      }
    }
  }
}
`

const accounts = `
management_processor {
  manage_mp = true
  mp_settings {
    local_accounts {
      user_name = "operator"
      password  = "hush-operator"
    }
  }
}
`

// estate has a template, a running profile from it, and one with storage of its own.
func estate(env *acctest.Env, dbStorage ...string) string {
	volume := acctest.Block("volume", fmt.Sprintf("template_uri = %q", env.URI(simulator.VolumeTemplatesPath, simulator.RootVolumeTemplateName)),
		acctest.Block("properties", `name = "scratch"`))
	running := func(name string, bay int, parts ...string) string {
		head := fmt.Sprintf("name = %q\nhardware_name = %q\npower_state = \"on\"\npower_off = \"graceful\"", name, simulator.BladeName(1, bay))
		return acctest.Block(fmt.Sprintf(`resource "oneview_server_profile" %q`, name), append([]string{head}, parts...)...)
	}
	return network +
		acctest.Block(`resource "oneview_server_profile_template" "web"`, `name = "web"`, acctest.Blade, accounts, connections,
			acctest.Block("local_storage", acctest.BootMirror, acctest.JBOD(1, "cache", 2, ""))) +
		running("web", 1, "template = oneview_server_profile_template.web.name") +
		running("db", 2, "allow_data_loss = true", accounts, acctest.Block("local_storage", dbStorage...),
			acctest.Block("san_storage", "manage_san_storage = true", `host_os_type = "VMware (ESXi)"`), acctest.Block("volume_attachments", "id = 1", "is_permanent = false", volume))
}

func TestAccRehearsalAgreesWithTheAppliance(t *testing.T) {
	env := acctest.New(t, simulator.Options{Frames: 1, Switches: simulator.Switches{EchoPasswords: true}})
	safe := estate(env, acctest.BootMirror, acctest.JBOD(1, "data", 2, ""), acctest.JBOD(2, "logs", 2, ""))
	risky := estate(env, acctest.BootMirror, acctest.JBOD(1, "data", 2, ""))
	live := env.CLI(t, safe)
	env.ExpectSuccess(live.Apply())

	pointAt(t, env)
	file, writes := filepath.Join(t.TempDir(), "estate.json"), env.Writes()
	expectText(t, snapshotTo(t, file, 0), "knows every field")
	if strings.Contains(acctest.ReadFile(t, file), "hush") || !strings.Contains(fmt.Sprint(env.Sim.List(simulator.ProfilesPath)), "hush-operator") {
		t.Error("the file has a secret, or the appliance showed none")
	}

	rehearse := func(config string) (plan, report string) {
		sim := serveSnapshot(t, file)
		arguments := fmt.Sprintf("ov_endpoint = %q\nov_ca_certificate = %q\nov_username = %q\nov_password = %q",
			sim.endpoint, sim.certFile, simulator.Username, simulator.Password)
		copied := env.CLI(t, config+acctest.Block(`provider "oneview"`, arguments))
		copied.Write("terraform.tfstate", live.Read("terraform.tfstate"))
		plan = planOf(copied)
		env.ExpectSuccess(copied.Run("apply", "saved").Diagnostics)
		return plan, sim.stop()
	}
	for _, c := range []struct {
		config, plan string
		report       []string
	}{
		{safe, "No changes.", []string{"No writes were received.\nNo server was cut off.\nNo server was stopped.\nNo data was wiped.\n"}},
		{risky, "0 to add, 1 to change", []string{
			"Servers stopped (1):\n  \"Frame1, bay 2\" with profile \"db\": shut down, and started again\n",
			"Data wiped (1):\n  JBOD \"logs\" of profile \"db\"\n",
		}},
	} {
		plan, report := rehearse(c.config)
		live.Configure(c.config)
		if diff := cmp.Diff(planOf(live), plan); diff != "" {
			t.Errorf("the plans differ:\n%s", diff)
		}
		expectText(t, plan, c.plan)
		expectText(t, report, c.report...)
	}
	if got := writes(); len(got) > 0 {
		t.Errorf("the snapshot or the rehearsal wrote to the appliance: %q", got)
	}
}

// planOf saves a plan, and returns it without the lines of progress, whose order varies.
func planOf(cli *acctest.CLI) string {
	var plan strings.Builder
	for line := range strings.Lines(cli.Text("plan", "-no-color", "-out", "saved")) {
		if !strings.HasPrefix(line, "oneview_") && !strings.HasPrefix(line, "data.") {
			plan.WriteString(line)
		}
	}
	return plan.String()
}
