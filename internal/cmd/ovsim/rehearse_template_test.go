package main

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/simulator"
)

const followers = `
resource "oneview_server_profile_template" "base" {
  name        = "base"
  description = "first"
  %[1]s
  connection_settings {
    connections {
      id             = 1
      network_uri    = %[2]q
      requested_mbps = 2500
    }
  }
  bios_option {
    overridden_settings {
      id    = "TimeFormat"
      value = "Utc"
    }
  }
  firmware { firmware_baseline_uri = %[3]q }
  local_storage {
    %[4]s
  }
}

resource "oneview_server_profile" "host" {
  for_each          = { plain = 1, bios = 2, firmware = 3 }
  name              = each.key
  hardware_name     = "Frame1, bay ${each.value}"
  template          = oneview_server_profile_template.base.name
  follow_template   = true
  template_revision = oneview_server_profile_template.base.revision
  power_state       = "on"
  power_off         = "graceful"

  dynamic "bios_option" {
    for_each = each.key == "bios" ? [1] : []
    content {
      overridden_settings {
        id    = "TimeFormat"
        value = "Utc"
      }
    }
  }
  dynamic "firmware" {
    for_each = each.key == "firmware" ? [1] : []
    content { firmware_baseline_uri = %[5]q }
  }
}
`

var plannedStop = regexp.MustCompile(`Server profile "(\w+)": this change stops a running server`)

func TestPlanRehearsalAndApplyStopTheSameHosts(t *testing.T) {
	t.Parallel()
	const newer, own = simulator.FirmwarePath + "/newer", simulator.FirmwarePath + "/own"
	s := newSite(t)
	s.env.Load(newer, simulator.Document{"name": "newer"})
	s.env.Load(own, simulator.Document{"name": "own"})
	config := requirements +
		fmt.Sprintf(followers, acctest.Blade, s.env.Ethernet("lan", 10), simulator.FirmwareURI, acctest.JBOD(1, "data", 2, ""), own)
	writeTree(t, s.files, map[string]string{"live/main.tf": config})
	s.terraform(t, "init")
	s.terraform(t, "apply", "-auto-approve")

	for _, edit := range []struct{ from, to, stops string }{
		{`"first"`, `"second"`, ""},
		{"2500", "4000", ""},
		{`"Utc"`, `"Local"`, "firmware plain"},
		{simulator.FirmwareURI, newer, "bios plain"},
		{"num_physical_drive = 2", "num_physical_drive = 3", ""},
	} {
		config = strings.Replace(config, edit.from, edit.to, 1)
		writeTree(t, s.files, map[string]string{"live/main.tf": config})
		stops := map[string][]string{"plan": nil, "rehearsal": nil, "apply": nil}

		plan := expectStatus(t, 0, s.command(acctest.TerraformPath(), "plan", "-no-color", "-out", "saved"))
		for _, match := range plannedStop.FindAllStringSubmatch(plan, -1) {
			stops["plan"] = append(stops["plan"], match[1])
		}

		status := 0
		if edit.stops != "" {
			status = exitHarm
		}
		var rehearsed jsonOutcome
		if err := json.Unmarshal([]byte(expectStatus(t, status, s.rehearse("-format", "json"))), &rehearsed); err != nil {
			t.Fatal(err)
		}
		for _, stop := range rehearsed.Stopped {
			stops["rehearsal"] = append(stops["rehearsal"], stop.Profile)
		}

		earlier := len(s.env.Sim.Activity().Stops)
		s.terraform(t, "apply", "saved")
		for _, stop := range s.env.Sim.Activity().Stops[earlier:] {
			stops["apply"] = append(stops["apply"], stop.Profile)
		}

		for step, hosts := range stops {
			if slices.Sort(hosts); strings.Join(hosts, " ") != edit.stops {
				t.Errorf("for %s the %s stops %q, want %q", edit.to, step, hosts, edit.stops)
			}
		}
	}
}
