//go:build unix

package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"terraform-provider-oneview/internal/acctest/fleet"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/simulator"
)

const cliConfig = `provider_installation {
  dev_overrides { "hewlettpackard/oneview" = %q }
}
`

const configuration = `terraform {
  required_providers {
    oneview = { source = "hewlettpackard/oneview" }
  }
}

provider "oneview" {
  ov_endpoint  = %q
  ov_username  = %q
  ov_password  = %q
  ov_domain    = "local"
  ov_sslverify = false
}

locals {
  network_uri = %q
}

resource "oneview_server_profile" "web" {
  count         = %d
  name          = "web-${count.index}"
  hardware_name = "Frame${%d + floor(count.index / %d)}, bay ${1 + count.index %% %[7]d}"
%s
}
`

// fromTemplate suits the legacy provider too, which needs type and force_flags.
const fromTemplate = `
  template    = "` + fleet.Template + `"
  type        = "ServerProfileV12"
  force_flags = ["none"]
`

// declared has a boot mode, a BIOS setting, two connections and a boot mirror.
func declared(description string) string {
	return fmt.Sprintf(`
  description = %q
  boot_mode {
    manage_mode = true
    mode        = "UEFIOptimized"
  }
  bios_option {
    manage_bios = true
    overridden_settings {
      id    = "TimeFormat"
      value = "Utc"
    }
  }
  connection_settings {
    connections {
      id          = 1
      name        = "a"
      port_id     = "Mezz 3:1-a"
      network_uri = local.network_uri
    }
    connections {
      id          = 2
      name        = "b"
      port_id     = "Mezz 3:2-a"
      network_uri = local.network_uri
    }
  }
  local_storage {
    controller {
      device_slot = "Embedded"
      mode        = "Mixed"
      initialize  = true
      logical_drives {
        name                = "boot"
        raid_level          = "RAID1"
        num_physical_drives = 2
        bootable            = true
      }
    }
  }`, description)
}

// A workspace is a directory in which Terraform runs one provider against one appliance.
type workspace struct {
	subject
	directory, endpoint, networkURI string
	// arguments are those of each profile, beside its name and its server.
	arguments string
}

func newWorkspace(s subject, a *appliance, arguments string) (*workspace, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	directory, err := os.MkdirTemp("", "oneview-bench")
	if err != nil {
		return nil, err
	}
	w := &workspace{s, directory, a.URL, a.sim.URI(simulator.EthernetNetworksPath, fleet.Network), arguments}
	return w, errors.Join(
		os.Symlink(self, w.path("terraform-provider-oneview")), // see meterProvider
		os.WriteFile(w.path("terraformrc"), fmt.Appendf(nil, cliConfig, directory), 0o600),
	)
}

func (w *workspace) path(name string) string { return filepath.Join(w.directory, name) }

func (w *workspace) remove() { _ = os.RemoveAll(w.directory) }

func (w *workspace) configure(profiles int) error {
	return os.WriteFile(w.path("main.tf"), fmt.Appendf(nil, configuration,
		w.endpoint, simulator.Username, simulator.Password, w.networkURI,
		profiles, fleet.FirstFrame, simulator.BladesPerFrame, w.arguments), 0o600)
}

// run returns what the processes used. It fails unless Terraform says the text.
func (w *workspace) run(ctx context.Context, says string, arguments ...string) (usage, error) {
	if err := os.WriteFile(w.path("usage"), nil, 0o600); err != nil {
		return usage{}, err
	}
	command := exec.CommandContext(ctx, w.terraform, append(arguments, "-no-color", "-input=false")...)
	command.Dir = w.directory
	command.Env = append(environment(), "TF_CLI_CONFIG_FILE="+w.path("terraformrc"), "CHECKPOINT_DISABLE=1",
		"ONEVIEW_OV_ALLOW_DESTROY=*", meteredVariable+"="+w.binary, usageVariable+"="+w.path("usage"))
	output, err := command.CombinedOutput()
	if err == nil && !strings.Contains(string(output), says) {
		err = fmt.Errorf("it did not say %q", says)
	}
	if err != nil {
		const shown = 4 << 10
		return usage{}, fmt.Errorf("terraform %s: %w\n%s", arguments[0], err, output[max(len(output)-shown, 0):])
	}
	used, err := totalUsage(w.path("usage"))
	// A process's CPU time includes that of the children that it has waited for.
	used.TerraformCPU = usageOf(command.ProcessState).CPU - used.CPU
	return used, err
}

// environment lacks whatever could lead to a real appliance, or to other state.
func environment() []string {
	return slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return strings.HasPrefix(variable, "TF_") || strings.HasPrefix(variable, "ONEVIEW_")
	})
}

// seed fills the appliance and the state. Applying them all would take minutes,
// so the provider makes one profile and refreshes copies of its state.
func (w *workspace) seed(ctx context.Context, a *appliance, onAppliance, inState int) error {
	if err := w.configure(1); err != nil {
		return err
	}
	if _, err := w.run(ctx, "", "apply", "-auto-approve"); err != nil {
		return err
	}
	uris, err := a.seeder.Profiles(onAppliance)
	if err != nil || inState == 1 {
		return err
	}
	if err := errors.Join(w.copyInstance(uris[1:inState]), w.configure(inState)); err != nil {
		return err
	}
	_, err = w.run(ctx, "", "refresh")
	return err
}

func (w *workspace) copyInstance(uris []string) error {
	content, err := os.ReadFile(w.path("terraform.tfstate"))
	if err != nil {
		return err
	}
	state, err := jsondoc.ParseObject(content)
	if err != nil {
		return err
	}
	for _, resource := range state.Objects("resources") {
		instances := resource.Objects("instances")
		for i, uri := range uris {
			instances = append(instances, instanceLike(instances[0], i+1, uri))
		}
		resource.SetObjects("instances", instances)
	}
	if content, err = json.Marshal(state); err != nil {
		return err
	}
	return os.WriteFile(w.path("terraform.tfstate"), content, 0o600)
}

func instanceLike(first jsondoc.Object, i int, uri string) jsondoc.Object {
	instance := first.Clone()
	instance["index_key"] = i
	attributes := instance.Object("attributes")
	attributes["id"], attributes["name"] = fleet.Name(i), fleet.Name(i)
	attributes["uri"], attributes["hardware_name"] = uri, fleet.Server(i)
	return instance
}
