package interconnect

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/impact"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/mapper"
	"terraform-provider-oneview/internal/service/inuse"
)

// sectionRoutes has the route below a logical interconnect that takes each section. It has no PUT of its own.
var sectionRoutes = map[string]string{"ethernetSettings": "/ethernetSettings", "portFlapProtection": "/portFlapSettings", "snmpConfiguration": "/snmp-configuration"}

type logicalModel struct {
	lifecycle.Base
	Following
	Description    types.String `tfsdk:"description"                    ov:"description,readonly"`
	GroupURI       types.String `tfsdk:"logical_interconnect_group_uri" ov:"logicalInterconnectGroupUri,readonly"`
	DomainURI      types.String `tfsdk:"fusion_domain_uri"              ov:"fusionDomainUri,readonly"`
	StackingHealth types.String `tfsdk:"stacking_health"                ov:"stackingHealth,readonly,volatile"`
	EnclosureURIs  types.Set    `tfsdk:"enclosure_uris"                 ov:"enclosureUris,readonly"`
	Modules        types.Set    `tfsdk:"interconnects"                  ov:"interconnects,readonly,volatile"`

	Ethernet mapper.Block[ethernetSettings] `tfsdk:"ethernet_settings"  ov:"ethernetSettings"`
	PortFlap mapper.Block[portFlapSettings] `tfsdk:"port_flap_settings" ov:"portFlapProtection"`
	SNMP     mapper.Block[snmpSettings]     `tfsdk:"snmp_configuration" ov:"snmpConfiguration"`
	Map      mapper.Block[moduleMap]        `tfsdk:"interconnect_map"   ov:"interconnectMap,readonly"`
}

type moduleMap struct {
	Entries mapper.Blocks[moduleMapEntry] `tfsdk:"interconnect_map_entries" ov:"interconnectMapEntries"`
}

type moduleMapEntry struct {
	EnclosureIndex types.Int64  `tfsdk:"enclosure_index"                 ov:"enclosureIndex"`
	ModuleURI      types.String `tfsdk:"interconnect_uri"                ov:"interconnectUri"`
	TypeURI        types.String `tfsdk:"permitted_interconnect_type_uri" ov:"permittedInterconnectTypeUri"`
	DownlinkURI    types.String `tfsdk:"logical_downlink_uri"            ov:"logicalDownlinkUri"`

	Location mapper.Block[location] `tfsdk:"location" ov:"location"`
}

type logicalChange = lifecycle.Change[logicalModel]

// legacyIDs has the last part of the URI, by which the legacy provider knew and imported one.
func legacyIDs(doc jsondoc.Object) []string { return []string{client.LastPart(doc)} }

func logicalInterconnect() *lifecycle.Definition[logicalModel] {
	return &lifecycle.Definition[logicalModel]{
		Name: "logical_interconnect", Kind: logicalInterconnects, Schema: logicalSchema(), Timeout: UpdateTimeout, ID: client.LastPart,
		OneOffs: UpdateOrder(func(m *logicalModel) *Following { return &m.Following }),
		// Its logical enclosure may be made by the same apply, so the name is looked up then.
		Adopts:   func(*logicalModel) string { return "" },
		Validate: validateLogical, Compare: compareLogical, Derive: deriveLogical, Send: sendSections, Apply: applyLogical,
		Harm: lifecycle.Harm[logicalModel]{OfWrite: logicalImpact},
		Complete: func(_ context.Context, change *logicalChange) error {
			completeSNMP(change.Base, change.Doc)
			return nil
		},
		Review: func(ctx context.Context, change *logicalChange, _ *diag.Diagnostics) error {
			prior := cmp.Or(change.Prior, &logicalModel{})
			return change.Plan.WarnOfUpdate(ctx, change.Reporter, change.Client, prior.Following, change.Before)
		},
	}
}

func logicalInterconnectLookup() func() datasource.DataSource {
	definition := logicalInterconnect()
	definition.ID = nil
	delete(definition.Schema.Attributes, "id")
	return lifecycle.NewDataSource(definition, lifecycle.Differences{
		Description: "Looks up a logical interconnect: the Ethernet or Fibre Channel modules that a logical enclosure has from one group.",
		Drop:        append([]string{"snmp_configuration.snmp_users.user_credentials"}, FollowingArguments...),
	})
}

