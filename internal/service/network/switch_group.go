package network

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/mapper"
)

const (
	stackingMember = "StackingMemberId"
	// maxSwitches only keeps a slip of the finger from building a huge request.
	maxSwitches = 64
)

var (
	switchGroups = client.Kind{Noun: "logical switch group", Collection: "/rest/logical-switch-groups"}
	switchTypes  = client.Kind{Noun: "switch type", Collection: "/rest/switch-types"}

	switchEntriesPath = jsondoc.NewPath("switchMapTemplate.switchMapEntryTemplates")
)

// The document has an entry for each switch, which these arguments sum up.
type switchGroupModel struct {
	lifecycle.Base
	Description  types.String `tfsdk:"description"         ov:"description"`
	FabricURI    types.String `tfsdk:"fabric_uri"          ov:"fabricUri,readonly"`
	Count        types.Int64  `tfsdk:"switch_count"        ov:"-"`
	TypeName     types.String `tfsdk:"switch_type_name"    ov:"-,fixed"`
	TypeURI      types.String `tfsdk:"switch_type_uri"     ov:"-,follows=switch_type_name"`
	LocationType types.String `tfsdk:"location_entry_type" ov:"-"`
}

func switchGroup() *lifecycle.Definition[switchGroupModel] {
	return &lifecycle.Definition[switchGroupModel]{
		Name: "logical_switch_group", Kind: switchGroups, Derive: sumUpSwitches, Complete: layOutSwitches,
		WireType: func(int) string { return "logical-switch-groupV4" },
		Compare: func(config, prior *switchGroupModel) []string {
			if uri, ok := switchTypes.URI(config.TypeName.ValueString()); ok && uri == prior.TypeURI.ValueString() {
				config.TypeName = prior.TypeName
			}
			return nil
		},
		Schema: schema.Schema{
			MarkdownDescription: "A logical switch group: the pattern for a stack of top-of-rack switches of one type.",
			Attributes: attrs.Join(lifecycle.Metadata("type", "category", "created", "modified", "etag", "state", "status"), attrs.Map{
				"name":        attrs.Name("Name, unique on the appliance. Renaming keeps the URI."),
				"description": attrs.String("Description of the group."),
				"fabric_uri":  attrs.ReadOnlyString("URI of the fabric that the group belongs to."),
				"switch_count": schema.Int64Attribute{
					MarkdownDescription: "Number of switches.", Required: true, Validators: []validator.Int64{int64validator.Between(1, maxSwitches)},
				},
				"switch_type_name":    attrs.Required(attrs.Caseless("Name or URI of the type of the switches, such as `Arista 7060X`. Changing it replaces the group.")),
				"switch_type_uri":     attrs.ReadOnlyString("URI of the type of the switches."),
				"location_entry_type": attrs.Enum("What the number of a switch stands for. Default: `"+stackingMember+"`.", stackingMember),
			}),
		},
	}
}

func switchEntries(doc jsondoc.Object) ([]jsondoc.Object, error) {
	entries, err := switchEntriesPath.Get(doc, "")
	if err != nil || entries == nil {
		return nil, err
	}
	return jsondoc.ObjectsIn(entries, switchEntriesPath.Under(""))
}

func locationsOf(entry jsondoc.Object) []jsondoc.Object {
	return entry.Object("logicalLocation").Objects("locationEntries")
}

// sharedSettings returns the switch type and the type of location, from the first entries that have them.
func sharedSettings(entries []jsondoc.Object) (typeURI, locationType string) {
	for _, entry := range entries {
		typeURI = cmp.Or(typeURI, entry.String("permittedSwitchTypeUri"))
		for _, location := range locationsOf(entry) {
			locationType = cmp.Or(locationType, location.String("type"))
		}
	}
	return typeURI, locationType
}

func sumUpSwitches(ctx context.Context, reading *lifecycle.Reading[switchGroupModel]) error {
	entries, err := switchEntries(reading.Doc)
	if err != nil {
		return err
	}
	live := reading.Live
	typeURI, locationType := sharedSettings(entries)
	live.Count, live.TypeURI, live.LocationType = types.Int64Value(int64(len(entries))), mapper.StringOrNull(typeURI), mapper.StringOrNull(locationType)
	if typeURI == "" {
		return nil
	}
	if typed, _ := switchTypes.URI(reading.Known.TypeName.ValueString()); typed == typeURI {
		live.TypeName = reading.Known.TypeName
		return nil
	}
	switchType, err := reading.Client.GetShared(ctx, typeURI)
	if err != nil && !errors.Is(err, client.ErrNotFound) {
		return fmt.Errorf("reading its switch type: %w", err)
	}
	live.TypeName = mapper.StringOrNull(switchType.String("name"))
	return nil
}

// layOutSwitches numbers the switches from 1, and keeps the entries that they have.
func layOutSwitches(ctx context.Context, change *lifecycle.Change[switchGroupModel]) error {
	entries, err := switchEntries(change.Doc)
	if err != nil || change.Planning() {
		return err
	}
	typeURI, locationType := sharedSettings(entries)
	if typeURI == "" || change.Prior == nil || !change.Plan.TypeName.Equal(change.Prior.TypeName) {
		switchType, err := change.Client.FindShared(ctx, switchTypes, change.Plan.TypeName.ValueString())
		if err != nil {
			return &lifecycle.ArgumentError{Argument: "switch_type_name", Err: client.Aside(err)}
		}
		typeURI = switchType.String("uri")
	}
	locationType = cmp.Or(attrs.Canonical(change.Declared.LocationType.ValueString(), stackingMember), locationType, stackingMember)

	numbered := map[int64]jsondoc.Object{}
	for _, entry := range entries {
		for _, location := range locationsOf(entry) {
			numbered[location.Int("relativeValue")] = entry
		}
	}
	wanted := make([]jsondoc.Object, change.Plan.Count.ValueInt64())
	for i := range wanted {
		number := int64(i + 1)
		if wanted[i] = numbered[number]; wanted[i] == nil {
			wanted[i] = jsondoc.Object{"logicalLocation": jsondoc.Object{"locationEntries": jsondoc.Array{jsondoc.Object{"relativeValue": jsondoc.Int(number)}}}}
		}
		wanted[i]["permittedSwitchTypeUri"], locationsOf(wanted[i])[0]["type"] = typeURI, locationType
	}
	if !sameEntries(entries, wanted) {
		jsondoc.NewPath("switchMapTemplate").Make(change.Doc).SetObjects("switchMapEntryTemplates", wanted)
	}
	return nil
}

// sameEntries ignores the order, so that the appliance's own causes no write.
func sameEntries(have, want []jsondoc.Object) bool {
	return len(have) == len(want) && !slices.ContainsFunc(want, func(entry jsondoc.Object) bool { return !slices.ContainsFunc(have, entry.Equal) })
}
