package network

import (
	"cmp"
	"context"

	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/mapper"
	"terraform-provider-oneview/internal/oneview"
)

const (
	stackingMember = "StackingMemberId"
	switchesKey    = "switchMapEntryTemplates"
	// maxSwitches only keeps a slip of the finger from building a huge request.
	maxSwitches = 64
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

func switchGroup() lifecycle.Resource[*switchGroupModel] {
	return lifecycle.Resource[*switchGroupModel]{
		Name: "logical_switch_group", Kind: oneview.SwitchGroups, Read: sumUpSwitches,
		Build: lifecycle.Build[*switchGroupModel]{Complete: layOutSwitches},
		Compare: func(config, prior *switchGroupModel) (*switchGroupModel, []string) {
			if config.hasTypeURI(prior.TypeURI.ValueString()) {
				config.TypeName = prior.TypeName
			}
			return config, nil
		},
		Schema: schema.Schema{
			MarkdownDescription: "A logical switch group: the pattern for a stack of top-of-rack switches of one type.",
			Attributes: attrs.Join(metadata(), attrs.Map{
				"name":        attrs.Name("Name, unique on the appliance. Renaming keeps the URI."),
				"description": attrs.String("Description of the group."),
				"fabric_uri":  attrs.ReadOnlyString("URI of the fabric that the group belongs to."),
				"switch_count": schema.Int64Attribute{
					MarkdownDescription: "Number of switches.", Required: true,
					Validators: []validator.Int64{int64validator.Between(1, maxSwitches)},
				},
				"switch_type_name":    attrs.Required(attrs.Caseless("Name or URI of the type of the switches, such as `Arista 7060X`. Changing it replaces the group.")),
				"switch_type_uri":     attrs.ReadOnlyString("URI of the type of the switches."),
				"location_entry_type": attrs.Enum("What the number of a switch stands for. Default: `"+stackingMember+"`.", stackingMember),
			}),
		},
	}
}

// hasTypeURI reports whether switch_type_name is this URI, and not a name.
func (m *switchGroupModel) hasTypeURI(uri string) bool {
	typed, ok := oneview.SwitchTypes.URI(m.TypeName.ValueString())
	return ok && typed == uri
}

func sumUpSwitches(
	ctx context.Context, in lifecycle.Reading[*switchGroupModel], live *switchGroupModel,
) (*switchGroupModel, error) {
	group, err := jsondoc.View[oneview.SwitchGroup](in.Doc)
	typeURI, locationType := group.Settings()
	live.Count = types.Int64Value(int64(len(group.Switches)))
	live.TypeURI, live.LocationType = mapper.StringOrNull(typeURI), mapper.StringOrNull(locationType)
	if err != nil || in.Known.hasTypeURI(typeURI) {
		live.TypeName = in.Known.TypeName
		return live, err
	}
	switchType, err := oneview.Read[oneview.SwitchType](ctx, in.Client.GetShared, typeURI)
	live.TypeName = mapper.StringOrNull(switchType.Name)
	return live, err
}

// layOutSwitches numbers the switches from 1, and keeps the entries that they have.
func layOutSwitches(
	ctx context.Context, in lifecycle.Input[*switchGroupModel], req lifecycle.Request,
) (lifecycle.Request, error) {
	group, err := jsondoc.View[oneview.SwitchGroup](req.Doc)
	if err != nil || in.Planning {
		return req, err
	}
	typeURI, locationType := group.Settings()
	if typeURI == "" || in.Prior == nil || !in.Plan.TypeName.Equal(in.Prior.TypeName) {
		switchType, err := in.Client.FindShared(ctx, oneview.SwitchTypes, in.Plan.TypeName.ValueString())
		if err != nil {
			return req, &lifecycle.ArgumentError{Argument: "switch_type_name", Err: client.Aside(err)}
		}
		typeURI = switchType.String("uri")
	}
	declared := attrs.Canonical(in.Declared.LocationType.ValueString(), stackingMember)
	template := jsondoc.NewPath("switchMapTemplate").Make(req.Doc)
	entries := numbered(template.Objects(switchesKey), in.Plan.Count.ValueInt64())
	for _, entry := range entries {
		entry["permittedSwitchTypeUri"] = typeURI
		locationsOf(entry)[0]["type"] = cmp.Or(declared, locationType, stackingMember)
	}
	template.SetObjects(switchesKey, entries)
	return req, nil
}

func locationsOf(entry jsondoc.Object) []jsondoc.Object {
	return entry.Object("logicalLocation").Objects("locationEntries")
}

// numbered returns an entry for each number up to count. Those that exist keep the
// appliance's order, so that it causes no write.
func numbered(entries []jsondoc.Object, count int64) (kept []jsondoc.Object) {
	seen := map[int64]bool{}
	for _, entry := range entries {
		for _, location := range locationsOf(entry) {
			number := location.Int("relativeValue")
			if number >= 1 && number <= count && !seen[number] {
				seen[number], kept = true, append(kept, entry)
			}
		}
	}
	for number := int64(1); number <= count; number++ {
		if !seen[number] {
			locations := jsondoc.Array{jsondoc.Object{"relativeValue": jsondoc.Int(number)}}
			kept = append(kept, jsondoc.Object{"logicalLocation": jsondoc.Object{"locationEntries": locations}})
		}
	}
	return kept
}
