package interconnect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/mapper"
	"terraform-provider-oneview/internal/oneview"
)

const (
	uplinkBlock, uplinksKey = "uplink_set", "uplinkSets"
	portBlock, portsKey     = "logical_port_config", "logicalPortConfigInfos"
)

type uplinkSettings struct {
	Name        types.String `tfsdk:"name"                 ov:"name,key"`
	NetworkType types.String `tfsdk:"network_type"         ov:"networkType"`
	Mode        types.String `tfsdk:"mode"                 ov:"mode"`
	LACPTimer   types.String `tfsdk:"lacp_timer"           ov:"lacpTimer,with=network_type:Ethernet"`
	Consistency types.String `tfsdk:"consistency_checking" ov:"consistencyChecking"`
	uplinkTraffic

	DCBX mapper.Block[dcbxOverride] `tfsdk:"dcbx_override" ov:"dcbxOverride"`
}

type groupUplink struct {
	uplinkSettings
	Ports mapper.Blocks[groupPort] `tfsdk:"logical_port_config" ov:"logicalPortConfigInfos"`
}

type dcbxOverride struct {
	Enabled types.Bool `tfsdk:"enabled" ov:"enabled"`
	RoCEv1  types.Bool `tfsdk:"rocev1"  ov:"rocev1"`
	RoCEv2  types.Bool `tfsdk:"rocev2"  ov:"rocev2"`
}

type groupPort struct {
	Frame   types.Int64  `tfsdk:"enclosure_num" ov:"logicalLocation.locationEntries[type=Enclosure].relativeValue,qualifier,default=1|-1"`
	Bay     types.Int64  `tfsdk:"bay_num"       ov:"logicalLocation.locationEntries[type=Bay].relativeValue,qualifier"`
	Number  types.Int64  `tfsdk:"port_num"      ov:"logicalLocation.locationEntries[type=Port].relativeValue,key,nonzero"`
	Name    types.String `tfsdk:"port_name"     ov:"-,key"`
	Primary types.Bool   `tfsdk:"primary_port"  ov:"-"`
	portLink
}

func (p groupPort) place() place {
	at := bayAt(p.Frame, p.Bay)
	at.port = p.Number.ValueInt64()
	return at
}

func groupUplinkBlock() schema.ListNestedBlock {
	return attrs.List("The networks that leave the frames through some ports. It is known by `name`.", attrs.Join(uplinkAttributes("mode", "lacp_timer"), attrs.Map{
		"name":                 attrs.Trimmed("Name of the uplink set. Under another name it is another uplink set, so the update from the group takes its links down."),
		"network_uris":         attrs.SetOf(attrs.URI("URIs of the networks that it carries.", oneview.EthernetNetworks.Collection, oneview.FCNetworks.Collection, oneview.FCoENetworks.Collection)),
		"consistency_checking": consistencyChecking("this uplink set"),
	}), attrs.Blocks{
		portBlock: groupPortBlock(),
		"dcbx_override": attrs.Single("What DCBX announces on its ports, in place of the defaults. API 2800 and older do not have it.", attrs.Map{
			"enabled": attrs.Bool("Whether the override is in force."),
			"rocev1":  attrs.Bool("Whether RoCE v1 is announced."),
			"rocev2":  attrs.Bool("Whether RoCE v2 is announced."),
		}, nil),
	})
}

func groupPortBlock() schema.SetNestedBlock {
	return attrs.Set("A port of the uplink set. It is known by its frame, its bay, and `port_name` or `port_num`.", attrs.Join(portLinkAttributes(), attrs.Map{
		"enclosure_num": attrs.Int("Number of the frame within the group. Default: `1`, or `-1` in a group that has that index."),
		"bay_num":       attrs.MandatoryInt(attrs.Int("Number of the interconnect bay.", int64validator.AtLeast(1))),
		"port_name":     portName("Name of the port, such as `Q1` or `Q2:1`. Give this or `port_num`."),
		"port_num":      attrs.Int("Number of the port within its type of module, such as `61` for `Q1`.", int64validator.AtLeast(1)),
		"primary_port":  attrs.Bool("Whether it is the port that `Failover` mode prefers."),
	}), nil)
}

func (u groupUplink) validate(index int, diags *diag.Diagnostics) {
	where, primaries := path.Root(uplinkBlock).AtListIndex(index), 0
	validateLACP(where.AtName("lacp_timer"), u.NetworkType, u.LACPTimer, diags)
	for _, port := range u.Ports.Items {
		if port.Number.IsNull() && !port.Name.IsUnknown() && spellPort(port.Name.ValueString()) == "" {
			diags.AddAttributeError(where, "A "+portBlock+" names no port", `Give it a port_name, such as "Q1", or a port_num.`)
		}
		if port.Primary.ValueBool() {
			primaries++
		}
	}
	if primaries > 1 {
		diags.AddAttributeError(where, "An uplink set has more than one primary port",
			"Set primary_port = true in one "+portBlock+" at most.")
	}
}

// describePorts adds what the ports' own entries do not say: their names, and which is the primary one.
func (m *bayMap) describePorts(ctx context.Context, c *client.Client, set jsondoc.Object, ports []groupPort) error {
	for i, port := range ports {
		typeURI := m.entryAt(bayAt(port.Frame, port.Bay)).TypeURI.ValueString()
		moduleType, err := oneview.Read[oneview.InterconnectType](ctx, c.GetShared, typeURI)
		if err != nil {
			return err
		}
		ports[i].Name = mapper.StringOrNull(moduleType.PortName(port.Number.ValueInt64()))
		ports[i].Primary = types.BoolValue(placeOf(set.Object("primaryPort")) == port.place())
	}
	return nil
}

