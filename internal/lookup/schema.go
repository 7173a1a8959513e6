package lookup

import (
	"maps"
	"slices"
	"strings"

	datasource "github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"

	"terraform-provider-oneview/internal/attrs"
)

// Differences lists where a data source departs from its resource's schema,
// mostly because the legacy provider's did. Paths are dotted.
type Differences struct {
	Description string
	// Drop has the attributes and blocks that only a resource has.
	Drop []string
	// Attributes and Blocks are added, or replace those at their paths.
	Attributes attrs.Map
	Blocks     attrs.Blocks
	// Arguments are top-level attributes that may be set beside the name.
	Arguments []string
	// Ignored are top-level results that the legacy data source let users set.
	Ignored []string
}

func (d Differences) applyTo(s schema.Schema) schema.Schema {
	edited := d.edit(schema.NestedBlockObject{Attributes: s.Attributes, Blocks: s.Blocks}, "")
	s.Attributes, s.Blocks = edited.Attributes, edited.Blocks
	return s
}

func (d Differences) edit(object schema.NestedBlockObject, prefix string) schema.NestedBlockObject {
	edited := schema.NestedBlockObject{
		Attributes: editMembers(object.Attributes, d.Attributes, d.Drop, prefix),
		Blocks:     editMembers(object.Blocks, d.Blocks, d.Drop, prefix),
	}
	for name, block := range edited.Blocks {
		switch block := block.(type) {
		case schema.ListNestedBlock:
			block.NestedObject = d.edit(block.NestedObject, prefix+name+".")
			edited.Blocks[name] = block
		case schema.SetNestedBlock:
			block.NestedObject = d.edit(block.NestedObject, prefix+name+".")
			edited.Blocks[name] = block
		}
	}
	return edited
}

func editMembers[T any](members, added map[string]T, dropped []string, prefix string) map[string]T {
	edited := attrs.Join(members)
	maps.DeleteFunc(edited, func(name string, _ T) bool { return slices.Contains(dropped, prefix+name) })
	for where, member := range added {
		if name, ok := strings.CutPrefix(where, prefix); ok && !strings.Contains(name, ".") {
			edited[name] = member
		}
	}
	return edited
}

// derive makes every attribute a result. Blocks become attributes too, since
// Terraform lets a provider fill only the blocks that are declared.
func (d Differences) derive(s schema.Schema) datasource.Schema {
	derived := results(schema.NestedBlockObject{Attributes: s.Attributes, Blocks: s.Blocks}).Attributes
	for _, name := range d.Arguments {
		derived[name] = settable(derived[name], s.Attributes[name].GetMarkdownDescription(), false)
		if a := d.Attributes[name]; a != nil && a.IsRequired() {
			derived[name] = datasource.StringAttribute{Required: true, MarkdownDescription: a.GetMarkdownDescription()}
		}
	}
	for _, name := range d.Ignored {
		derived[name] = settable(derived[name], derived[name].GetMarkdownDescription()+attrs.IgnoredNote, true)
	}
	return datasource.Schema{MarkdownDescription: d.Description, Attributes: derived}
}

func namingArgument(noun string) datasource.Attribute {
	return datasource.StringAttribute{Required: true, MarkdownDescription: "Name or URI of the " + noun + ". " +
		"An exact name wins; otherwise letter case and outer spaces are ignored."}
}

func results(object schema.NestedBlockObject) datasource.NestedAttributeObject {
	derived := map[string]datasource.Attribute{}
	for name, attribute := range object.Attributes {
		derived[name] = result(attribute)
	}
	for name, block := range object.Blocks {
		description := meaningOf(block.GetMarkdownDescription())
		switch block := block.(type) {
		case schema.ListNestedBlock:
			derived[name] = datasource.ListNestedAttribute{
				Computed: true, MarkdownDescription: description, NestedObject: results(block.NestedObject),
			}
		case schema.SetNestedBlock:
			derived[name] = datasource.SetNestedAttribute{
				Computed: true, MarkdownDescription: description, NestedObject: results(block.NestedObject),
			}
		}
	}
	return datasource.NestedAttributeObject{Attributes: derived}
}

func result(attribute schema.Attribute) datasource.Attribute {
	description := meaningOf(attribute.GetMarkdownDescription())
	switch attribute := attribute.(type) {
	case schema.Int64Attribute:
		return datasource.Int64Attribute{Computed: true, MarkdownDescription: description}
	case schema.NumberAttribute:
		return datasource.NumberAttribute{Computed: true, MarkdownDescription: description}
	case schema.BoolAttribute:
		return datasource.BoolAttribute{Computed: true, MarkdownDescription: description}
	case schema.ListAttribute:
		return datasource.ListAttribute{Computed: true, MarkdownDescription: description, ElementType: attribute.ElementType}
	case schema.SetAttribute:
		return datasource.SetAttribute{Computed: true, MarkdownDescription: description, ElementType: attribute.ElementType}
	case schema.ListNestedAttribute:
		return datasource.ListNestedAttribute{
			Computed: true, MarkdownDescription: description,
			NestedObject: results(schema.NestedBlockObject{Attributes: attribute.NestedObject.Attributes}),
		}
	case schema.SetNestedAttribute:
		return datasource.SetNestedAttribute{
			Computed: true, MarkdownDescription: description,
			NestedObject: results(schema.NestedBlockObject{Attributes: attribute.NestedObject.Attributes}),
		}
	case schema.MapAttribute:
		return datasource.MapAttribute{Computed: true, MarkdownDescription: description, ElementType: attribute.ElementType}
	}
	if attribute.IsSensitive() {
		description += " Always null: no data source returns a secret."
	}
	return datasource.StringAttribute{Computed: true, MarkdownDescription: description, Sensitive: attribute.IsSensitive()}
}

// meaningOf keeps a description's first sentence, which says what the value is.
// The rest is about setting it.
func meaningOf(description string) string {
	first, _, _ := strings.Cut(description, ". ")
	return strings.TrimSuffix(first, ".") + "."
}

// settable makes a result optional, with a warning if it is ignored.
func settable(attribute datasource.Attribute, description string, ignored bool) datasource.Attribute {
	switch a := attribute.(type) {
	case datasource.Int64Attribute:
		a.Optional, a.MarkdownDescription, a.Validators = true, description, only[validator.Int64](ignored, attrs.Ignored{})
		return a
	case datasource.BoolAttribute:
		a.Optional, a.MarkdownDescription, a.Validators = true, description, only[validator.Bool](ignored, attrs.Ignored{})
		return a
	case datasource.ListAttribute:
		a.Optional, a.MarkdownDescription, a.Validators = true, description, only[validator.List](ignored, attrs.Ignored{})
		return a
	case datasource.SetAttribute:
		a.Optional, a.MarkdownDescription, a.Validators = true, description, only[validator.Set](ignored, attrs.Ignored{})
		return a
	}
	return datasource.StringAttribute{
		Optional: true, Computed: true, Sensitive: attribute.IsSensitive(), MarkdownDescription: description,
		Validators: only[validator.String](ignored, attrs.Ignored{}),
	}
}

func only[V any](wanted bool, v V) []V {
	if wanted {
		return []V{v}
	}
	return nil
}
