package impact

import (
	"strings"
	"testing"

	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/oneview"
)

func serverThatIs(powerState string) oneview.Server {
	return oneview.Server{URI: "/servers/1", Name: "bay 1", PowerState: powerState}
}

func TestStoppingCountsAServerThatMayBeOn(t *testing.T) {
	for state, want := range map[string]int{"On": 1, "PoweringOn": 1, "PoweringOff": 1, "": 1, "Off": 0, "Unknown": 0} {
		if harm := Stopping(serverThatIs(state), ""); len(harm) != want {
			t.Errorf("%q: the harm is %q", state, harm)
		}
	}
	expectItems(t, "no server", Stopping(oneview.Server{}, ""))
	expectItems(t, "no cause", LikelyStop(serverThatIs("On"), nil))
}

func TestOfflineChanges(t *testing.T) {
	wired := func(p *oneview.Profile) {
		p.Settings, p.Connections = jsondoc.Object{}, []oneview.Connection{{ID: 1, PortID: "Mezz 3:1-a"}}
	}
	for name, c := range map[string]struct {
		edit profileEdit
		want string
	}{
		"another network": {func(p *oneview.Profile) { p.Connections[0].NetworkURI = "/b" }, ""},
		"unmanaged BIOS":  {func(p *oneview.Profile) { p.BIOS = jsondoc.Object{"manageBios": false} }, ""},
		"online firmware": {func(p *oneview.Profile) { p.Firmware.InstallType = "FirmwareOnly" }, ""},
		"another port":    {func(p *oneview.Profile) { p.Connections[0].PortID = "Mezz 3:2-a" }, "connection_settings"},
		"BIOS":            {func(p *oneview.Profile) { p.BIOS = jsondoc.Object{"manageBios": true} }, "bios_option"},
		"firmware":        {func(p *oneview.Profile) { p.Firmware.InstallType = "FirmwareOnlyOfflineMode" }, "firmware"},
		"two at once":     {func(p *oneview.Profile) { p.ServerURI, p.JBODs = "", nil }, "hardware_name local_storage"},
	} {
		if got := strings.Join(OfflineChanges(withDisks(wired), withDisks(wired, c.edit)), " "); got != c.want {
			t.Errorf("%s: the arguments are %q, want %q", name, got, c.want)
		}
	}
}

func TestOnlineFirmware(t *testing.T) {
	installed := oneview.Firmware{Managed: true, BaselineURI: "/old"}
	for name, c := range map[string]struct {
		after    oneview.Firmware
		restarts bool
	}{
		"by default": {oneview.Firmware{Managed: true, BaselineURI: "/new"}, true},
		"immediate":  {oneview.Firmware{Managed: true, BaselineURI: "/new", Activation: "Immediate"}, true},
		"scheduled":  {oneview.Firmware{Managed: true, BaselineURI: "/new", Activation: "Scheduled"}, false},
		"offline":    {oneview.Firmware{Managed: true, BaselineURI: "/new", InstallType: "FirmwareOnlyOfflineMode"}, false},
		"unchanged":  {oneview.Firmware{Managed: true, BaselineURI: "/old", Control: "Checked"}, false},
		"unmanaged":  {oneview.Firmware{}, false},
	} {
		restarts := InstallsOnline(installed, c.after) && len(Activation(serverThatIs("On"), c.after)) > 0
		if restarts != c.restarts {
			t.Errorf("%s: it restarts = %t", name, restarts)
		}
	}
}
