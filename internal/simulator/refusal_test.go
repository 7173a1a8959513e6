package simulator

import (
	"net/http"
	"strings"
	"testing"

	"terraform-provider-oneview/internal/simulator/core"
	"terraform-provider-oneview/internal/simulator/view"
)

func TestCreateIsRefused(t *testing.T) {
	t.Parallel()
	drive := func(members string) string { return localStorage(`{"logicalDrives":[{`+members+`}]}`, "") }
	attachment := func(members string) string { return `"sanStorage":{"volumeAttachments":[{` + members + `}]}` }
	for name, tc := range map[string]struct{ path, body, code string }{
		"not JSON":             {EthernetNetworksPath, `{`, "INVALID_JSON"},
		"a list":               {EthernetNetworksPath, `[]`, "INVALID_JSON_DATA_TYPE"},
		"no name":              {EthernetNetworksPath, `{"vlanId":1}`, "MISSING_NAME"},
		"a taken name":         {EthernetNetworksPath, `{"name":"lan","vlanId":1}`, "DUPLICATE_NAME"},
		"no VLAN":              {FCoENetworksPath, `{"name":"n"}`, "CRM_INVALID_VLAN_ID"},
		"a wrong type string":  {FCNetworksPath, `{"name":"n","type":"fc-networkV2"}`, "INVALID_RESOURCE_TYPE"},
		"an enum in lowercase": {FCNetworksPath, `{"name":"n","fabricType":"fabricattach"}`, "INVALID_ENUM_VALUE"},
		"bandwidth in a set":   {NetworkSetsPath, `{"name":"n","bandwidth":{}}`, "UNRECOGNIZED_JSON_FIELD"},
		"FC in a set":          {NetworkSetsPath, `{"name":"n","networkUris":["<fc-networks:san>"]}`, "INVALID_RESOURCE_URI"},
		"a foreign native": {
			NetworkSetsPath, `{"name":"n","nativeNetworkUri":"<ethernet-networks:lan>"}`, "CRM_NATIVE_NETWORK_NOT_IN_SET",
		},

		"a JBOD URI on a template": {
			TemplatesPath, templateWith(localStorage("", `{"sasLogicalJBODUri":null}`)), "UNRECOGNIZED_JSON_FIELD",
		},
		"a template without a type": {TemplatesPath, `{"name":"t"}`, "MissingServerHardwareType"},
		"a template field": {
			ProfilesPath, profileOn(blade1, `"bios":{"complianceControl":"Checked"}`), "UNRECOGNIZED_JSON_FIELD",
		},
		"a word for a number": {
			ProfilesPath, profileOn(blade1, connections(`{"id":"one"}`)), "INVALID_JSON_DATA_TYPE",
		},
		"a missing server": {ProfilesPath, profileOn(HardwarePath + "/none"), "INVALID_RESOURCE_URI"},
		"another hardware type": {
			ProfilesPath, profileOn("<server-hardware:Frame3, bay 12>", bladeKind), "ServerHardwareTypeMismatch",
		},
		"virtual MACs on a rack":  {ProfilesPath, profileOn(rack1, `"macType":"Virtual"`), "VirtualMacNotSupported"},
		"an unmanaged boot order": {ProfilesPath, profileOn(blade1, `"boot":{"order":["PXE"]}`), "BootOrderNotManaged"},
		"two UEFI boot devices": {
			ProfilesPath, profileOn(blade1, `"bootMode":{"manageMode":true},"boot":{"manageBoot":true,"order":["PXE","CD"]}`),
			"InvalidUefiBootOrder",
		},
		"an unknown BIOS id": {
			ProfilesPath, profileOn(blade1, `"bios":{"overriddenSettings":[{"id":"Nope"}]}`), "InvalidBiosSetting",
		},
		"FC as Ethernet": {
			ProfilesPath, profileOn(blade1, connections(`{"networkUri":"<fc-networks:san>"}`)), "InvalidNetworkForFunctionType",
		},
		"a port used twice": {
			ProfilesPath, profileOn(blade1, connections(`{"portId":"Mezz 3:1-a"},{"portId":"Mezz 3:1-a"}`)),
			"InvalidConnectionPort",
		},
		"a name used twice": {
			ProfilesPath, profileOn(blade1, connections(`{"name":"a"},{"name":"A"}`)), "DuplicateConnectionName",
		},
		"another macType": {
			ProfilesPath, profileOn(blade1, connections(`{"macType":"Physical"}`)), "MacTypeDiffGlobalMacType",
		},
		"RAID5 on two drives": {
			ProfilesPath, profileOn(blade1, drive(`"name":"d","raidLevel":"RAID5","numPhysicalDrives":2`)),
			"InvalidRaidDriveCount",
		},
		"more than fit inside": {
			ProfilesPath, profileOn(blade1, drive(`"name":"d","numPhysicalDrives":9`)), "TooManyPhysicalDrives",
		},
		"a drive on no JBOD": {ProfilesPath, profileOn(blade1, drive(`"sasLogicalJBODId":1`)), "InvalidSasLogicalJbodId"},
		"a drive in HBA mode": {
			ProfilesPath, profileOn(blade1, localStorage(`{"mode":"HBA","logicalDrives":[{"name":"d"}]}`, "")),
			"LogicalDrivesInHbaMode",
		},
		"a JBOD on a rack": {ProfilesPath, profileOn(rack1, localStorage("", dataJBOD)), "NoControllerForJbod"},
		"a gap in JBOD ids": {
			ProfilesPath, profileOn(blade1, localStorage("", strings.Replace(dataJBOD, "1", "2", 1))), "InvalidSasLogicalJbodId",
		},
		"too few drives": {
			ProfilesPath, profileOn(blade1, localStorage("", strings.Replace(dataJBOD, "9", "21", 1))),
			"DFRM_INSUFFICIENT_DRIVES",
		},
		"no volume": {ProfilesPath, profileOn(blade1, attachment("")), "InvalidVolumeAttachment"},
		"a path to nowhere": {
			ProfilesPath,
			profileOn(blade1, attachment(`"volumeUri":"<storage-volumes:shared-1>","storagePaths":[{"connectionId":4}]`)),
			"InvalidStoragePath",
		},
		"an account with no password": {
			ProfilesPath, profileOn(blade1, iloSettings(`{"settingType":"LocalAccounts","args":{"localAccounts":[{"userName":"u"}]}}`)),
			"InvalidMpSettingArguments",
		},
		"a directory with no mode": {
			ProfilesPath, profileOn(blade1, iloSettings(`{"settingType":"Directory","args":{"directoryServerPort":636}}`)),
			"InvalidMpSettingArguments",
		},
		"an unknown iLO argument": {
			ProfilesPath, profileOn(blade1, iloSettings(`{"settingType":"Hostname","args":{"hostname":"h"}}`)),
			"UNRECOGNIZED_JSON_FIELD",
		},

		"a JBOD from nowhere": {JBODsPath, `{"name":"j","numPhysicalDrives":1}`, "DFRM_INVALID_REQUEST"},
		"a JBOD in no bay":    {JBODsPath, `{"name":"j","driveBayUris":["/rest/none"]}`, "DFRM_DRIVE_NOT_FOUND"},
		"a bay outside the set": {
			SASLogicalInterconnectGroupsPath,
			`{"name":"g","interconnectMapTemplate":{"interconnectMapEntryTemplates":[{"logicalLocation":{"locationEntries":[{"type":"Bay","relativeValue":2}]}}]}}`,
			"CRM_INVALID_INTERCONNECT_BAY",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newRig(t, Switches{})
			r.addNetworks()
			before := len(r.List(tc.path))
			r.expect(r.send("POST", tc.path, tc.body), tc.code)
			equal(t, "resources", len(r.List(tc.path)), before)
		})
	}
}

