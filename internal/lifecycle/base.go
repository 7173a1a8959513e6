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
	// ReadTimeout is the default for a refresh, and the limit of a data source.
	ReadTimeout = 10 * time.Minute

	soleDescription     = "\n\nThe appliance has only one, so declare it once. A create adopts it, and a destroy lets it go and leaves it as it is."
	timeoutsDescription = "Time limits. When one runs out Terraform stops waiting, and the appliance carries on."
)

// Model is a pointer to a struct that embeds [Base].
type Model interface{ base() *Base }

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
	StopGroup          types.String   `tfsdk:"stop_group"          ov:"-"`
	ReadyAddress       types.String   `tfsdk:"ready_address"       ov:"-"`
	Timeouts           timeouts.Value `tfsdk:"timeouts"            ov:"-"`
}

func (b *Base) base() *Base { return b }

// baseOf returns an empty Base for nil.
func baseOf(model Model) *Base {
	if model == nil {
		return &Base{}
	}
	return model.base()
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

// Identified returns the schema with id and uri.
func (t *Type) Identified() schema.Schema {
	s, id := t.Schema, "Name"
	if t.Identity.ID != nil {
		id = "Identifier"
	}
	s.Attributes = attrs.Join(attrs.Map{
		"id":  attrs.ReadOnlyString(id + " of the " + t.Kind.Noun + ". Use `uri` to refer to it."),
		"uri": attrs.ReadOnlyString("URI of the " + t.Kind.Noun + ", which never changes."),
	}, s.Attributes)
	return s
}

func (t *Type) resourceSchema() schema.Schema {
	own, err := mapper.BindType[Model](t.model, t.Schema)
	s, hasElements := t.Identified(), err == nil && own.HasElements()
	if t.Kind.Sole {
		s.MarkdownDescription += soleDescription
	}
	s.Attributes, s.Blocks = attrs.WithWriteOnly(s.Attributes, s.Blocks)
	s.Attributes = attrs.Join(s.Attributes, t.consentSwitches(), attrs.If(hasElements, attrs.Map{
		"managed_blocks": attrs.SetOf(attrs.ReadOnlyString(
			"The blocks that this resource owns: those declared at the last apply, or filled by an import. Only these can be deleted.")),
	}))
	block := timeouts.Block(context.Background(), timeouts.Opts{
		Create: true, CreateDescription: describeLimit("a create", t.timeout()),
		Read: true, ReadDescription: describeLimit("a refresh", ReadTimeout),
		Update: true, UpdateDescription: describeLimit("an update", t.timeout()),
		Delete: true, DeleteDescription: describeLimit("a destroy", t.timeout()),
	})
	if described, ok := block.(schema.SingleNestedBlock); ok {
		described.MarkdownDescription = timeoutsDescription
		block = described
	}
	s.Blocks = attrs.Join(s.Blocks, attrs.Blocks{"timeouts": block})
	return s
}

func (t *Type) timeout() time.Duration {
	if t.Timeout == 0 {
		return defaultTimeout
	}
	return t.Timeout
}

func describeLimit(operation string, byDefault time.Duration) string {
	return fmt.Sprintf("How long %s may take, such as `45m` or `2h`. Default: `%s`.", operation, strings.TrimSuffix(byDefault.String(), "0s"))
}

func (t *Type) consentSwitches() attrs.Map {
	return attrs.If(t.Harm.HoldsData, attrs.Map{
		"allow_data_loss": attrs.Switch("Consents to a change, replacement or destroy that loses data. Without it, such a plan fails and lists what would be lost. " +
			"A destroy reads it from state, or takes the provider's `ov_allow_destroy`. Set it for one apply, then remove it."),
		"deletion_protection": attrs.Switch("Refuses, in the plan, to destroy or replace this resource, whatever the consent. " +
			"It is read from state, so it also holds once the resource has left the configuration. To lift it, apply `false` first."),
	})
}
