package lifecycle

import (
	"context"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/mapper"
)

// Manages returns the kind of object behind the type.
func (d *Definition[M]) Manages() client.Kind { return d.Kind }

// nameIn returns the value that names a model's object. It is null if none does.
func (e *engine[M]) nameIn(model *M) types.String {
	if e.NameIn != nil && model != nil {
		return e.NameIn(model)
	}
	_, name := e.mapper.TextAt(model, e.Kind.Key())
	return name
}

// blameName points an error at the argument that names the object, if one does.
func (e *engine[M]) blameName(err error) error {
	if argument, _ := e.mapper.TextAt(nil, e.Kind.Key()); argument != "" && e.NameIn == nil {
		return &ArgumentError{argument, err}
	}
	return err
}

func (e *engine[M]) idOf(doc jsondoc.Object) types.String {
	if e.ID != nil {
		return mapper.StringOrNull(e.ID(doc))
	}
	return mapper.StringOrNull(e.Kind.Name(doc))
}

// matchIDToName makes the id the name as it was typed, unless it is something else.
func (e *engine[M]) matchIDToName(model *M) {
	if name := e.nameIn(model); e.ID == nil && !name.IsNull() {
		baseOf(model).ID = name
	}
}

func (e *engine[M]) plannedName(change *Change[M]) string {
	if address := e.addressIn(change.Plan); address != "" {
		return address
	}
	return strings.TrimSpace(e.nameIn(change.Plan).ValueString())
}

func (e *engine[M]) addressIn(model *M) string {
	if e.Address == nil || model == nil {
		return ""
	}
	return e.Address(model)
}

// twins returns the objects that could be taken for the one that a change creates.
func (e *engine[M]) twins(ctx context.Context, change *Change[M]) ([]jsondoc.Object, error) {
	if e.Twins != nil {
		return e.Twins(ctx, change)
	}
	return e.client.Named(ctx, e.Kind, e.plannedName(change))
}

// duplicate returns the twin that is the same object as the planned one, or nil.
func (e *engine[M]) duplicate(twins []jsondoc.Object, change *Change[M]) jsondoc.Object {
	if e.Twins != nil && len(twins) > 0 {
		return twins[0]
	}
	return e.withName(twins, e.plannedName(change))
}

func (e *engine[M]) withName(docs []jsondoc.Object, name string) jsondoc.Object {
	for _, doc := range docs {
		if e.Kind.Name(doc) == name && doc.String("uri") != "" {
			return doc
		}
	}
	return nil
}
