package interconnect

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/mapper"
)

const reachNote = "A change does not reach the logical interconnects that were made from it until they are updated from the group: " +
	"see `follow_group` on `oneview_logical_enclosure`."

// groupSettings is all of a group but its uplink sets, which its data source lays out differently.
type groupSettings struct {
	lifecycle.Base
	bayMap
	RedundancyType      types.String `tfsdk:"redundancy_type"                            ov:"redundancyType"`
	DownlinkSpeed       types.String `tfsdk:"downlink_speed_mode"                        ov:"downlinkSpeedMode"`
	FabricURI           types.String `tfsdk:"fabric_uri"                                 ov:"fabricUri"`
	InternalNetworks    types.Set    `tfsdk:"internal_network_uris"                      ov:"internalNetworkUris"`
	InternalConsistency types.String `tfsdk:"consistency_checking_for_internal_networks" ov:"consistencyCheckingForInternalNetworks"`

	Ethernet  mapper.Block[ethernetSettings]  `tfsdk:"interconnect_settings"   ov:"ethernetSettings"`
	IGMP      mapper.Block[igmpSettings]      `tfsdk:"igmp_settings"           ov:"igmpSettings"`
	PortFlap  mapper.Block[portFlapSettings]  `tfsdk:"port_flap_settings"      ov:"portFlapProtection"`
	Telemetry mapper.Block[telemetrySettings] `tfsdk:"telemetry_configuration" ov:"telemetryConfiguration"`
	SNMP      mapper.Block[snmpSettings]      `tfsdk:"snmp_configuration"      ov:"snmpConfiguration"`
	SFlow     mapper.Block[sflowSettings]     `tfsdk:"sflow_configuration"     ov:"sflowConfiguration"`
	QoS       mapper.Block[qosSettings]       `tfsdk:"quality_of_service"      ov:"qosConfiguration"`
}

type groupModel struct {
	groupSettings
	Uplinks mapper.Blocks[groupUplink] `tfsdk:"uplink_set" ov:"uplinkSets"`
}

type groupChange = lifecycle.Change[groupModel]

func group() *lifecycle.Definition[groupModel] {
	return &lifecycle.Definition[groupModel]{
		Name: "logical_interconnect_group", Kind: Groups, Schema: groupSchema(),
		Harm: lifecycle.Harm[groupModel]{OfDestroy: groupRemoval, OfWrite: groupEdit, Data: groupData},
		WireType: func(version int) string {
			return fmt.Sprint("logical-interconnect-groupV", releasesAfter800(version)+5)
		},
		Validate: validateGroup, Derive: deriveGroup, Start: numberPorts, Complete: completeGroup,
		// Rehearsing a create finds a wrong type or port in the plan.
		Review: func(context.Context, *groupChange, *diag.Diagnostics) error { return nil },
	}
}

// releasesAfter800 is 0, 1 or 2, for the API versions 800, 1000 and 1200 that need a type.
func releasesAfter800(version int) int {
	const first, step = 800, 200
	return min(max(version-first, 0)/step, 2)
}

func groupSchema() schema.Schema {
	return schema.Schema{
		MarkdownDescription: "A logical interconnect group: the Ethernet or Fibre Channel modules of one or more frames, with their uplinks and settings. " + reachNote,
		Attributes: attrs.Join(lifecycle.Metadata("type"), bayMapAttributes(), attrs.Map{
			"enclosure_type":       attrs.Enum("Type of the frames."+replaces, synergyFrame, "C7000"),
			"interconnect_bay_set": baySetAttribute(),
			"redundancy_type": attrs.Enum("How the two sides of the bay set back each other up.",
				"HighlyAvailable", "Redundant", "NonRedundantASide", "NonRedundantBSide"),
			"downlink_speed_mode":   suchAs("Speed of the links to the servers", "SPEED_25GB", "SPEED_50GB"),
			"fabric_uri":            attrs.ReadOnlyString("URI of the fabric that the group is in."),
			"internal_network_uris": attrs.SetOf(attrs.URI("URIs of the networks that join the servers and have no uplink.", ethernetNetworks)),

			"consistency_checking_for_internal_networks": consistencyChecking("the internal networks"),
		}),
		Blocks: attrs.Blocks{
			entryBlock: mapEntryBlock("Virtual Connect SE 40Gb F8 Module for Synergy", attrs.Map{
				"logical_downlink_uri": attrs.ReadOnlyString("URI of the module's logical downlink."),
			}),
			uplinkBlock:               groupUplinkBlock(),
			"interconnect_settings":   ethernetSettingsBlock(),
			"igmp_settings":           igmpBlock(),
			"port_flap_settings":      portFlapBlock(),
			"telemetry_configuration": telemetryBlock(),
			"snmp_configuration":      snmpBlock(),
			"sflow_configuration":     sflowBlock(),
			"quality_of_service":      qosBlock(),
		},
	}
}

func validateGroup(config *groupModel, diags *diag.Diagnostics) {
	config.validate(diags)
	for i, uplink := range config.Uplinks.Items {
		uplink.validate(i, diags)
	}
}

func deriveGroup(ctx context.Context, r *lifecycle.Reading[groupModel]) error {
	for i, set := range r.Doc.Objects(uplinksKey) {
		if err := r.Live.describePorts(ctx, r.Client, set, r.Live.Uplinks.Items[i].Ports.Items); err != nil {
			return err
		}
	}
	return r.Live.nameTypes(ctx, r.Client, &r.Known.bayMap, true)
}

func completeGroup(ctx context.Context, change *groupChange) error {
	base, doc := change.Base, change.Doc
	if change.Creating() {
		fill(doc, jsondoc.Object{uplinksKey: jsondoc.Array{}})
		fill(doc.Object("telemetryConfiguration"), jsondoc.Object{"type": "telemetry-configuration"})
	}
	completeSNMP(base, doc)
	completeQoS(base, doc)
	for _, uplink := range change.Declared.Uplinks.Items {
		uplink.complete(uplinkNamed(base, uplink.Name.ValueString()), uplinkNamed(doc, uplink.Name.ValueString()))
	}
	return change.Declared.complete(ctx, change.Client, moduleTypes, base, doc)
}
