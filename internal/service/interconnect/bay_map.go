package interconnect

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework-validators/setvalidator"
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
	entryBlock = "interconnect_map_entry_template"
	typeKey    = "permittedInterconnectTypeUri"
	// A frame has three bay sets. Set n is the bays n and n+3.
	baySets = 3
	// anyFrame is the index of a Synergy Fibre Channel group, which serves each frame by itself.
	anyFrame     = -1
	synergyFrame = "SY12000"
	replaces     = " Changing it replaces the group."
)

// bayMap is what every interconnect group has: which module belongs in which bay.
type bayMap struct {
	Description      types.String `tfsdk:"description"          ov:"description"`
	EnclosureType    types.String `tfsdk:"enclosure_type"       ov:"enclosureType,fixed"`
	EnclosureIndexes types.Set    `tfsdk:"enclosure_indexes"    ov:"enclosureIndexes,fixed"`
	BaySet           types.Int64  `tfsdk:"interconnect_bay_set" ov:"interconnectBaySet,fixed,nonzero"`

	Entries mapper.Blocks[mapEntry] `tfsdk:"interconnect_map_entry_template" ov:"interconnectMapTemplate.interconnectMapEntryTemplates"`
}

type mapEntry struct {
	EnclosureIndex types.Int64  `tfsdk:"enclosure_index"        ov:"enclosureIndex,qualifier,default=1|-1"`
	Bay            types.Int64  `tfsdk:"bay_number"             ov:"logicalLocation.locationEntries[type=Bay].relativeValue,key,nonzero"`
	TypeName       types.String `tfsdk:"interconnect_type_name" ov:"permittedInterconnectTypeUri"`
	TypeURI        types.String `tfsdk:"interconnect_type_uri"  ov:"permittedInterconnectTypeUri,readonly,follows=interconnect_type_name"`
	DownlinkURI    types.String `tfsdk:"logical_downlink_uri"   ov:"logicalDownlinkUri,readonly,follows=interconnect_type_name"`
}

// place is a bay, or a port in it, counted within a group. The frame of a group for any one frame is 1.
type place struct{ frame, bay, port int64 }

func bayAt(frame, bay types.Int64) place {
	return place{frame: max(frame.ValueInt64(), 1), bay: bay.ValueInt64()}
}

func relativeValuePath(kind string) jsondoc.Path {
	return jsondoc.NewPath("locationEntries[type=" + kind + "].relativeValue")
}

// numberAt reads a part of a location whose types the mapper has checked.
func numberAt(location jsondoc.Object, kind string) int64 {
	raw, _ := relativeValuePath(kind).Get(location, "")
	number, _ := raw.(json.Number)
	n, _ := number.Int64()
	return n
}

func placeOf(location jsondoc.Object) place {
	at := place{numberAt(location, "Enclosure"), numberAt(location, "Bay"), numberAt(location, "Port")}
	if at.frame == anyFrame {
		at.frame = 1
	}
	return at
}

func bayMapAttributes() attrs.Map {
	metadata := lifecycle.Metadata("category", "created", "modified", "etag", "state", "status", "initial_scope_uris")
	return attrs.Join(metadata, attrs.Map{
		"name":        attrs.Name("Name, unique on the appliance. Renaming keeps the URI."),
		"description": attrs.String("Description of the group."),
		"enclosure_indexes": attrs.IntSet("Numbers of the frames within the group, such as `[1, 2, 3]`. A new group gets those that its map entries have."+replaces,
			setvalidator.SizeAtLeast(1)),
	})
}

func baySetAttribute(byDefault string) schema.Int64Attribute {
	return attrs.Int("The pair of a Synergy frame's interconnect bays that it covers: `1` for the bays 1 and 4, and so on."+byDefault+replaces, int64validator.Between(1, baySets))
}

func mapEntryBlock(exampleType string, more attrs.Map) schema.Block {
	return attrs.Set("The module that belongs in an interconnect bay. It is known by `enclosure_index` and `bay_number`.", attrs.Join(more, attrs.Map{
		"bay_number":             attrs.MandatoryInt(attrs.Int("Number of the interconnect bay.", int64validator.AtLeast(1))),
		"enclosure_index":        attrs.Int("Number of the frame within the group. Default: `1`, or `-1` for the Fibre Channel modules of a Synergy frame."),
		"interconnect_type_name": attrs.Name("Name of the module's type, such as `" + exampleType + "`. Its URI is taken too."),
		"interconnect_type_uri":  attrs.ReadOnlyString("URI of that type."),
	}), nil)
}

func (m *bayMap) validate(diags *diag.Diagnostics) {
	set := m.BaySet.ValueInt64()
	for _, entry := range m.Entries.Items {
		bay := entry.Bay.ValueInt64()
		if mapper.Known(m.BaySet) && mapper.Known(entry.Bay) && bay != set && bay != set+baySets {
			diags.AddAttributeError(path.Root(entryBlock),
				fmt.Sprintf("Bay %d is not in interconnect_bay_set %d", bay, set),
				fmt.Sprintf("That set has the bays %d and %d.", set, set+baySets))
		}
	}
}

