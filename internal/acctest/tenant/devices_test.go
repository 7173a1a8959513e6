package tenant_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/acctest/tenant"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/simulator"
)

const addServer = `{"hostname": %q, "username": "admin", "password": %q, "licensingIntent": "OneView"}`

var lentILO = tenant.Device{Kind: tenant.ILO, Address: "198.51.100.101", User: "lab", Password: "lent-password"}

func (s site) lendDevices(t *testing.T, devices ...tenant.Device) *tenant.Appliance {
	for _, device := range devices {
		s.Sim.SetDevicePassword(device.Address, device.Password)
	}
	appliance, err := s.connect(t, tenant.Settings{SpareDevices: devices, ApplianceSettings: true})
	if err != nil {
		t.Fatal(err)
	}
	return appliance
}

// inShare runs a test on a share of the appliance, and fails if it is skipped.
func inShare(t *testing.T, appliance *tenant.Appliance, test func(env *acctest.Env)) {
	t.Run("share", func(inner *testing.T) {
		defer func() {
			if inner.Skipped() {
				t.Error("a write was refused")
			}
		}()
		test(acctest.NewOn(inner, appliance))
	})
}

// abortedAdd is a run that asks for a server to be added, and then dies.
func (s site) abortedAdd(t *testing.T, appliance *tenant.Appliance) {
	if status := askToAdd(appliance.Lease(nil)); status != http.StatusAccepted {
		t.Fatalf("the add gave %d", status)
	}
}

func askToAdd(share *tenant.Tenant) (status int) {
	return send(share, http.MethodPost, simulator.HardwarePath, fmt.Sprintf(addServer, "192.0.2.50", "made-up"))
}

// addLentILO adds it as its owner, at a time that no task of a test's shares.
func (s site) addLentILO() {
	time.Sleep(2 * time.Millisecond)
	s.Create(simulator.HardwarePath, addServer, lentILO.Address, lentILO.Password)
	time.Sleep(2 * time.Millisecond)
}

func sweep(t *testing.T, appliance *tenant.Appliance) {
	if err := appliance.Sweep(t.Context(), func(string) {}); err != nil {
		t.Error(err)
	}
}

func TestLentDevicesPlayTheTestsAndAreRemoved(t *testing.T) {
	s := newSite(t)
	array := tenant.Device{Kind: tenant.Array, Address: "198.51.100.102", User: "lab", Password: "lent-password"}
	vCenter := tenant.Device{Kind: tenant.VCenter, Address: "vc.lab.example.net", User: "lab", Password: "lent-password"}
	appliance := s.lendDevices(t, lentILO, array, vCenter)
	defer s.expectUnchanged(t)()
	inShare(t, appliance, func(env *acctest.Env) {
		server, system := env.Resource("oneview_server_hardware"), env.Resource("oneview_storage_system")
		server.Converge("hostname = \"db.example.com\"\nusername = \"admin\"\npassword = \"made-up\"")
		env.Resource("oneview_server_profile").Converge("name = \"db\"\nhardware_name = \"db.example.com\"\npower_state = \"on\"")
		system.Converge("hostname = \"array-2\"\nfamily = \"StoreServ\"\nusername = \"3paradm\"\npassword = \"made-up\"")
		env.Trust("vcenter.example.com")
		env.Resource("oneview_hypervisor_manager").Converge("name = \"vcenter.example.com\"\nusername = \"oneview\"\npassword = \"made-up\"")

		env.Expect(env.Get(system.URI()), acctest.Want{"name": "array-2", "hostname": "array-2", "credentials.username": "3paradm"})
		env.ExpectNames(simulator.ScopesPath)
		s.Expect(s.Get(system.URI()), acctest.Want{"hostname": array.Address, "credentials.username": array.User})
		s.Expect(s.Get(server.URI()), acctest.Want{"powerState": "On", "mpHostInfo.mpIpAddresses.type=DHCP.address": lentILO.Address})
		s.ExpectNames(simulator.HypervisorManagersPath, vCenter.Address)
	})
}

func TestALentServerIsWipedBeforeItIsRemoved(t *testing.T) {
	s := newSite(t)
	appliance, before := s.lendDevices(t, lentILO), len(s.Sim.DataMarkers())
	for _, testRemovesIt := range []bool{false, true} {
		inShare(t, appliance, func(env *acctest.Env) {
			server := env.Create(simulator.HardwarePath, addServer, "192.0.2.50", "made-up")
			profile := env.Create(simulator.ProfilesPath, `{"name": "p", "serverHardwareUri": %q,
				"localStorage": {"controllers": [{"logicalDrives": [{"name": "boot"}]}]}}`, server)
			if testRemovesIt {
				env.Send(http.MethodDelete, profile, nil)
				env.Send(http.MethodDelete, server, nil)
			}
		})
		if left := s.Sim.DataMarkers(); len(left) != before {
			t.Errorf("data is left: %v", left)
		}
	}
}