func TestUpdateIsRefused(t *testing.T) {
	t.Parallel()
	for name, tc := range map[string]struct {
		edit func(core.Object)
		code string
	}{
		"macType": {func(p core.Object) { p["macType"] = "Physical" }, "FIELD_NOT_MODIFIABLE"},
		"a MAC": {func(p core.Object) {
			view.ConnectionsOf(p)[0]["mac"] = "02:00:00:00:00:01"
		}, "FIELD_NOT_MODIFIABLE"},
		"the old bay": {func(p core.Object) { p["serverHardwareUri"] = blade2 }, "EnclosureBayMismatch"},
		"a RAID level": {func(p core.Object) {
			view.ControllersOf(p)[0].Objects("logicalDrives")[0]["raidLevel"] = "RAID0"
		}, "LogicalDriveNotModifiable"},
		"a JBOD's size": {func(p core.Object) {
			view.JBODsOf(p)[0]["numPhysicalDrives"] = 10
		}, "SasLogicalJbodNotModifiable"},
		"eraseData on": {func(p core.Object) { view.JBODsOf(p)[0]["eraseData"] = true }, "DFRM_ERASE_DATA_NOT_MODIFIABLE"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newRig(t, Switches{})
			uri := r.create(ProfilesPath, profileOn(blade1, connections(`{}`), localStorage(mirror, dataJBOD)))
			before := r.json(r.read(uri))
			r.expect(r.update(uri, tc.edit), tc.code)
			equal(t, "profile", r.json(r.read(uri)), before)
		})
	}
}

