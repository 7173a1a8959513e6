package device_test

import (
	"fmt"
	"testing"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/simulator"
)

const action = "oneview_device_operation"

func operation(deviceType, device, name string) string {
	return fmt.Sprintf("device_type = %q\ndevice = %q\noperation = %q", deviceType, device, name)
}

// inService has a running server with a connection and a JBOD.
func inService(t *testing.T) *acctest.Env {
	t.Parallel()
	env := acctest.New(t, simulator.Options{Frames: 1})
	env.ExpectSuccess(env.Resource("oneview_server_profile").Apply(
		fmt.Sprintf("name = \"web\"\nhardware_name = %q\npower_state = \"on\"", simulator.BladeName(1, 1)) +
			acctest.Block("connection_settings",
				acctest.Block("connections", "id = 1", fmt.Sprintf("network_uri = %q", env.Ethernet("front", 10)))) +
			acctest.Block("local_storage", acctest.JBOD(1, "data", 1, ""))))
	return env
}

func TestHarmlessOperationsSendTheirRequests(t *testing.T) {
	env := inService(t)
	for _, c := range []struct{ deviceType, collection, operation, method, below string }{
		{"enclosure", simulator.EnclosuresPath, "refresh", "PUT", "/refreshState"},
		{"enclosure", simulator.EnclosuresPath, "reapply", "PUT", "/configuration"},
		{"logical_enclosure", simulator.LogicalEnclosuresPath, "reapply", "PUT", "/configuration"},
		{"logical_interconnect", simulator.LogicalInterconnectsPath, "reapply", "PUT", "/configuration"},
		{"sas_logical_interconnect", simulator.SASLogicalInterconnectsPath, "reapply", "PUT", "/configuration"},
		{"san_manager", simulator.SANManagersPath, "refresh", "PUT", ""},
		{"interconnect", simulator.InterconnectsPath, "reset_port_protection", "PUT", "/resetportprotection"},
		{"interconnect", simulator.InterconnectsPath, "uid_on", "PATCH", ""},
		{"interconnect", simulator.InterconnectsPath, "power_on", "PATCH", ""},
		{"sas_interconnect", simulator.SASInterconnectsPath, "refresh", "PUT", "/refreshState"},
		{"drive_enclosure", simulator.DriveEnclosuresPath, "Refresh", "PUT", "/refreshState"},
	} {
		device, writes := env.List(c.collection)[0], env.Writes()
		env.ExpectSuccess(env.Invoke(action, operation(c.deviceType, device.String("name"), c.operation)))
		acctest.ExpectWrites(t, writes(), c.method+" "+device.String("uri")+c.below)
	}
	writes := env.Writes()
	env.ExpectSuccess(env.Invoke(action, operation("volume", "shared-1", "repair")))
	acctest.ExpectWrites(t, writes(), "POST "+simulator.VolumesPath+"/repair")
	if cut := env.Sim.Activity().CutOff; len(cut) > 0 {
		t.Errorf("they have cut off %v", cut)
	}
}

func TestResetOfWhatServersUseNeedsConsent(t *testing.T) {
	env := inService(t)
	module := acctest.At(env.Doc(simulator.ProfilesPath, "web"), "connectionSettings.connections.0.interconnectUri")
	for _, config := range []string{
		operation("interconnect", module, "reset"), operation("interconnect", module, "power_off"),
		operation("drive_enclosure", "Frame1, storage 1", "reset"),
		operation("sas_interconnect", env.Names(simulator.SASInterconnectsPath)[0], "soft_reset"),
	} {
		writes, before := env.Writes(), len(env.Sim.Activity().CutOff)
		env.ExpectError(env.Invoke(action, config), "would cut servers off", `"web"`, "ONEVIEW_OV_ALLOW_DESTROY")
		acctest.ExpectWrites(t, writes())
		env.WithConsent(func() { env.ExpectWarning(env.Invoke(action, config), "cuts servers off", `"web"`) })
		if len(env.Sim.Activity().CutOff) == before {
			t.Errorf("nothing was cut off by\n%s", config)
		}
	}
}

func TestRepairOfAProfileNeedsConsent(t *testing.T) {
	env, config := inService(t), operation("server_profile", "web", "repair")
	env.ExpectError(env.Invoke(action, config), "would cut servers off", "presented to it outside OneView")
	writes := env.Writes()
	env.WithConsent(func() { env.ExpectSuccess(env.Invoke(action, config)) })
	acctest.ExpectWrites(t, writes(), "POST "+simulator.VolumeAttachmentsPath+"/repair")
}

func TestOperationThatADeviceLacksFailsThePlan(t *testing.T) {
	env := inService(t)
	env.ExpectError(env.PlanAction(action, operation("enclosure", "Frame1", "reset")), "takes only reapply, refresh")
}

func TestResetCountsTheOtherFramesOfALogicalInterconnect(t *testing.T) {
	env := inService(t)
	plugged := env.Get(acctest.At(env.Doc(simulator.ProfilesPath, "web"), "connectionSettings.connections.0.interconnectUri"))
	master := simulator.InterconnectsPath + "/master"
	env.Load(master, simulator.Document{
		"uri": master, "name": "master", "enclosureUri": simulator.EnclosuresPath + "/other",
		"logicalInterconnectUri": plugged.String("logicalInterconnectUri"),
	})
	env.ExpectError(env.PlanAction(action, operation("interconnect", master, "reset")), "would cut servers off", `"web"`)
}
