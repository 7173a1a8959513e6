package mapper

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/jsondoc"
)

// box is a small model with a section, two kinds of element and a selected entry.
type box struct {
	Name    types.String   `tfsdk:"name"    ov:"name"`
	Kind    types.String   `tfsdk:"kind"    ov:"kind,fixed"`
	ETag    types.String   `tfsdk:"etag"    ov:"eTag,volatile"`
	Tags    types.List     `tfsdk:"tags"    ov:"tags"`
	Ports   Blocks[port]   `tfsdk:"port"    ov:"ports"`
	Storage Block[storage] `tfsdk:"storage" ov:"storage"`
	Login   Block[login]   `tfsdk:"login"   ov:"settings[type=Login].args"`
}

type port struct {
	ID    types.Int64  `tfsdk:"id"    ov:"id,key,nonzero"`
	Name  types.String `tfsdk:"name"  ov:"name,key"`
	Speed types.Int64  `tfsdk:"speed" ov:"speed"`
	MAC   types.String `tfsdk:"mac"   ov:"mac,assigned"`
}

type storage struct {
	Cached types.Bool   `tfsdk:"cached" ov:"cached"`
	Disks  Blocks[disk] `tfsdk:"disk"   ov:"disks"`
}

type disk struct {
	Slot types.String `tfsdk:"slot" ov:"slot,key"`
	Wipe types.Bool   `tfsdk:"wipe" ov:"wipe"`
}

type login struct {
	User     types.String `tfsdk:"user"     ov:"user"`
	Password types.String `tfsdk:"password" ov:"password"`
}

var boxes = func() *Mapper[*box] {
	type (
		attributes = map[string]schema.Attribute
		blocks     = map[string]schema.Block
	)
	text := schema.StringAttribute{Optional: true, Computed: true}
	block := func(a attributes, b blocks) schema.Block {
		return schema.ListNestedBlock{NestedObject: schema.NestedBlockObject{Attributes: a, Blocks: b}}
	}
	m, err := Bind[*box](schema.Schema{
		Attributes: attributes{
			"name": text, "kind": text, "etag": schema.StringAttribute{Computed: true},
			"tags": schema.ListAttribute{Optional: true, Computed: true, ElementType: types.StringType},
		},
		Blocks: blocks{
			"port": block(attributes{
				"id": schema.Int64Attribute{Optional: true}, "name": text, "speed": schema.Int64Attribute{Optional: true, Computed: true}, "mac": text,
			}, nil),
			"storage": block(attributes{"cached": schema.BoolAttribute{Optional: true, Computed: true}}, blocks{
				"disk": block(attributes{"slot": text, "wipe": schema.BoolAttribute{Optional: true, Computed: true, Validators: []validator.Bool{Trigger{}}}}, nil),
			}),
			"login": block(attributes{"user": text, "password": schema.StringAttribute{Optional: true, Sensitive: true}}, nil),
		},
	})
	if err != nil {
		panic(err)
	}
	return m
}()

// document parses JSON that is written with single quotes.
func document(t *testing.T, text string) jsondoc.Object {
	t.Helper()
	doc, err := jsondoc.ParseObject([]byte(strings.ReplaceAll(text, "'", `"`)))
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return doc
}

// model is a configuration or state, written as its document. "" is none.
func model(t *testing.T, text string) *box {
	t.Helper()
	if text == "" {
		return nil
	}
	doc := document(t, text)
	b, err := boxes.Decode(doc)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	if doc["tags"] == nil {
		b.Tags = types.List{}
	}
	return b
}

// written is the reverse of model, with "?" for what is unknown.
func (o *object) written(it item) jsondoc.Object {
	doc := jsondoc.Object{}
	for _, f := range o.leaves {
		switch value := it.get(f); {
		case value.IsUnknown():
			f.path.Set(doc, "?")
		case !value.IsNull() && (f.name != "tags" || f.isSet(value)):
			f.path.Set(doc, f.toJSON(value))
		}
	}
	for _, f := range o.blocks {
		var elements jsondoc.Array
		for _, child := range it.items(f) {
			elements = append(elements, f.element.written(child))
		}
		if f.single && len(elements) > 0 {
			f.path.Set(doc, elements[0])
		} else if len(elements) > 0 {
			f.path.Set(doc, elements)
		}
	}
	return doc
}

func expectDocument(t *testing.T, got jsondoc.Object, want string) {
	t.Helper()
	if !got.Equal(document(t, want)) {
		text, _ := json.Marshal(got)
		t.Errorf("got  %s\nwant %s", text, want)
	}
}

func expectModel(t *testing.T, got *box, want string) {
	t.Helper()
	expectDocument(t, boxes.root.written(itemOf(got)), want)
}

func expectPaths(t *testing.T, what string, got []string, want string) {
	t.Helper()
	if !slices.Equal(got, strings.Fields(want)) {
		t.Errorf("%s is %q, want %q", what, got, want)
	}
}

func pathsOf(b *box) []string {
	paths, _ := boxes.Paths(b)
	return paths
}
