package hardware

import (
	"strings"

	"terraform-provider-oneview/internal/simulator/core"
	"terraform-provider-oneview/internal/simulator/rest"
)

const (
	EmbeddedControllerModel  = "HPE Smart Array P408i SR Gen10"
	mezzanineControllerModel = "HPE Smart Array P416ie-m SR Gen10"
	networkAdapterModel      = "Synergy 4820C 10/20/25Gb CNA"

	bladeDriveBays = 8
	rackDriveBays  = 24
)

// biosOptions lists BIOS settings of Gen10 servers, each with its options, the default first.
var biosOptions = []string{
	"WorkloadProfile GeneralPowerEfficientCompute GeneralPeakFrequencyCompute GeneralThroughputCompute " +
		"Virtualization-PowerEfficient Virtualization-MaxPerformance LowLatency " +
		"MissionCritical HighPerformanceCompute(HPC) Custom",
	"PowerRegulator DynamicPowerSavings StaticLowPower StaticHighPerf OsControl",
	"MinProcIdlePower C6 C1E NoCStates",
	"MinProcIdlePkgState C6Retention C6NonRetention NoState",
	"EnergyPerfBias BalancedPerf MaxPerf BalancedPower PowerSavingsMode",
	"UncoreFreqScaling Auto Maximum Minimum",
	"NumaGroupSizeOpt Flat Clustered",
	"AdvancedMemProtection FastFaultTolerantADDDC AdvancedEcc OnlineSpareAdvancedEcc MirroredAdvancedEcc",
	"ThermalConfig OptimalCooling IncreasedCooling MaxCooling",
	"AutoPowerOn RestoreLastState AlwaysPowerOn AlwaysPowerOff",
	"PowerOnDelay NoDelay Delay15Sec Delay30Sec Random",
	"PostF1Prompt Delayed20Sec Delayed2Sec Disabled",
	"TimeFormat Utc Local",
	"TimeZone Utc0 UtcP1 UtcM5 UtcM8 Unspecified",
	"UtilityLang English Japanese Chinese",
	"EmbeddedSerialPort Com2Irq3 Com1Irq4 Disabled",
	"VirtualSerialPort Com1Irq4 Com2Irq3 Disabled",
	"UsbControl UsbEnabled ExternalUsbDisabled",
}

const (
	biosToggles = "ProcHyperthreading ProcVirtualization ProcTurbo ProcX2Apic ProcAes IntelProcVtd " +
		"Sriov CollabPowerControl " +
		"EnergyEfficientTurbo IntelUpiPowerManagement SubNumaClustering NodeInterleaving HwPrefetcher AdjSecPrefetch " +
		"MemPatrolScrubbing UsbBoot InternalSDCardSlot IntelligentProvisioning F11BootMenu " +
		"NetworkBootRetry AsrStatus WakeOnLan DynamicPowerCapping"
	biosTexts = "ServerName ServerAssetTag AdminName AdminEmail AdminPhone ServiceName ServiceEmail CustomPostMessage " +
		"UrlBootFile PreBootNetwork"
)

// biosSettings is built once, as it is the bulk of every hardware type.
var biosSettings = func() []core.Object {
	var settings []core.Object
	add := func(id, settingType, defaultValue string, values ...string) {
		options := make([]core.Object, len(values))
		for i, value := range values {
			options[i] = core.Object{"id": value, "name": value}
		}
		settings = append(settings, core.Object{
			"id": id, "name": id, "type": settingType, "defaultValue": defaultValue, "options": options,
		})
	}
	for _, line := range biosOptions {
		words := strings.Fields(line)
		add(words[0], "Option", words[1], words[1:]...)
	}
	for id := range strings.FieldsSeq(biosToggles) {
		add(id, "Option", "Enabled", "Enabled", "Disabled")
	}
	for id := range strings.FieldsSeq(biosTexts) {
		add(id, "String", "")
	}
	return settings
}()

func (s *Family) addHardwareTypes() {
	s.addHardwareType(BladeTypeName, bladeType("Synergy 480 Gen10", "I42", "HalfHeight"))
	s.addHardwareType(LargeBladeTypeName, bladeType("Synergy 660 Gen10", "I43", "FullHeight"))
	s.addHardwareType(RackTypeName, rackType())
}

func bladeType(model, family, formFactor string) core.Object {
	return core.Object{
		"model": model, "family": family, "formFactor": formFactor, "platform": "BladeServer",
		"storageCapabilities": storageCapabilities(bladeDriveBays), "adapters": bladeAdapters(),
	}
}

func rackType() core.Object {
	return core.Object{
		"model": "ProLiant DL380 Gen10", "family": "U30", "formFactor": "2U", "platform": "RackServer",
		"storageCapabilities": storageCapabilities(rackDriveBays), "adapters": []any{},
	}
}

// discoverHardwareType adds a type with the first server that has it.
func (s *Family) discoverHardwareType(name string, doc core.Object) {
	if s.Docs[core.InventoryURI(rest.HardwareTypesPath, name)] == nil {
		s.addHardwareType(name, doc)
	}
}

func (s *Family) addHardwareType(name string, doc core.Object) core.Object {
	doc["biosSettings"] = biosSettings
	return s.AddNamed(rest.HardwareTypesPath, name, doc.Set(core.Object{
		"type": "server-hardware-type-10", "generation": "Gen10", "uefiClass": "2",
		"bootModes":        strings.Fields("UEFI UEFIOptimized BIOS"),
		"bootCapabilities": strings.Fields("CD USB HardDisk FibreChannelHba PXE"),
		"pxeBootPolicies":  strings.Fields("Auto IPv4 IPv6 IPv4ThenIPv6 IPv6ThenIPv4"),
		"capabilities":     strings.Fields("ManageBIOS ManageBootOrder ManageLocalStorage FirmwareUpdate"),
	}))
}

func storageCapabilities(maximumDrives int) core.Object {
	return core.Object{
		"maximumDrives":     maximumDrives,
		"controllerModes":   strings.Fields("Mixed RAID HBA"),
		"raidLevels":        strings.Fields("RAID0 RAID1 RAID1ADM RAID10 RAID5 RAID6"),
		"driveTechnologies": strings.Fields("SasHdd SataHdd SasSsd SataSsd"),
	}
}

func bladeAdapters() []core.Object {
	ports := func(portType string, functions, mbps int) []core.Object {
		port := core.Object{"type": portType, "physicalFunctionCount": functions, "maxSpeedMbps": mbps}
		return []core.Object{port.Clone().Set(core.Object{"number": 1}), port.Set(core.Object{"number": 2})}
	}
	return []core.Object{
		{
			"location": "Mezz", "slot": 1, "deviceNumber": 1, "model": mezzanineControllerModel, "capabilities": []string{"SAS"},
			"ports": ports("SAS", 0, 12000), "storageCapabilities": storageCapabilities(200),
		},
		{
			"location": "Mezz", "slot": 3, "deviceNumber": 3, "model": networkAdapterModel,
			"capabilities": strings.Fields("Ethernet FibreChannel iSCSI PXE"), "ports": ports("Ethernet", 8, 25000),
		},
	}
}
