package simulator

import "strings"

const (
	embeddedControllerModel  = "HPE Smart Array P408i SR Gen10"
	mezzanineControllerModel = "HPE Smart Array P416ie-m SR Gen10"
	networkAdapterModel      = "Synergy 4820C 10/20/25Gb CNA"

	bladeDriveBays = 8
	rackDriveBays  = 24
)

// biosOptions lists BIOS settings of Gen10 servers, each with its options, the default first.
var biosOptions = []string{
	"WorkloadProfile GeneralPowerEfficientCompute GeneralPeakFrequencyCompute GeneralThroughputCompute " +
		"Virtualization-PowerEfficient Virtualization-MaxPerformance LowLatency MissionCritical HighPerformanceCompute(HPC) Custom",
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
	biosToggles = "ProcHyperthreading ProcVirtualization ProcTurbo ProcX2Apic ProcAes IntelProcVtd Sriov CollabPowerControl " +
		"EnergyEfficientTurbo IntelUpiPowerManagement SubNumaClustering NodeInterleaving HwPrefetcher AdjSecPrefetch " +
		"MemPatrolScrubbing UsbBoot InternalSDCardSlot IntelligentProvisioning F11BootMenu NetworkBootRetry AsrStatus WakeOnLan DynamicPowerCapping"
	biosTexts = "ServerName ServerAssetTag AdminName AdminEmail AdminPhone ServiceName ServiceEmail CustomPostMessage"
)

// biosSettings is built once, as it is the bulk of every hardware type.
var biosSettings = func() []object {
	var settings []object
	add := func(id, settingType, defaultValue string, values ...string) {
		options := make([]object, len(values))
		for i, value := range values {
			options[i] = object{"id": value, "name": value}
		}
		settings = append(settings, object{"id": id, "name": id, "type": settingType, "defaultValue": defaultValue, "options": options})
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

func (s *Simulator) addHardwareTypes() {
	s.addHardwareType(BladeTypeName, bladeType("Synergy 480 Gen10", "I42", "HalfHeight"))
	s.addHardwareType(LargeBladeTypeName, bladeType("Synergy 660 Gen10", "I43", "FullHeight"))
	s.addHardwareType(RackTypeName, rackType())
}

func bladeType(model, family, formFactor string) object {
	return object{
		"model": model, "family": family, "formFactor": formFactor, "platform": "BladeServer",
		"storageCapabilities": storageCapabilities(bladeDriveBays), "adapters": bladeAdapters(),
	}
}

func rackType() object {
	return object{
		"model": "ProLiant DL380 Gen10", "family": "U30", "formFactor": "2U", "platform": "RackServer",
		"storageCapabilities": storageCapabilities(rackDriveBays), "adapters": []any{},
	}
}

// discoverHardwareType adds a type with the first server that has it.
func (s *Simulator) discoverHardwareType(name string, doc object) {
	if s.docs[inventoryURI(HardwareTypesPath, name)] == nil {
		s.addHardwareType(name, doc)
	}
}

func (s *Simulator) addHardwareType(name string, doc object) {
	doc["biosSettings"] = biosSettings
	s.addNamed(HardwareTypesPath, name, doc.set(object{
		"type": "server-hardware-type-10", "generation": "Gen10", "uefiClass": "2",
		"bootModes":        strings.Fields("UEFI UEFIOptimized BIOS"),
		"bootCapabilities": strings.Fields("CD USB HardDisk FibreChannelHba PXE"),
		"pxeBootPolicies":  strings.Fields("Auto IPv4 IPv6 IPv4ThenIPv6 IPv6ThenIPv4"),
		"capabilities":     strings.Fields("ManageBIOS ManageBootOrder ManageLocalStorage FirmwareUpdate"),
	}))
}

func storageCapabilities(maximumDrives int) object {
	return object{
		"maximumDrives":     maximumDrives,
		"controllerModes":   strings.Fields("Mixed RAID HBA"),
		"raidLevels":        strings.Fields("RAID0 RAID1 RAID1ADM RAID10 RAID5 RAID6"),
		"driveTechnologies": strings.Fields("SasHdd SataHdd SasSsd SataSsd"),
	}
}

func bladeAdapters() []object {
	ports := func(portType string, functions, mbps int) []object {
		port := object{"type": portType, "physicalFunctionCount": functions, "maxSpeedMbps": mbps}
		return []object{port.clone().set(object{"number": 1}), port.set(object{"number": 2})}
	}
	return []object{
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
