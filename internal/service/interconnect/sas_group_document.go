package interconnect

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/mapper"
)

const (
	typeKey    = "permittedInterconnectTypeUri"
	indexesKey = "enclosureIndexes"
)

var (
	sasTypes      = client.Kind{Noun: "SAS interconnect type", Collection: "/rest/sas-interconnect-types"}
	bayLocation   = jsondoc.NewPath("logicalLocation.locationEntries[type=Bay].relativeValue")
	frameLocation = jsondoc.NewPath("logicalLocation.locationEntries[type=Enclosure].relativeValue")
)

func deriveSASGroup(ctx context.Context, reading *lifecycle.Reading[sasGroupModel]) (err error) {
	live := reading.Live
	if live.EnclosureIndexes, err = readIndexes(reading.Doc); err != nil {
		return err
	}
	if isResource := !reading.Known.URI.IsNull(); isResource {
		// A bay that is to stay empty may have an entry with no type, which no block can declare.
		live.Entries.Items = slices.DeleteFunc(live.Entries.Items, func(entry mapEntry) bool {
			return entry.TypeURI.ValueString() == "" && reading.Known.entryFor(entry.Bay).Bay.IsNull()
		})
	}
	for i, entry := range live.Entries.Items {
		name, err := typeName(ctx, reading.Client, entry.TypeURI.ValueString(), reading.Known.entryFor(entry.Bay).TypeName.ValueString())
		if err != nil {
			return err
		}
		live.Entries.Items[i].TypeName = mapper.StringOrNull(name)
	}
	return nil
}

// entryFor returns the entry of a bay, which is all null if there is none.
func (m *sasGroupModel) entryFor(bay types.Int64) mapEntry {
	for _, entry := range m.Entries.Items {
		if entry.Bay.Equal(bay) {
			return entry
		}
	}
	return mapEntry{}
}

// typeName returns what was typed, if that stands for the type at uri, and else its name.
func typeName(ctx context.Context, c *client.Client, uri, typed string) (string, error) {
	if uri == "" {
		return "", nil
	}
	if typedURI, ok := sasTypes.URI(typed); ok && typedURI == uri {
		return typed, nil
	}
	doc, err := c.GetShared(ctx, uri)
	if err != nil && !errors.Is(err, client.ErrNotFound) {
		return "", fmt.Errorf("reading its %s: %w", sasTypes.Noun, err)
	}
	name, err := jsondoc.NewPath("name").Text(doc, uri)
	if name != "" && strings.EqualFold(name, strings.TrimSpace(typed)) {
		return typed, nil
	}
	return cmp.Or(name, uri), err
}

func readIndexes(doc jsondoc.Object) (types.Set, error) {
	array, ok := doc[indexesKey].(jsondoc.Array)
	if !ok && doc[indexesKey] != nil {
		return types.Set{}, &jsondoc.TypeError{Path: indexesKey, Want: "an array", Got: doc[indexesKey]}
	}
	var indexes []attr.Value
	for i, element := range array {
		number, _ := element.(json.Number)
		n, err := number.Int64()
		if err != nil {
			return types.Set{}, &jsondoc.TypeError{Path: fmt.Sprintf("%s[%d]", indexesKey, i), Want: "a whole number", Got: element}
		}
		if index := types.Int64Value(n); !slices.ContainsFunc(indexes, index.Equal) {
			indexes = append(indexes, index)
		}
	}
	return types.SetValueMust(types.Int64Type, indexes), nil
}

func completeSASGroup(ctx context.Context, change *lifecycle.Change[sasGroupModel]) error {
	doc := change.Doc
	if change.Creating() {
		doc["enclosureType"], doc[indexesKey] = cmp.Or(doc.String("enclosureType"), synergyFrame), jsondoc.Array{jsondoc.Int(1)}
	}
	indexes, err := readIndexes(doc)
	if err != nil {
		return err
	}
	if declared := change.Declared.EnclosureIndexes; mapper.Known(declared) && !declared.Equal(indexes) {
		indexes, doc[indexesKey] = declared, indexesToJSON(declared)
	}
	for _, entry := range entriesOf(doc) {
		if !slices.ContainsFunc(entriesOf(change.Base), entry.Equal) {
			placeEntry(entry, indexesToJSON(indexes))
		}
		if err := resolveType(ctx, change, entry); err != nil {
			return err
		}
	}
	return nil
}

func entriesOf(group jsondoc.Object) []jsondoc.Object {
	return group.Object("interconnectMapTemplate").Objects("interconnectMapEntryTemplates")
}

func indexesToJSON(set types.Set) (array jsondoc.Array) {
	var indexes []int64
	for _, element := range set.Elements() {
		if index, ok := element.(types.Int64); ok {
			indexes = append(indexes, index.ValueInt64())
		}
	}
	for _, index := range slices.Sorted(slices.Values(indexes)) {
		array = append(array, jsondoc.Int(index))
	}
	return array
}

// placeEntry names an entry's frame, which the appliance wants twice.
func placeEntry(entry jsondoc.Object, indexes jsondoc.Array) {
	if entry["enclosureIndex"] == nil && len(indexes) > 0 {
		entry["enclosureIndex"] = indexes[0]
	}
	if index := entry["enclosureIndex"]; index != nil {
		frameLocation.Set(entry, index)
	}
}

// resolveType looks a name up only in the apply, like every other name.
func resolveType(ctx context.Context, change *lifecycle.Change[sasGroupModel], entry jsondoc.Object) error {
	bay, _ := bayLocation.Get(entry, "") // the mapper has checked its type
	number, _ := bay.(json.Number)
	n, _ := number.Int64()
	typed := change.Declared.entryFor(types.Int64Value(n)).TypeName.ValueString()
	if typed == "" || change.Planning() {
		return nil
	}
	found, err := change.Client.Find(ctx, sasTypes, typed)
	if err != nil {
		// Not wrapped: that the type is not found says nothing of the group.
		return &lifecycle.ArgumentError{Argument: entryBlock, Err: fmt.Errorf("interconnect_type_name = %q: %s", typed, err.Error())}
	}
	entry[typeKey] = found.String("uri")
	return nil
}
