package interconnect

import (
	"cmp"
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
	"terraform-provider-oneview/internal/lookup"
	"terraform-provider-oneview/internal/mapper"
	"terraform-provider-oneview/internal/oneview"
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

type uplinkSetInput = lifecycle.Input[*uplinkSetModel]

func uplinkSet() lifecycle.Resource[*uplinkSetModel] {
	return lifecycle.Resource[*uplinkSetModel]{
		Name: "uplink_set", Kind: oneview.UplinkSets, Schema: uplinkSetSchema(), Validate: validateUplinkSet,
		Read:     readUplinkSet,
		Identity: lifecycle.Identity[*uplinkSetModel]{Existing: existingUplinkSets, DeclaredElsewhere: isInGroup},
		Build:    lifecycle.Build[*uplinkSetModel]{Complete: completeUplinkSet, Review: refuseChosenURI},
		Harm:     lifecycle.Harm[*uplinkSetModel]{OfDestroy: uplinkSetRemoval, OfWrite: uplinkSetEdit, Data: uplinkSetData},
		Store:    lifecycle.Store[*uplinkSetModel]{Lock: uplinkLocks},
		Remedies: WhileBusy[*uplinkSetModel](),
	}
}

func uplinkSetLookup() func() datasource.DataSource {
	return lookup.OneBy(uplinkSet(), findUplinkSet, lookup.Differences{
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
			ownerArgument:                       attrs.Required(attrs.URI("URI of the logical interconnect. Changing it replaces the uplink set.", oneview.LogicalInterconnects.Collection)),
			"network_type":                      networkType,
			"network_uris":                      attrs.SetOf(attrs.URI("URIs of the Ethernet networks that it carries.", oneview.EthernetNetworks.Collection)),
			"fc_network_uris":                   attrs.SetOf(attrs.URI("URI of the Fibre Channel network that it carries.", oneview.FCNetworks.Collection)),
			"fcoe_network_uris":                 attrs.SetOf(attrs.URI("URIs of the FCoE networks that it carries.", oneview.FCoENetworks.Collection)),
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
			diags.AddAttributeError(path.Root("port_config_infos"), "A port_config_infos names no port",
				"Give it both bay_number and port_number, or a port_uri.")
		}
	}
}

func readUplinkSet(
	ctx context.Context, in lifecycle.Reading[*uplinkSetModel], live *uplinkSetModel,
) (*uplinkSetModel, error) {
	if isDataSource := in.Known.URI.IsNull(); isDataSource {
		return live, nil
	}
	return live, live.hideMembers(ctx, in.Client.GetShared, in.Known.uplinkTraffic)
}

// namedWithin returns the uplink sets that have a model's name, in its logical interconnect.
func namedWithin(ctx context.Context, c *client.Client, m *uplinkSetModel) ([]jsondoc.Object, error) {
	owner, _ := oneview.LogicalInterconnects.URI(m.OwnerURI.ValueString())
	namesakes, err := c.Named(ctx, oneview.UplinkSets, m.Name.ValueString())
	return slices.DeleteFunc(namesakes, func(set jsondoc.Object) bool { return set.String(ownerKey) != owner }), err
}

func existingUplinkSets(ctx context.Context, in uplinkSetInput) ([]jsondoc.Object, error) {
	name := strings.TrimSpace(in.Plan.Name.ValueString())
	namesakes, err := namedWithin(ctx, in.Client, in.Plan)
	return slices.DeleteFunc(namesakes, func(set jsondoc.Object) bool { return set.String("name") != name }), err
}

func findUplinkSet(ctx context.Context, c *client.Client, config *uplinkSetModel) (jsondoc.Object, error) {
	name := config.Name.ValueString()
	if _, isURI := oneview.UplinkSets.URI(name); isURI || config.OwnerURI.IsNull() {
		return find(ctx, c, "name", name, oneview.UplinkSets)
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
	err = fmt.Errorf("%s has no uplink set named %q", config.OwnerURI.ValueString(), name)
	return nil, &lifecycle.ArgumentError{Argument: ownerArgument, Err: err}
}

func completeUplinkSet(ctx context.Context, in uplinkSetInput, req lifecycle.Request) (lifecycle.Request, error) {
	doc := req.Doc
	if in.Creating() {
		if err := fillUplinkSet(doc); err != nil {
			return req, err
		}
	}
	prior := cmp.Or(in.Prior, &uplinkSetModel{}).uplinkTraffic
	if err := in.Declared.addMembers(ctx, in.Read, prior, req.Base, doc); err != nil {
		return req, err
	}
	in.Declared.dropStrayNative(doc)
	if in.Writes(req) && !in.Undecided("network_type", "fc_network_uris", "fcoe_network_uris") {
		if err := in.Declared.checkNetworks(doc); err != nil {
			return req, err
		}
	}
	dropStrayPrimary(req.Base, doc)
	return req, completePorts(ctx, in, req)
}

// fillUplinkSet gives a new uplink set what the appliance needs.
func fillUplinkSet(doc jsondoc.Object) error {
	set, err := jsondoc.View[oneview.UplinkSet](doc)
	doc.Fill(jsondoc.Object{"networkType": networkTypeFor(set)})
	if doc.String("networkType") == fibreChannel {
		doc.Fill(jsondoc.Object{"manualLoginRedistributionState": "Supported"})
	}
	doc.Fill(jsondoc.Object{
		"connectionMode": "Auto", "manualLoginRedistributionState": "NotSupported", "portConfigInfos": jsondoc.Array{},
		"networkUris": jsondoc.Array{}, "fcNetworkUris": jsondoc.Array{}, "fcoeNetworkUris": jsondoc.Array{},
	})
	return err
}

// dropStrayPrimary takes the primary port away with the mode Failover, or with the port itself.
func dropStrayPrimary(base, doc jsondoc.Object) {
	primary := doc.Object("primaryPortLocation").Objects("locationEntries")
	isPrimary := func(port jsondoc.Object) bool {
		entries := port.Object("location").Objects("locationEntries")
		differs := func(entry jsondoc.Object) bool { return !slices.ContainsFunc(entries, entry.Equal) }
		return !slices.ContainsFunc(primary, differs)
	}
	has := func(set jsondoc.Object) bool { return slices.ContainsFunc(set.Objects("portConfigInfos"), isPrimary) }
	portGone := has(base) && !has(doc)
	if len(primary) > 0 && (portGone || leavesFailover(base, doc, "connectionMode")) {
		doc["primaryPortLocation"] = nil
	}
}

func completePorts(ctx context.Context, in uplinkSetInput, req lifecycle.Request) error {
	doc := req.Doc
	for _, port := range portsAdded(req.Base, doc, "portConfigInfos") {
		port.Fill(jsondoc.Object{"desiredSpeed": "Auto"})
		if frame, _ := portFrame.Text(port, ""); frame != "" || port["portUri"] != nil || in.Planning {
			continue
		}
		owner, err := find(ctx, in.Client, ownerArgument, doc.String(ownerKey), oneview.LogicalInterconnects)
		if err != nil {
			return err
		}
		frames := owner.Strings("enclosureUris")
		if len(frames) != 1 {
			err := fmt.Errorf("%q is in %d frames, so each port needs an enclosure_uri", owner.String("name"), len(frames))
			return &lifecycle.ArgumentError{Argument: "port_config_infos", Err: err}
		}
		portFrame.Set(port, frames[0])
	}
	return nil
}

func refuseChosenURI(_ context.Context, in uplinkSetInput, _ lifecycle.Request, _ *diag.Diagnostics) error {
	if in.Creating() && mapper.Known(in.Plan.URI) {
		err := errors.New("OneView chooses the URI of a new uplink set. Remove uri, or import the one that it names")
		return &lifecycle.ArgumentError{Argument: "uri", Err: err}
	}
	return nil
}

// uplinkLocks has a write wait for its logical interconnect, which takes one task at a time. A delete
// also waits for all others: of two uplink sets with one network, each would pass the gate because of the other.
func uplinkLocks(in uplinkSetInput) []string {
	if in.Plan == nil {
		return []string{oneview.UplinkSets.Collection, in.Prior.OwnerURI.ValueString() + "/uplink-sets"}
	}
	return []string{in.Plan.OwnerURI.ValueString() + "/uplink-sets"}
}
