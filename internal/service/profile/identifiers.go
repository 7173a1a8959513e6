package profile

import (
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/types"
)

// identifier is a value that the appliance assigns, unless its source is UserDefined.
type identifier struct {
	argument, sourceArgument string
	value, source            *types.String
}

func (id identifier) isUsers() bool {
	return strings.EqualFold(strings.TrimSpace(id.source.ValueString()), userDefined)
}

func (m *profileModel) identifiers() []identifier {
	all := []identifier{
		{"serial_number", "serial_number_type", &m.SerialNumber, &m.SerialNumberType},
		{"uuid", "serial_number_type", &m.UUID, &m.SerialNumberType},
		{"iscsi_initiator_name", "iscsi_initiator_name_type", &m.InitiatorName, &m.InitiatorNameType},
		{"host_nvme_qualified_name", "host_nvme_qualified_name_type", &m.NVMeName, &m.NVMeNameType},
	}
	connections := m.Connections.Get().Connections.Items
	for i := range connections {
		c := &connections[i]
		all = append(all,
			identifier{"mac", "mac_type", &c.MAC, &c.MACType},
			identifier{"wwnn", "wwpn_type", &c.WWNN, &c.WWPNType},
			identifier{"wwpn", "wwpn_type", &c.WWPN, &c.WWPNType})
		if iscsi := c.Boot.Get().ISCSI.Items; len(iscsi) > 0 {
			name, source := &iscsi[0].InitiatorName, &iscsi[0].InitiatorNameSource
			all = append(all, identifier{"initiator_name", "initiator_name_source", name, source})
		}
	}
	return all
}

// checkIdentifiers keeps a copy of another profile's configuration from taking that one's identity.
func checkIdentifiers(in input) error {
	for _, id := range in.Declared.identifiers() {
		if in.Creating() && id.value.ValueString() != "" && id.source.ValueString() != "" && !id.isUsers() {
			const text = "the argument %s is set, and %s is %s, with which OneView assigns it. Two servers could get the same one. " +
				"Remove %[1]s, or set %[2]s = %[4]q"
			return fmt.Errorf(text, id.argument, id.sourceArgument, id.source, userDefined)
		}
	}
	return nil
}

// copyableProfile leaves out what the appliance has assigned, and what follows from the template or the server.
func copyableProfile(m *profileModel) *profileModel {
	null := types.StringNull()
	for _, id := range m.identifiers() {
		if !id.isUsers() {
			*id.value = null
		}
	}
	hasTemplate, hasServer := m.Template.ValueString() != "", m.HardwareName.ValueString() != ""
	m.HardwareTypeURI = null
	if hasTemplate || hasServer {
		m.HardwareType, m.EnclosureGroup = null, null
	}
	if hasTemplate {
		m.Affinity, m.HideUnusedNICs, m.MACType, m.WWNType = null, types.BoolNull(), null, null
		for _, source := range []*types.String{&m.SerialNumberType, &m.InitiatorNameType, &m.NVMeNameType} {
			if source.ValueString() != userDefined {
				*source = null
			}
		}
	}
	for i := range m.Volumes.Items {
		m.Volumes.Items[i].TemplateAttachmentID = null
	}
	m.LocalStorage.Get().ForgetAssigned()
	return m
}

func copyableTemplate(m *templateModel) *templateModel {
	if !m.HardwareType.IsNull() {
		m.HardwareTypeURI = types.StringNull()
	}
	return m
}
