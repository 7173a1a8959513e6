package provider_test

import (
	"context"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/mapper"
	"terraform-provider-oneview/internal/provider"
)

// offer is a resource or a data source.
type offer struct {
	kind, typeName string
	// mappings is nil for one that is written without the mapper.
	mappings []mapper.Mapping
	wire     *tfprotov6.Schema
	blocks   map[string]schema.Block
}

func (o offer) String() string { return o.kind + " " + o.typeName }

var offers = sync.OnceValue(func() (all []offer) {
	ctx := context.Background()
	for _, resourceType := range provider.Resources() {
		factory := resourceType.NewResource
		var metadata resource.MetadataResponse
		var own resource.SchemaResponse
		factory().Metadata(ctx, resource.MetadataRequest{}, &metadata)
		factory().Schema(ctx, resource.SchemaRequest{}, &own)
		all = append(all, offer{"resource", metadata.TypeName, mappingsOf(factory()), acctest.Schemas().ResourceSchemas[metadata.TypeName], own.Schema.Blocks})
	}
	for _, factory := range provider.DataSources() {
		var metadata datasource.MetadataResponse
		factory().Metadata(ctx, datasource.MetadataRequest{}, &metadata)
		all = append(all, offer{"data source", metadata.TypeName, mappingsOf(factory()), acctest.Schemas().DataSourceSchemas[metadata.TypeName], nil})
	}
	return all
})

func mappingsOf[T any](implementation T) []mapper.Mapping {
	if mapped, ok := any(implementation).(interface {
		Mapper() *mapper.Mapper[lifecycle.Model]
	}); ok {
		return mapped.Mapper().Mappings()
	}
	return nil
}

func offerOf(kind, typeName string) offer {
	return offers()[slices.IndexFunc(offers(), func(o offer) bool { return o.kind == kind && o.typeName == typeName })]
}

// attributesOf lists a block's attributes at every depth. Each nested block is
// given as an attribute with only a description.
func attributesOf(block *tfprotov6.SchemaBlock, parent string) map[string]*tfprotov6.SchemaAttribute {
	all := map[string]*tfprotov6.SchemaAttribute{}
	for _, attribute := range block.Attributes {
		if all[below(parent, attribute.Name)] = attribute; attribute.NestedType != nil {
			maps.Copy(all, attributesOf(&tfprotov6.SchemaBlock{Attributes: attribute.NestedType.Attributes}, below(parent, attribute.Name)))
		}
	}
	for _, nested := range block.BlockTypes {
		all[below(parent, nested.TypeName)] = &tfprotov6.SchemaAttribute{Name: nested.TypeName, Description: nested.Block.Description}
		maps.Copy(all, attributesOf(nested.Block, below(parent, nested.TypeName)))
	}
	return all
}

func TestSchemasModelsAndTagsAgree(t *testing.T) {
	t.Parallel()
	if problems := acctest.Diagnostics(acctest.Schemas().Diagnostics); len(problems) > 0 {
		t.Fatalf("the schemas do not bind:\n%s%s", problems.Errors(), problems.Warnings())
	}
	for _, o := range append(slices.Clone(offers()), offer{kind: "provider", wire: acctest.Schemas().Provider}) {
		checkAttributes(t, o)
		checkSingleBlocks(t, o)
	}
	checkEveryFieldIsUsed(t)
}

var secretName = regexp.MustCompile(`password|secret|key_?tab|token|passphrase|private_key|community`)

func checkAttributes(t *testing.T, o offer) {
	if o.wire.Block.Description == "" {
		t.Errorf("%s has no description", o)
	}
	for name, attribute := range attributesOf(o.wire.Block, "") {
		if !strings.HasSuffix(attribute.Description, ".") || len(attribute.Description) < 2 {
			t.Errorf("%s: the description of %s is not a sentence: %q", o, name, attribute.Description)
		}
		isText := attribute.Type != nil && attribute.Type.Is(tftypes.String)
		if isText && secretName.MatchString(attribute.Name) && !attribute.Sensitive && !attribute.WriteOnly {
			t.Errorf("%s: %s is not sensitive", o, name)
		}
	}
}

func checkSingleBlocks(t *testing.T, o offer) {
	for _, m := range o.mappings {
		if o.blocks != nil && m.Block && m.Single != takesOneAtMost(o.blocks, m.Attribute) {
			t.Errorf("%s: the model and the schema differ on whether %s can be repeated", o, m.Attribute)
		}
	}
}

func takesOneAtMost(blocks map[string]schema.Block, path string) bool {
	name, rest, nested := strings.Cut(path, ".")
	var limits []validator.Describer
	switch block := blocks[name].(type) {
	case schema.ListNestedBlock:
		blocks = block.NestedObject.Blocks
		for _, v := range block.Validators {
			limits = append(limits, v)
		}
	case schema.SetNestedBlock:
		blocks = block.NestedObject.Blocks
	}
	if nested {
		return takesOneAtMost(blocks, rest)
	}
	return slices.ContainsFunc(limits, func(v validator.Describer) bool {
		return strings.Contains(v.Description(context.Background()), "at most 1 elements")
	})
}

// checkEveryFieldIsUsed takes an embedded field as used if any model uses it.
func checkEveryFieldIsUsed(t *testing.T) {
	used := map[string]bool{}
	for _, o := range offers() {
		for _, m := range o.mappings {
			for _, field := range reflect.VisibleFields(m.Owner) {
				if name := declaration(m.Owner, field); !field.Anonymous && field.IsExported() {
					used[name] = used[name] || field.Name == m.Field
				}
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(used)) {
		if !used[name] {
			t.Errorf("no schema uses %s", name)
		}
	}
}

func declaration(owner reflect.Type, field reflect.StructField) string {
	if depth := len(field.Index) - 1; depth > 0 {
		owner = owner.FieldByIndex(field.Index[:depth]).Type
	}
	return fmt.Sprintf("%s.%s", owner, field.Name)
}
