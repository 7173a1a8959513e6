package hardware

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/mapper"
)

type bayModel struct {
	Number            types.Int64  `tfsdk:"bay_number"                        ov:"bayNumber"`
	FitsFullHeight    types.Bool   `tfsdk:"available_for_full_height_profile" ov:"availableForFullHeightProfile"`
	FitsHalfHeight    types.Bool   `tfsdk:"available_for_half_height_profile" ov:"availableForHalfHeightProfile"`
	Category          types.String `tfsdk:"category"                          ov:"category"`
	CoveredByDevice   types.String `tfsdk:"covered_by_device"                 ov:"coveredByDevice"`
	CoveredByProfile  types.String `tfsdk:"covered_by_profile"                ov:"coveredByProfile"`
	Created           types.String `tfsdk:"created"                           ov:"created"`
	Presence          types.String `tfsdk:"device_presence"                   ov:"devicePresence"`
	DeviceURI         types.String `tfsdk:"device_uri"                        ov:"deviceUri"`
	EnclosureURI      types.String `tfsdk:"enclosure_uri"                     ov:"-"`
	ETag              types.String `tfsdk:"etag"                              ov:"eTag"`
	Model             types.String `tfsdk:"model"                             ov:"model"`
	Modified          types.String `tfsdk:"modified"                          ov:"modified"`
	ProfileURI        types.String `tfsdk:"profile_uri"                       ov:"profileUri"`
	Type              types.String `tfsdk:"type"                              ov:"type"`
	URI               types.String `tfsdk:"uri"                               ov:"uri"`
	InterconnectBay   types.Int64  `tfsdk:"interconnect_bay"                  ov:"bayNumber"`
	InterconnectGroup types.String `tfsdk:"logical_interconnect_group_uri"    ov:"-"`
}

// bayList is a list of bays as a set of objects. A resource cannot report them as blocks.
type bayList struct {
	key     string
	members attrs.Map
}

var (
	deviceBays = bayList{"deviceBays", attrs.Join(
		alike(attrs.ReadOnlyString(""), "category covered_by_device covered_by_profile created device_presence "+
			"device_uri enclosure_uri etag model modified profile_uri type uri"),
		alike(attrs.ReadOnlyBool(""), "available_for_full_height_profile available_for_half_height_profile"),
		alike(attrs.ReadOnlyInt(""), "bay_number"),
	)}
	interconnectBays = bayList{"interconnectBays", attrs.Map{
		"interconnect_bay": attrs.ReadOnlyInt(""), "logical_interconnect_group_uri": attrs.ReadOnlyString(""),
	}}
)

func alike(attribute schema.Attribute, names string) attrs.Map {
	all := attrs.Map{}
	for name := range strings.FieldsSeq(names) {
		all[name] = attribute
	}
	return all
}

func (l bayList) schema() schema.Schema { return schema.Schema{Attributes: l.members} }

func (l bayList) attribute(description string) schema.SetAttribute {
	names := strings.Join(slices.Sorted(maps.Keys(l.members)), "`, `")
	description += ", each with `" + names + "`."
	return schema.SetAttribute{Computed: true, ElementType: l.schema().Type(), MarkdownDescription: description}
}

// read lets complete add to each bay what the reply leaves out.
func (l bayList) read(ctx context.Context, doc jsondoc.Object, complete func(bay *bayModel)) (set types.Set, _ error) {
	bound, err := mapper.Bind[*bayModel](l.schema())
	if err != nil {
		return set, err
	}
	bays, err := jsondoc.ObjectsIn(doc[l.key], l.key)
	if err != nil {
		return set, err
	}
	var elements []attr.Value
	for i, node := range bays {
		bay, err := bound.Decode(node)
		if mistyped, ok := errors.AsType[*jsondoc.TypeError](err); ok {
			where := fmt.Sprintf("%s[%d].%s", l.key, i, mistyped.Path)
			err = &jsondoc.TypeError{Path: where, Want: mistyped.Want, Got: mistyped.Got}
		}
		if err != nil {
			return set, err
		}
		complete(bay)
		raw, err := bound.ToTerraform(ctx, bay)
		if err != nil {
			return set, err
		}
		element, err := l.schema().Type().ValueFromTerraform(ctx, raw)
		if err != nil {
			return set, err
		}
		if !slices.ContainsFunc(elements, element.Equal) {
			elements = append(elements, element)
		}
	}
	return types.SetValueMust(l.schema().Type(), elements), nil
}

// interconnectGroups finds the group of each interconnect bay in the enclosure's logical interconnects.
func interconnectGroups(ctx context.Context, in lifecycle.Found) (map[int64]string, error) {
	groups := map[int64]string{}
	for _, bay := range in.Doc.Objects(interconnectBays.key) {
		if uri, ok := attrs.CleanURI(bay.String("logicalInterconnectUri")); ok {
			doc, err := in.Client.GetShared(ctx, uri)
			if err != nil && !errors.Is(err, client.ErrNotFound) {
				return nil, fmt.Errorf("reading its logical interconnects: %w", err)
			}
			group := cmp.Or(doc.String("logicalInterconnectGroupUri"), doc.String("sasLogicalInterconnectGroupUri"))
			groups[bay.Int("bayNumber")] = group
		}
	}
	return groups, nil
}