// numberPorts gives the declared ports that have a name their number, which is all that the document knows.
func numberPorts(ctx context.Context, in groupInput, declared *groupModel) (*groupModel, error) {
	undecided := declared.undecided()
	for _, uplink := range declared.Uplinks.Items {
		for i, port := range uplink.Ports.Items {
			if undecided || port.Name.ValueString() == "" || port.Frame.IsUnknown() || port.Bay.IsUnknown() {
				continue
			}
			number, err := numberOf(ctx, in, port)
			if err != nil {
				at := port.place()
				err = fmt.Errorf("uplink set %s, frame %d, bay %d: %w", uplink.Name, at.frame, at.bay, err)
				return nil, &lifecycle.ArgumentError{Argument: uplinkBlock, Err: err}
			}
			uplink.Ports.Items[i].Number = types.Int64Value(number)
		}
	}
	return declared, nil
}

func numberOf(ctx context.Context, in groupInput, port groupPort) (int64, error) {
	bay := bayAt(port.Frame, port.Bay)
	typeURI := cmp.Or(in.Declared.entryAt(bay).TypeName.ValueString(), typeAt(in.Before, bay))
	if typeURI == "" {
		return 0, errors.New("no " + entryBlock + " puts a module there")
	}
	moduleType, err := find(ctx, in.Client, entryBlock, typeURI, oneview.InterconnectTypes)
	if err != nil {
		return 0, err
	}
	number, err := portNumber(moduleType, port.Name.ValueString())
	if err == nil && mapper.Known(port.Number) && port.Number.ValueInt64() != number {
		const text = "port_name %s is the port %d, and port_num is %s. Give only one of them"
		err = fmt.Errorf(text, port.Name, number, port.Number)
	}
	return number, err
}

func uplinkNamed(group jsondoc.Object, name string) jsondoc.Object {
	for _, set := range group.Objects(uplinksKey) {
		if strings.TrimSpace(set.String("name")) == strings.TrimSpace(name) {
			return set
		}
	}
	return nil
}

// uplink returns what a model says of the networks of an uplink set, which may be nothing.
func (m *groupModel) uplink(name string) uplinkTraffic {
	for _, uplink := range cmp.Or(m, &groupModel{}).Uplinks.Items {
		if strings.TrimSpace(uplink.Name.ValueString()) == strings.TrimSpace(name) {
			return uplink.uplinkTraffic
		}
	}
	return uplinkTraffic{}
}

// complete finishes the document of a declared uplink set.
func (u groupUplink) complete(ctx context.Context, in groupInput, req lifecycle.Request) error {
	name := u.Name.ValueString()
	base, set := uplinkNamed(req.Base, name), uplinkNamed(req.Doc, name)
	if set == nil {
		return nil // Its name is not known yet.
	}
	if base == nil {
		view, err := jsondoc.View[oneview.UplinkSet](set)
		if err != nil {
			return err
		}
		set.Fill(jsondoc.Object{
			"networkType": networkTypeFor(view), "mode": "Auto", "networkUris": jsondoc.Array{}, portsKey: jsondoc.Array{},
		})
	}
	if err := u.addMembers(ctx, in.Read, in.Prior.uplink(name), base, set); err != nil {
		return err
	}
	u.dropStrayNative(set)
	var err error
	for _, port := range portsAdded(base, set, portsKey) {
		port.Fill(jsondoc.Object{"desiredSpeed": "Auto"})
		location := jsondoc.NewPath("logicalLocation").Make(port)
		if placeOf(location).frame == 0 {
			relativeValuePath("Enclosure").Set(location, jsondoc.Int(defaultFrame(req.Doc)))
		}
		if !in.Declared.undecided() {
			err = cmp.Or(err, checkModuleAt(req.Doc, location))
		}
	}
	u.choosePrimary(base, set)
	if err != nil || u.NetworkType.IsUnknown() {
		return err
	}
	return u.checkNetworks(set)
}

// checkModuleAt refuses a port in a bay that the group has no module in.
func checkModuleAt(group, location jsondoc.Object) error {
	frame, bay := numberAt(location, "Enclosure"), numberAt(location, "Bay")
	for _, entry := range entriesOf(group) {
		at := entry.Object("logicalLocation")
		if numberAt(at, "Enclosure") == frame && numberAt(at, "Bay") == bay && entry.String(typeKey) != "" {
			return nil
		}
	}
	const text = "no %s puts a module in frame %d, bay %d. Without enclosure_num, a port is in frame %d"
	return fmt.Errorf(text, entryBlock, frame, bay, defaultFrame(group))
}

// choosePrimary keeps the primary port, unless it or the mode Failover has gone, or the declared ports say otherwise.
func (u groupUplink) choosePrimary(base, set jsondoc.Object) {
	current := placeOf(set.Object("primaryPort"))
	wanted := current
	if leavesFailover(base, set, "mode") {
		wanted = place{}
	}
	for _, port := range u.Ports.Items {
		if port.Primary.ValueBool() {
			wanted = port.place()
		} else if mapper.Known(port.Primary) && port.place() == wanted {
			wanted = place{}
		}
	}
	ports := set.Objects(portsKey)
	isWanted := func(port jsondoc.Object) bool { return placeOf(port.Object("logicalLocation")) == wanted }
	switch i := slices.IndexFunc(ports, isWanted); {
	case i >= 0 && wanted != current:
		set["primaryPort"] = ports[i].Object("logicalLocation").Clone()
	case i < 0 && current != place{}:
		set["primaryPort"] = nil
	}
}
