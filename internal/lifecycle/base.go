package lifecycle

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-framework-timeouts/resource/timeouts"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/mapper"
)

const (
	defaultTimeout = 20 * time.Minute
	readTimeout    = 10 * time.Minute

	timeoutsDescription = "Time limits. When one runs out Terraform stops waiting, and the appliance carries on."
)

// Model is a struct that embeds [Base].
type Model interface{ common() Base }

// Base has the values that most objects share. A schema picks those it wants.
type Base struct {
	ID       types.String `tfsdk:"id"       ov:"-"` // the name, as in legacy state
	URI      types.String `tfsdk:"uri"      ov:"uri,readonly"`
	Name     types.String `tfsdk:"name"     ov:"name"`
	Type     types.String `tfsdk:"type"     ov:"type,createonly"`
	Category types.String `tfsdk:"category" ov:"category,readonly"`
	Created  types.String `tfsdk:"created"  ov:"created,readonly"`
	Modified types.String `tfsdk:"modified" ov:"modified,readonly,volatile"`
	ETag     types.String `tfsdk:"etag"     ov:"eTag,readonly,volatile"`
	State    types.String `tfsdk:"state"    ov:"state,readonly,volatile"`
	Status   types.String `tfsdk:"status"   ov:"status,readonly,volatile"`

	ScopesURI types.String `tfsdk:"scopes_uri"         ov:"scopesUri,readonly"`
	ScopeURIs types.Set    `tfsdk:"initial_scope_uris" ov:"@scopes.scopeUris"`

	ManagedBlocks      types.Set      `tfsdk:"managed_blocks"      ov:"-"`
	AllowDataLoss      types.Bool     `tfsdk:"allow_data_loss"     ov:"-"`
	DeletionProtection types.Bool     `tfsdk:"deletion_protection" ov:"-"`
	PowerOff           types.String   `tfsdk:"power_off" ov:"-"`
	Timeouts           timeouts.Value `tfsdk:"timeouts"            ov:"-"`
}

func (b Base) common() Base    { return b }
func (b *Base) pointer() *Base { return b }

// baseOf returns the Base in a model, or an empty one for nil.
func baseOf[M Model](model *M) *Base {
	if embedded, ok := any(model).(interface{ pointer() *Base }); ok && model != nil {
		return embedded.pointer()
	}
	return &Base{}
}

// Metadata returns the named attributes of [Base].
func Metadata(names ...string) attrs.Map {
	all := attrs.Map{
		"type":       attrs.String("Version of the object's JSON form. Leave it unset: the appliance knows it. If set, it is sent with the create only."),
		"category":   attrs.ReadOnlyString("OneView's category of the object."),
		"created":    attrs.ReadOnlyString("When the object was created."),
		"modified":   attrs.ReadOnlyString("When the object last changed."),
		"etag":       attrs.ReadOnlyString("Opaque value that changes whenever the object does."),
		"state":      attrs.ReadOnlyString("Stage of the object's life, as OneView reports it."),
		"status":     attrs.ReadOnlyString("Health of the object, such as `OK`, `Warning` or `Critical`."),
		"scopes_uri": attrs.ReadOnlyString("URI at which the appliance lists the object's scopes."),
		"initial_scope_uris": attrs.SetOf(attrs.URI(
			"URIs of the scopes that the object is in. Despite the name it can change later; `[]` takes the object out of all scopes. "+
				"A resource that never sets it does not read it.", "/rest/scopes")),
	}
	picked := attrs.Map{}
	for _, name := range names {
		picked[name] = all[name]
	}
	return picked
}

// identified returns the schema with id and uri.
func (d *Definition[M]) identified() schema.Schema {
	s, id := d.Schema, "Name"
	if d.ID != nil {
		id = "Identifier"
	}
	s.Attributes = attrs.Join(attrs.Map{
		"id":  attrs.ReadOnlyString(id + " of the " + d.Kind.Noun + ". Use `uri` to refer to it."),
		"uri": attrs.ReadOnlyString("URI of the " + d.Kind.Noun + ", which never changes."),
	}, s.Attributes)
	return s
}

func (d *Definition[M]) resourceSchema() schema.Schema {
	own, err := mapper.Bind[M](d.Schema)
	s, hasElements := d.identified(), err == nil && own.HasElements()
	s.Attributes, s.Blocks = attrs.WithTwins(s.Attributes, s.Blocks)
	s.Attributes = attrs.Join(s.Attributes, d.consentSwitches(), attrs.If(hasElements, attrs.Map{
		"managed_blocks": attrs.SetOf(attrs.ReadOnlyString(
			"The blocks that this resource owns: those declared at the last apply, or filled by an import. Only these can be deleted.")),
	}))
	block := timeouts.Block(context.Background(), timeouts.Opts{
		Create: true, CreateDescription: describeLimit("a create", d.timeout()),
		Read: true, ReadDescription: describeLimit("a refresh", readTimeout),
		Update: true, UpdateDescription: describeLimit("an update", d.timeout()),
		Delete: true, DeleteDescription: describeLimit("a destroy", d.timeout()),
	})
	if described, ok := block.(schema.SingleNestedBlock); ok {
		described.MarkdownDescription = timeoutsDescription
		block = described
	}
	s.Blocks = attrs.Join(s.Blocks, attrs.Blocks{"timeouts": block})
	return s
}

func (d *Definition[M]) timeout() time.Duration {
	if d.Timeout == 0 {
		return defaultTimeout
	}
	return d.Timeout
}

func describeLimit(operation string, byDefault time.Duration) string {
	return fmt.Sprintf("How long %s may take, such as `45m` or `2h`. Default: `%s`.", operation, strings.TrimSuffix(byDefault.String(), "0s"))
}