func TestETags(t *testing.T) {
	t.Parallel()
	r := newRig(t, Switches{})
	uri := r.create(ScopesPath, `{"name":"s"}`)
	stale := r.read(uri)
	r.header.Del("If-Match")
	r.must(r.update(uri, r.sets(`"description":"new"`)))

	equal(t, "stale in the body", r.send("PUT", uri, r.json(stale)).status, http.StatusPreconditionFailed)
	equal(t, "none in a PUT", r.send("PUT", uri, `{"name":"s"}`).status, http.StatusForbidden)
	r.expect(r.send("DELETE", uri, ""), "ETAG_MISSING")
	r.header.Set("If-Match", stale.Text("eTag"))
	equal(t, "stale in the header", r.send("DELETE", uri, "").status, http.StatusPreconditionFailed)
}

func TestWhatIsInUseStays(t *testing.T) {
	t.Parallel()
	r := newRig(t, Switches{})
	r.addNetworks()
	template := r.create(TemplatesPath,
		templateWith(connections(`{"networkUri":"<ethernet-networks:lan>"}`), localStorage("", dataJBOD)))
	r.must(r.fromTemplate(template, `"name":"p","serverHardwareUri":"`+blade1+`"`))

	r.expect(r.send("DELETE", template, ""), "RESOURCE_IN_USE")
	r.expect(r.send("DELETE", sasGroup, ""), "RESOURCE_IN_USE")
	r.expect(r.send("DELETE", "<sas-logical-jbods:data>", ""), "DFRM_SAS_LOGICAL_JBOD_IN_USE")
	r.expect(r.fromTemplate(template, `"name":"q","serverHardwareUri":"`+blade1+`"`), "ProfileAlreadyExistsInServer")
}

