package provider_test

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/HewlettPackard/oneview-golang/ov"
)

// sdkTypes has oneview-golang's struct for each type, or nil if it has none.
var sdkTypes = map[string]reflect.Type{
	"oneview_enclosure_group":                reflect.TypeFor[ov.EnclosureGroup](),
	"oneview_ethernet_network":               reflect.TypeFor[ov.EthernetNetwork](),
	"oneview_fc_network":                     reflect.TypeFor[ov.FCNetwork](),
	"oneview_fcoe_network":                   reflect.TypeFor[ov.FCoENetwork](),
	"oneview_network_set":                    reflect.TypeFor[ov.NetworkSet](),
	"oneview_available_controllers":          nil,
	"oneview_drive_enclosure":                nil,
	"oneview_sas_logical_interconnect":       nil,
	"oneview_sas_logical_interconnect_group": nil,
	"oneview_sas_logical_jbod":               nil,
	"oneview_server_hardware_local_storage":  nil,
	"oneview_server_profile_local_storage":   reflect.TypeFor[ov.ServerProfile](),
	"oneview_server_hardware_list":           reflect.TypeFor[ov.ServerHardware](),
	"oneview_sas_logical_jbods":              nil,
	"oneview_ethernet_networks":              reflect.TypeFor[ov.EthernetNetwork](),
	"oneview_server_profiles":                reflect.TypeFor[ov.ServerProfile](),
	"oneview_server_profile_templates":       reflect.TypeFor[ov.ServerProfile](),
	"oneview_scope":                          reflect.TypeFor[ov.Scope](),
	"oneview_server_hardware":                reflect.TypeFor[ov.ServerHardware](),
	"oneview_server_hardware_type":           reflect.TypeFor[ov.ServerHardwareType](),
	"oneview_server_profile":                 reflect.TypeFor[ov.ServerProfile](),
	"oneview_server_profile_template":        reflect.TypeFor[ov.ServerProfile](),
}

// sdkParts has the struct for each step of a path that the SDK leaves untyped.
var sdkParts = map[string]reflect.Type{
	"@connectionTemplate": reflect.TypeFor[ov.ConnectionTemplate](),
	"@scopes":             reflect.TypeFor[ov.Scope](),
	"managementProcessor": reflect.TypeFor[ov.IntManagementProcessor](),

	"mpSettings[settingType=AdministratorAccount].args":                   reflect.TypeFor[ov.AdministratorAccount](),
	"mpSettings[settingType=Directory].args":                              reflect.TypeFor[ov.Directory](),
	"mpSettings[settingType=DirectoryGroups].args.directoryGroupAccounts": reflect.TypeFor[ov.DirectoryGroups](),
	"mpSettings[settingType=Hostname].args":                               reflect.TypeFor[ov.IloHostName](),
	"mpSettings[settingType=KeyManager].args":                             reflect.TypeFor[ov.KeyManager](),
	"mpSettings[settingType=LocalAccounts].args.localAccounts":            reflect.TypeFor[ov.LocalAccounts](),
}

// notInSDK has our keys that the SDK lacks, each as the struct that lacks it and the key.
var notInSDK = map[string]string{
	"EnclosureGroup.associatedLogicalInterconnectGroups":               "the SDK's tag leaves out Logical, although its field has it",
	"ServerHardware.virtualSerialNumber":                               "the SDK's tag has a capital V, which recorded replies do not",
	"ServerHardware.mpLicenseType":                                     "oneview-python reads it",
	"LocalStorageEmbeddedController.family":                            "HPE's PowerShell library sends it",
	"LogicalDriveV3.ioPerfModeEnabled":                                 "HPE's PowerShell library sends it",
	"LogicalDriveV3.physicalDrives":                                    "HPE's PowerShell library sends it",
	"LogicalDriveV3.spareDrives":                                       "HPE's PowerShell library sends it",
	"LogicalDriveV3.readCachePolicy":                                   "HPE's PowerShell library and Ansible collection send it",
	"LogicalDriveV3.writeCachePolicy":                                  "HPE's PowerShell library and Ansible collection send it",
	"UplinkSet.loadBalancingMode":                                      "HPE's PowerShell library sends it",
	"FirmwareOption.installationPolicy":                                "HPE's PowerShell library sends it",
	"FirmwareOption.patchLevel":                                        "HPE's PowerShell library sends it",
	"FirmwareOption.firmwareInstallAction":                             "HPE's PowerShell library sends it",
	"DirectoryGroups.loginPriv":                                        "HPE's PowerShell library sends it",
	"DirectoryGroups.hostBIOSConfigPriv":                               "HPE's PowerShell library sends it",
	"DirectoryGroups.hostNICConfigPriv":                                "HPE's PowerShell library sends it",
	"DirectoryGroups.hostStorageConfigPriv":                            "HPE's PowerShell library sends it",
	"IntManagementProcessor.mpSettings[settingType=SecurityDashboard]": "HPE's PowerShell library sends it",
	"TemplateProperties.isDataReductionEnabled":                        "HPE's PowerShell library sends it",
	"DeviceSpecificAttributes.isDataReductionEnabled":                  "HPE's PowerShell library sends it",
	"DeviceSpecificAttributes.performancePolicy":                       "HPE's PowerShell library sends it",
	"Target.ipAddress":                                                 "the SDK's tag has a capital I, which Go ignores when it reads",
}

func TestJSONKeysAgreeWithSDK(t *testing.T) {
	t.Parallel()
	lacking := map[string]bool{}
	for _, o := range offers() {
		root, listed := sdkTypes[o.typeName]
		if !listed && o.mappings != nil {
			t.Errorf("%s is not in sdkTypes", o.typeName)
		}
		for _, m := range o.mappings {
			if key := firstUnknownKey(root, m.JSON); key != "" && !lacking[key] {
				if lacking[key] = true; notInSDK[key] == "" {
					t.Errorf("%s: the SDK has no %s, for %s", o, key, m.Attribute)
				}
			}
		}
	}
	for _, key := range slices.Sorted(maps.Keys(notInSDK)) {
		if !lacking[key] {
			t.Errorf("the exception for %s is no longer needed", key)
		}
	}
}

// keyOf takes the key of an iLO setting from the field's name, as the SDK does.
func keyOf(field reflect.StructField) string {
	if tag, _, _ := strings.Cut(field.Tag.Get("json"), ","); tag != "-" {
		return tag
	}
	return strings.ToLower(field.Name[:1]) + field.Name[1:]
}

func firstUnknownKey(owner reflect.Type, path string) string {
	if owner == nil || path == "" {
		return ""
	}
	for prefix, part := range sdkParts {
		if isWithin(path, prefix) {
			return firstUnknownKey(part, strings.TrimPrefix(path[len(prefix):], "."))
		}
	}
	for owner.Kind() == reflect.Pointer || owner.Kind() == reflect.Slice {
		owner = owner.Elem()
	}
	key, rest, _ := strings.Cut(path, ".")
	if owner.Kind() == reflect.Struct {
		for _, field := range reflect.VisibleFields(owner) {
			if keyOf(field) == key {
				return firstUnknownKey(field.Type, rest)
			}
		}
	}
	return owner.Name() + "." + key
}
