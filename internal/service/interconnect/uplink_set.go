package interconnect

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/mapper"
)

const ownerArgument, ownerKey = "logical_interconnect_uri", "logicalInterconnectUri"

var portFrame = jsondoc.NewPath("location.locationEntries[type=Enclosure].value")

type uplinkSetModel struct {
	lifecycle.Base
	uplinkTraffic
	Description    types.String `tfsdk:"description"                       ov:"description"`
	OwnerURI       types.String `tfsdk:"logical_interconnect_uri"          ov:"logicalInterconnectUri,fixed"`
	NetworkType    types.String `tfsdk:"network_type"                      ov:"networkType,fixed"`
	Mode           types.String `tfsdk:"connection_mode"                   ov:"connectionMode"`
	LACPTimer      types.String `tfsdk:"lacptimer"                         ov:"lacpTimer"`
	Redistribution types.String `tfsdk:"manual_login_redistribution_state" ov:"manualLoginRedistributionState"`
	FCNetworks     types.Set    `tfsdk:"fc_network_uris"                   ov:"fcNetworkUris"`
	FCoENetworks   types.Set    `tfsdk:"fcoe_network_uris"                 ov:"fcoeNetworkUris"`

	Ports mapper.Blocks[uplinkPort] `tfsdk:"port_config_infos" ov:"portConfigInfos"`
}

type uplinkPort struct {
	Frame         types.String `tfsdk:"enclosure_uri"     ov:"location.locationEntries[type=Enclosure].value,qualifier"`
	Bay           types.String `tfsdk:"bay_number"        ov:"location.locationEntries[type=Bay].value,qualifier"`
	Name          types.String `tfsdk:"port_number"       ov:"location.locationEntries[type=Port].value,key"`
	URI           types.String `tfsdk:"port_uri"          ov:"portUri,key,assigned"`
	RemoteChassis types.String `tfsdk:"remote_chassis_id" ov:"expectedNeighbor.remoteChassisId"`
	RemotePort    types.String `tfsdk:"remote_port_id"    ov:"expectedNeighbor.remotePortId"`
	portLink
}

type uplinkSetChange = lifecycle.Change[uplinkSetModel]

func uplinkSet() *lifecycle.Definition[uplinkSetModel] {
	return &lifecycle.Definition[uplinkSetModel]{
		Name: "uplink_set", Kind: uplinkSets, Schema: uplinkSetSchema(),
		WireType: func(version int) string { return fmt.Sprint("uplink-setV", releasesAfter800(version)+4) },
		Validate: validateUplinkSet, Complete: completeUplinkSet, Apply: takingTurns, Destroy: deletingAlone,
		Harm: lifecycle.Harm[uplinkSetModel]{OfDestroy: uplinkSetRemoval, OfWrite: uplinkSetEdit, Data: uplinkSetData},
		Review: func(_ context.Context, change *uplinkSetChange, _ *diag.Diagnostics) error {
			if change.Creating() && mapper.Known(change.Plan.URI) {
				return &lifecycle.ArgumentError{Argument: "uri", Err: errors.New("OneView chooses the URI of a new uplink set. Remove uri, or import the one that it names")}
			}
			return nil
		},
		Twins: func(ctx context.Context, change *uplinkSetChange) ([]jsondoc.Object, error) {
			name := strings.TrimSpace(change.Plan.Name.ValueString())
			namesakes, err := namedWithin(ctx, change.Client, change.Plan)
			return slices.DeleteFunc(namesakes, func(set jsondoc.Object) bool { return set.String("name") != name }), err
		},
	}
}

func uplinkSetLookup() func() datasource.DataSource {
	definition := uplinkSet()
	definition.Lookup = findUplinkSet
	return lifecycle.NewDataSource(definition, lifecycle.Differences{
		Description: "Looks up an uplink set of a logical interconnect.", Arguments: []string{"name", ownerArgument},
		Attributes: attrs.Map{
			"name":        attrs.Name("Name or URI of the uplink set. It must be given."),
			ownerArgument: attrs.String("URI of its logical interconnect. Give it where several have an uplink set of that name."),
		},
	})
}

func uplinkSetSchema() schema.Schema {
	shared := uplinkAttributes("connection_mode", "lacptimer")
	networkType, _ := shared["network_type"].(schema.StringAttribute)
	networkType.MarkdownDescription += " Changing it replaces the uplink set."
	return schema.Schema{
		MarkdownDescription: "An uplink set of one logical interconnect. It puts that out of line with its group, and an update from the group deletes it. " +
			"To give every frame an uplink set, use an `uplink_set` block of `oneview_logical_interconnect_group`.",
		Attributes: attrs.Join(lifecycle.Metadata("type", "etag", "state", "status"), shared, attrs.Map{
			"uri":                               attrs.IgnoredString("URI of the uplink set, which never changes."),
			"name":                              attrs.Name("Name, unique within the logical interconnect. Renaming keeps the URI."),
			"description":                       attrs.String("Description of the uplink set."),
			ownerArgument:                       attrs.Required(attrs.URI("URI of the logical interconnect. Changing it replaces the uplink set.", logicalInterconnects.Collection)),
			"network_type":                      networkType,
			"network_uris":                      attrs.SetOf(attrs.URI("URIs of the Ethernet networks that it carries.", ethernetNetworks)),
			"fc_network_uris":                   attrs.SetOf(attrs.URI("URI of the Fibre Channel network that it carries.", fcNetworks)),
			"fcoe_network_uris":                 attrs.SetOf(attrs.URI("URIs of the FCoE networks that it carries.", fcoeNetworks)),
			"manual_login_redistribution_state": suchAs("Whether Fibre Channel logins can be spread over its ports on request", "Supported", "NotSupported"),
		}),
		Blocks: attrs.Blocks{"port_config_infos": attrs.Set("A port of the uplink set. It is known by its frame, bay and `port_number`, or else by `port_uri`.",
			attrs.Join(portLinkAttributes(), attrs.Map{
				"enclosure_uri":     attrs.URI("URI of the frame. It may be left out if the logical interconnect has only one.", "/rest/enclosures"),
				"bay_number":        attrs.Digits("Number of the interconnect bay."),
				"port_number":       portName("Name of the port, such as `Q1` or `Q2:1`."),
				"port_uri":          attrs.Trimmed("URI of the port."),
				"remote_chassis_id": attrs.Caseless("Chassis ID of the switch that is expected at the other end."),
				"remote_port_id":    attrs.Trimmed("ID of the port that is expected at the other end."),
			}), nil)},
	}
}