func logicalSchema() schema.Schema {
	return schema.Schema{
		MarkdownDescription: "A logical interconnect: the Ethernet or Fibre Channel modules that a logical enclosure has from one group. " +
			"OneView makes and deletes it with the logical enclosure, so a create adopts the one that exists, and a destroy leaves it as it is. " +
			"Settings that differ from the group's put it out of line.",
		Attributes: attrs.Join(lifecycle.Metadata("etag", "state", "status"), FollowingAttributes(attrs.Choice(
			"A one-off order, carried out when this value is set or changed. `"+updateCompliance+"` updates it from its group. "+
				"The other value does nothing, since declared settings are always sent.", updateCompliance, "updatePortFlapSettings")), attrs.Map{
			"id": attrs.ReadOnlyString("The last part of its URI. Use `uri` to refer to it."),
			"name": attrs.Caseless("Name or URI of the logical interconnect to adopt. OneView names it after its logical enclosure and its group, " +
				"as in `Frame1-LIG-Ethernet`. One that is imported needs no name."),
			"type":                           attrs.IgnoredString("Version of the object's JSON form."),
			"category":                       attrs.IgnoredString("OneView's category of the object."),
			"description":                    attrs.IgnoredString("Its description."),
			"logical_interconnect_group_uri": attrs.IgnoredString("URI of the group that it was made from."),
			"fusion_domain_uri":              attrs.IgnoredString("URI of its domain."),
			"stacking_health":                attrs.IgnoredString("How well its modules are linked to each other."),
			"enclosure_uris":                 ignoredSet("URIs of the frames that it is in."),
			"interconnects":                  ignoredSet("URIs of its modules."),
		}),
		Blocks: attrs.Blocks{
			"ethernet_settings": ethernetSettingsBlock(), "port_flap_settings": portFlapBlock(), "snmp_configuration": snmpBlock(),
			"interconnect_map": attrs.Single("Which module is in which bay. That comes from the group, so declaring it has no effect.", nil, attrs.Blocks{
				"interconnect_map_entries": attrs.List("One bay.", attrs.Map{
					"enclosure_index":                 unusedInt("Number of the frame."),
					"interconnect_uri":                attrs.UnusedString("URI of the module."),
					"permitted_interconnect_type_uri": attrs.UnusedString("URI of the type of module that belongs there."),
					"logical_downlink_uri":            attrs.UnusedString("URI of the module's logical downlink."),
				}, attrs.Blocks{"location": locationBlock()}),
			}),
		},
	}
}

func ignoredSet(description string) schema.SetAttribute {
	a := attrs.SetOf(attrs.String(description + attrs.IgnoredNote))
	a.Validators = append(a.Validators, attrs.Ignored{})
	return a
}

func unusedInt(description string) schema.Int64Attribute {
	a := attrs.IgnoredInt(description)
	a.Computed = false
	return a
}

func validateLogical(config *logicalModel, diags *diag.Diagnostics) {
	declared := map[string]bool{
		"ethernet_settings": len(config.Ethernet.Items) > 0, "port_flap_settings": len(config.PortFlap.Items) > 0, "snmp_configuration": len(config.SNMP.Items) > 0,
	}
	config.Following.Validate(slices.DeleteFunc(slices.Sorted(maps.Keys(declared)), func(name string) bool { return !declared[name] }), diags)
}

// isNamedBy reports whether a name, URI or id stands for the logical interconnect in state.
func (m *logicalModel) isNamedBy(typed string) bool {
	uri, _ := logicalInterconnects.URI(typed)
	return uri == m.URI.ValueString() || slices.ContainsFunc([]types.String{m.Name, m.ID}, func(name types.String) bool {
		return strings.EqualFold(strings.TrimSpace(typed), strings.TrimSpace(name.ValueString()))
	})
}

func compareLogical(config, prior *logicalModel) (replace []string) {
	config.Following.Compare(&prior.Following)
	switch {
	case config.Name.IsNull() || prior.Name.IsNull():
	case mapper.Known(config.Name) && prior.isNamedBy(config.Name.ValueString()):
		config.Name = prior.Name
	default:
		// This lets one go and adopts another.
		return []string{"name"}
	}
	return nil
}

func deriveLogical(_ context.Context, r *lifecycle.Reading[logicalModel]) error {
	r.Live.Consistent = Consistency(r.Doc)
	return nil
}

func logicalImpact(ctx context.Context, change *logicalChange) (impact.Impact, error) {
	if !change.Plan.Due(cmp.Or(change.Prior, &logicalModel{}).Following) {
		return nil, nil
	}
	return UpdateImpact(ctx, inuse.For(change), change.Before)
}

func applyLogical(ctx context.Context, change *logicalChange, write lifecycle.Step) error {
	var prior Following
	if change.Prior != nil {
		prior = change.Prior.Following
	} else if err := adoptByName(ctx, change); err != nil {
		return err
	}
	// The name only finds it, and may be a URI.
	change.Declared.Name = types.StringNull()
	if change.Plan.Due(prior) {
		if err := change.PassGate(ctx); err != nil {
			return err
		}
		if _, err := UpdateFromGroup(ctx, change.Reporter, change.Client, change.URI); err != nil {
			return err
		}
	}
	return WhenIdle(ctx, write)
}

func adoptByName(ctx context.Context, change *logicalChange) error {
	if change.Declared.Name.IsNull() {
		return errors.New("OneView makes a logical interconnect with its logical enclosure. Set name to the one to adopt, or import it")
	}
	doc, err := lifecycle.FindAmong(ctx, change.Client, "name", change.Declared.Name.ValueString(), logicalInterconnects)
	change.URI = doc.String("uri")
	return err
}

func sendSections(ctx context.Context, change *logicalChange) error {
	for _, key := range slices.Sorted(maps.Keys(sectionRoutes)) {
		if before, settings := change.Before.Object(key), change.Doc.Object(key); !settings.Equal(before) {
			err := change.Write(ctx, client.Request{Method: http.MethodPut, URI: change.URI + sectionRoutes[key], Body: settings, ETag: before.String("eTag")})
			if err != nil {
				return err
			}
		}
	}
	return nil
}