// typeReference is the type of a bay's module.
func typeReference(kind client.Kind) []lifecycle.Reference {
	argument := entryBlock + ".interconnect_type_name"
	return []lifecycle.Reference{{Argument: argument, Kinds: []client.Kind{kind}, BuiltIn: true}}
}

// entryAt returns the entry of a bay, or an empty one.
func (m *bayMap) entryAt(bay place) mapEntry {
	for _, entry := range m.Entries.Items {
		if bayAt(entry.EnclosureIndex, entry.Bay) == bay {
			return entry
		}
	}
	return mapEntry{}
}

// undecided reports whether it is not known yet which module is where.
func (m *bayMap) undecided() bool {
	open := func(entry mapEntry) bool {
		return entry.EnclosureIndex.IsUnknown() || entry.Bay.IsUnknown() || entry.TypeName.IsUnknown()
	}
	return m.Entries.Unknown || slices.ContainsFunc(m.Entries.Items, open) || m.EnclosureIndexes.IsUnknown()
}

// dropEmptyBays leaves out of a resource the entries with no type, which no block can declare.
func (m *bayMap) dropEmptyBays(known *bayMap) {
	m.Entries.Items = slices.DeleteFunc(m.Entries.Items, func(entry mapEntry) bool {
		declared := known.entryAt(bayAt(entry.EnclosureIndex, entry.Bay))
		return entry.TypeURI.ValueString() == "" && declared.TypeName.ValueString() == ""
	})
}

func entriesOf(group jsondoc.Object) []jsondoc.Object {
	return group.Object("interconnectMapTemplate").Objects("interconnectMapEntryTemplates")
}

// typeAt returns the URI of the type that a group's document has in a bay, or "".
func typeAt(group jsondoc.Object, bay place) string {
	for _, entry := range entriesOf(group) {
		if placeOf(entry.Object("logicalLocation")) == bay {
			return entry.String(typeKey)
		}
	}
	return ""
}

// defaultFrame is the frame of an entry or a port that names none.
func defaultFrame(group jsondoc.Object) int64 {
	indexes, _ := group["enclosureIndexes"].(jsondoc.Array)
	if len(indexes) == 1 && indexes[0] == jsondoc.Int(anyFrame) {
		return anyFrame
	}
	return 1
}

// fitModules gives a new group the bay set and the frame that follow from its modules.
func fitModules(ctx context.Context, read oneview.Reader, doc jsondoc.Object) error {
	var sets []int64
	for _, entry := range entriesOf(doc) {
		moduleType, err := oneview.Read[oneview.InterconnectType](ctx, read, entry.String(typeKey))
		if err != nil {
			return err
		}
		if moduleType.ForSynergy() {
			sets = append(sets, (placeOf(entry.Object("logicalLocation")).bay-1)%baySets+1)
		}
		if moduleType.SynergyFC() && entry.Int("enclosureIndex") <= 0 {
			doc.Fill(jsondoc.Object{"enclosureIndexes": jsondoc.Array{jsondoc.Int(anyFrame)}})
		}
	}
	switch sets = slices.Compact(slices.Sorted(slices.Values(sets))); len(sets) {
	case 0:
	case 1:
		doc.Fill(jsondoc.Object{"interconnectBaySet": jsondoc.Int(sets[0])})
	default:
		err := fmt.Errorf("its modules are in the bay sets %v, and a group covers one. Give each a group of its own", sets)
		return &lifecycle.ArgumentError{Argument: entryBlock, Err: err}
	}
	return nil
}

// completeBayMap gives the entries that have changed their frame, and a new group its frames.
func completeBayMap(base, doc jsondoc.Object) {
	var frames []int64
	for _, entry := range entriesOf(doc) {
		if !slices.ContainsFunc(entriesOf(base), entry.Equal) {
			// The appliance wants the frame twice.
			location := jsondoc.NewPath("logicalLocation").Make(entry)
			entry["enclosureIndex"] = jsondoc.Int(cmp.Or(entry.Int("enclosureIndex"), defaultFrame(doc)))
			relativeValuePath("Enclosure").Set(location, entry["enclosureIndex"])
			if entry.String(typeKey) != typeAt(base, placeOf(location)) {
				delete(entry, "logicalDownlinkUri") // It goes with the type.
			}
		}
		frames = append(frames, entry.Int("enclosureIndex"))
	}
	if len(base) == 0 && len(frames) > 0 {
		indexes := jsondoc.Array{}
		for _, frame := range mapper.Ints(mapper.IntSet(frames)) {
			indexes = append(indexes, jsondoc.Int(frame))
		}
		doc.Fill(jsondoc.Object{"enclosureIndexes": indexes})
	}
}