func TestSwitchesChangeTheVerdict(t *testing.T) {
	t.Parallel()
	post := func(body string) func(*rig) outcome {
		return func(r *rig) outcome { return r.send("POST", ProfilesPath, body) }
	}
	onRunningBlade := func(members string) func(*rig) outcome {
		return func(r *rig) outcome {
			uri := r.create(ProfilesPath, profileOn(blade1))
			r.must(r.power(blade1, "On"))
			return r.update(uri, r.sets(members))
		}
	}
	for name, tc := range map[string]struct {
		switches        Switches
		act             func(*rig) outcome
		usual, switched string
	}{
		"no iLO address": {
			Switches{RefuseNoILOAddress: true}, post(profileOn("<server-hardware:" + BladeWithoutILOName + ">")), "",
			"ServerManagementProcessorUnreachable",
		},
		"a named drive on a JBOD": {
			Switches{NullJBODDriveName: true},
			post(profileOn(blade1, localStorage(`{"deviceSlot":"Mezz 1","logicalDrives":[{"name":"d","sasLogicalJBODId":1}]}`,
				dataJBOD))),
			"LogicalDriveNameNotAllowed", "",
		},
		"any BIOS id": {
			Switches{AnyBIOSSetting: true}, post(profileOn(blade1, `"bios":{"overriddenSettings":[{"id":"X"}]}`)),
			"InvalidBiosSetting", "",
		},
		"unmanaged boot": {
			Switches{BootNeedsManageBoot: true}, post(profileOn(blade1, connections(`{"boot":{"priority":"Primary"}}`))), "",
			"BootableConnectionNeedsManageBoot",
		},
		"BIOS while on": {
			Switches{OnlineBIOS: true}, onRunningBlade(`"bios":{"manageBios":true}`), "ServerNotOffWithCauseForNoServerChange",
			"",
		},
		"the old refusal": {
			Switches{OldPowerRefusal: true}, onRunningBlade(connections(`{}`)), "ServerNotOffWithCauseForNoServerChange",
			"InvalidServerState",
		},
		"the current power": {Switches{AllowSamePowerState: true}, func(r *rig) outcome {
			return r.power(blade1, "Off")
		}, "INVALID_POWER_CONTROL_REQUEST", ""},
		"an ignored shutdown": {Switches{CompleteIgnoredShutdown: true}, func(r *rig) outcome {
			r.IgnoreShutdown(r.expand(blade1), true)
			r.must(r.power(blade1, "On"))
			return r.power(blade1, "Off")
		}, "POWER_OFF_TIMED_OUT", ""},
		"a gap after a removal": {Switches{AllowJBODIDGaps: true}, func(r *rig) outcome {
			uri := r.create(ProfilesPath, profileOn(blade1,
				localStorage("", dataJBOD+`,{"numPhysicalDrives":1,"driveTechnology":"SasHdd"}`)))
			return r.update(uri, func(p core.Object) {
				p.Child("localStorage")["sasLogicalJBODs"] = []core.Object{core.Find(view.JBODsOf(p), "id", 2)}
			})
		}, "InvalidSasLogicalJbodId", ""},
		"a JBOD in another frame": {Switches{JBODsStayInFrame: true}, func(r *rig) outcome {
			uri := r.create(ProfilesPath, profileOn(blade1, localStorage("", dataJBOD)))
			return r.update(uri, r.sets(strings.Replace(toBlade2, "Frame1", "Frame2", 1)))
		}, "", "SasLogicalJbodUnreachable"},
		"a network in use": {Switches{RefuseDeleteInUse: true}, func(r *rig) outcome {
			r.addNetworks()
			r.create(TemplatesPath, templateWith(connections(`{"networkUri":"<ethernet-networks:lan>"}`)))
			return r.send("DELETE", "<ethernet-networks:lan>", "")
		}, "", "RESOURCE_IN_USE"},
		"a banner": {Switches{LoginBanner: true}, func(r *rig) outcome {
			return r.send("POST", core.LoginPath, `{"userName":"`+Username+`","password":"`+Password+`"}`)
		}, "", "AUTHN_LOGIN_MESSAGE_ACKNOWLEDGMENT_REQUIRED"},
		"a default directory": {Switches{DefaultDirectory: true}, func(r *rig) outcome {
			return r.logIn(Username, "")
		}, "", "AUTHN_AUTH_DIR_FAIL"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			equal(t, "usual code", tc.act(newRig(t, Switches{})).code, tc.usual)
			equal(t, "switched code", tc.act(newRig(t, tc.switches)).code, tc.switched)
		})
	}
}