func validateUplinkSet(config *uplinkSetModel, diags *diag.Diagnostics) {
	validateLACP(path.Root("lacptimer"), config.NetworkType, config.LACPTimer, diags)
	for _, port := range config.Ports.Items {
		if port.URI.IsNull() && port.Name.IsNull() != port.Bay.IsNull() {
			diags.AddAttributeError(path.Root("port_config_infos"), "A port_config_infos names no port", "Give it both bay_number and port_number, or a port_uri.")
		}
	}
}

// namedWithin returns the uplink sets that have a model's name, in its logical interconnect.
func namedWithin(ctx context.Context, c *client.Client, m *uplinkSetModel) ([]jsondoc.Object, error) {
	owner, _ := logicalInterconnects.URI(m.OwnerURI.ValueString())
	namesakes, err := c.Named(ctx, uplinkSets, m.Name.ValueString())
	return slices.DeleteFunc(namesakes, func(set jsondoc.Object) bool { return set.String(ownerKey) != owner }), err
}

func findUplinkSet(ctx context.Context, c *client.Client, config *uplinkSetModel) (jsondoc.Object, error) {
	name := config.Name.ValueString()
	if _, isURI := uplinkSets.URI(name); isURI || config.OwnerURI.IsNull() {
		return lifecycle.FindAmong(ctx, c, "name", name, uplinkSets)
	}
	namesakes, err := namedWithin(ctx, c, config)
	if err != nil {
		return nil, err
	}
	for _, set := range namesakes {
		if len(namesakes) == 1 || set.String("name") == name {
			return set, nil
		}
	}
	return nil, &lifecycle.ArgumentError{Argument: ownerArgument, Err: fmt.Errorf("%s has no uplink set named %q", config.OwnerURI.ValueString(), name)}
}

func completeUplinkSet(ctx context.Context, change *uplinkSetChange) error {
	doc := change.Doc
	if change.Creating() {
		if doc.String("networkType") == fibreChannel {
			fill(doc, jsondoc.Object{"manualLoginRedistributionState": "Supported"})
		}
		fill(doc, jsondoc.Object{
			"networkType": "Ethernet", "connectionMode": "Auto", "manualLoginRedistributionState": "NotSupported",
			"networkUris": jsondoc.Array{}, "fcNetworkUris": jsondoc.Array{}, "fcoeNetworkUris": jsondoc.Array{}, "portConfigInfos": jsondoc.Array{},
		})
	}
	change.Declared.dropStrayNative(doc)
	for _, port := range portsAdded(change.Base, doc, "portConfigInfos") {
		fill(port, jsondoc.Object{"desiredSpeed": "Auto"})
		if frame, _ := portFrame.Text(port, ""); frame != "" || port["portUri"] != nil || change.Planning() {
			continue
		}
		owner, err := lifecycle.FindAmong(ctx, change.Client, ownerArgument, doc.String(ownerKey), logicalInterconnects)
		if err != nil {
			return err
		}
		frames := owner.Strings("enclosureUris")
		if len(frames) != 1 {
			return &lifecycle.ArgumentError{Argument: "port_config_infos", Err: fmt.Errorf("%q is in %d frames, so each port needs an enclosure_uri", owner.String("name"), len(frames))}
		}
		portFrame.Set(port, frames[0])
	}
	return nil
}

// takingTurns runs a write when its logical interconnect is free, since that takes one task at a time.
func takingTurns(ctx context.Context, change *uplinkSetChange, write lifecycle.Step) error {
	model := change.Plan
	if model == nil {
		model = change.Prior
	}
	unlock, err := change.Client.Lock(ctx, model.OwnerURI.ValueString()+"/uplink-sets")
	if err != nil {
		return err
	}
	defer unlock()
	return WhenIdle(ctx, write)
}

// deletingAlone keeps two uplink sets that carry one network from each passing the gate because of the other.
func deletingAlone(ctx context.Context, change *uplinkSetChange, remove lifecycle.Step) error {
	unlock, err := change.Client.Lock(ctx, uplinkSets.Collection)
	if err != nil {
		return err
	}
	defer unlock()
	return takingTurns(ctx, change, remove)
}