func TestALentFileIsUploadedInPlaceOfTheTests(t *testing.T) {
	s := newSite(t)
	write := func(name, content string) string {
		file := filepath.Join(t.TempDir(), name)
		if err := os.WriteFile(file, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		return file
	}
	appliance := s.lendDevices(t, tenant.Device{Kind: tenant.ServicePack, Address: write("SPP-2026.03.iso", "the whole pack")})
	before := s.Names(simulator.FirmwarePath)
	inShare(t, appliance, func(env *acctest.Env) {
		bundle := env.Resource("oneview_firmware_bundle")
		bundle.Converge(fmt.Sprintf("source = %q", write("stand-in.iso", "x")))
		env.Expect(bundle.State(), acctest.Want{"uri": simulator.FirmwarePath + "/stand-in"})
		s.Expect(s.Get(simulator.FirmwarePath+"/SPP-2026_03"), acctest.Want{"bundleSize": "14"})
	})
	s.ExpectNames(simulator.FirmwarePath, before...)
}

func TestALentPasswordIsNotShown(t *testing.T) {
	s := newSite(t)
	s.Sim.InjectTask(simulator.TaskFault{State: "Error", Message: "It refused " + lentILO.Password, Times: 1})
	appliance := s.lendDevices(t, lentILO)
	inShare(t, appliance, func(env *acctest.Env) {
		said := env.Resource("oneview_server_hardware").Apply("hostname = \"192.0.2.50\"\nusername = \"admin\"\npassword = \"made-up\"")
		if env.ExpectError(said, "It refused (sensitive)"); strings.Contains(said.Errors(), lentILO.Password) {
			t.Error(said.Errors())
		}
	})
	s.abortedAdd(t, appliance)
	s.Sim.InjectTask(simulator.TaskFault{State: "Error", Message: "It refused " + lentILO.Password, Times: 1})
	if err := appliance.Sweep(t.Context(), func(string) {}); err == nil || !strings.Contains(err.Error(), "It refused (sensitive)") {
		t.Errorf("the sweep gave %v", err)
	}
}

func TestSweepRemovesADeviceThatARunAdded(t *testing.T) {
	s := newSite(t)
	appliance := s.lendDevices(t, lentILO)
	defer s.expectUnchanged(t)()
	before := len(s.Names(simulator.HardwarePath))
	if s.abortedAdd(t, appliance); len(s.Names(simulator.HardwarePath)) != before+1 {
		t.Fatal("no server was added")
	}
	// A failure must leave the receipt for the next sweep.
	mend := s.Sim.Inject(simulator.Fault{Method: http.MethodDelete, Path: simulator.HardwarePath, Status: http.StatusBadRequest})
	if err := appliance.Sweep(t.Context(), func(string) {}); err == nil {
		t.Error("the sweep did not fail")
	}
	mend()
	sweep(t, s.lend(t))
}

func TestADeviceThatCannotBeFoundAgainIsReportedOnce(t *testing.T) {
	for name, disturb := range map[string]func(sim *simulator.Simulator){
		"the reply is lost": func(sim *simulator.Simulator) {
			sim.Inject(simulator.Fault{Method: http.MethodPost, Path: simulator.HardwarePath, Drop: true, AfterEffect: true})
		},
		"the task names nothing": func(sim *simulator.Simulator) { sim.InjectTask(simulator.TaskFault{NoResourceURI: true}) },
		"the task is gone": func(sim *simulator.Simulator) {
			sim.Inject(simulator.Fault{Path: simulator.TasksPath + "/", Status: http.StatusNotFound, Code: "RESOURCE_NOT_FOUND"})
		},
		"the device has no time stamp": func(sim *simulator.Simulator) {
			sim.Inject(simulator.Fault{Path: simulator.HardwarePath, Rewrite: func(doc simulator.Document) { delete(doc, "created") }})
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t)
			appliance := s.lendDevices(t, lentILO)
			share := appliance.Lease(nil)
			disturb(s.Sim)
			askToAdd(share)
			if err := share.Release(t.Context()); err == nil || !strings.Contains(err.Error(), "by hand") {
				t.Errorf("the release gave %v", err)
			}
			s.ExpectNames(simulator.ScopesPath)
		})
	}
}

func TestSweepLeavesADeviceThatItsOwnerAdded(t *testing.T) {
	t.Run("before the run", func(t *testing.T) {
		s := newSite(t)
		s.addLentILO()
		appliance, theirs := s.lendDevices(t, lentILO), s.List(simulator.HardwarePath)
		defer s.expectUnchanged(t)()
		// An appliance may name the server that it has in the task that refuses it.
		s.Sim.Inject(simulator.Fault{Path: simulator.TasksPath, Rewrite: func(task simulator.Document) {
			if task["taskState"] == "Error" {
				task["associatedResource"] = simulator.Document{"resourceUri": theirs[len(theirs)-1]["uri"]}
			}
		}})
		s.abortedAdd(t, appliance)
		sweep(t, appliance)
	})
	t.Run("after the run", func(t *testing.T) {
		s := newSite(t)
		appliance := s.lendDevices(t, lentILO)
		s.abortedAdd(t, appliance)
		servers := s.List(simulator.HardwarePath)
		s.Send(http.MethodDelete, servers[len(servers)-1].String("uri"), nil)
		s.addLentILO()
		before := s.Names(simulator.HardwarePath)
		sweep(t, appliance)
		s.ExpectNames(simulator.HardwarePath, before...)
		s.ExpectNames(simulator.ScopesPath)
	})
}

func TestAnEFuseReachesTheSparesOwnBay(t *testing.T) {
	s := newSite(t)
	inShare(t, s.lend(t, spareServer), func(env *acctest.Env) {
		frame := env.Doc(simulator.EnclosuresPath, "Frame1")
		env.Expect(frame, acctest.Want{"deviceBays.#": "1", "deviceBays.bayNumber=1.deviceUri": s.URI(simulator.HardwarePath, spareServer)})
		env.Send(http.MethodPatch, frame.String("uri"), jsondoc.Array{client.Replace("/uidState", "On")})
		env.PowerOn(takenServer)
		env.Send(http.MethodPatch, frame.String("uri"), jsondoc.Array{client.Replace("/deviceBays/1/bayPowerState", "E-Fuse")})
		s.Expect(s.Doc(simulator.HardwarePath, spareServer), acctest.Want{"powerState": "Off"})
	})
	s.Expect(s.Doc(simulator.EnclosuresPath, "Frame2"), acctest.Want{"uidState": "Off"})
}
