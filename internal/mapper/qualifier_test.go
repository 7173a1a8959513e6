package mapper

import (
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

type chassis struct {
	Frames  types.Set      `tfsdk:"frames"  ov:"frames"`
	Enabled types.String   `tfsdk:"enabled" ov:"enabled,bool"`
	Modules Blocks[module] `tfsdk:"module"  ov:"modules"`
}

type module struct {
	Frame types.Int64  `tfsdk:"frame" ov:"frame,qualifier,default=1"`
	Bay   types.Int64  `tfsdk:"bay"   ov:"bay,key,nonzero"`
	Model types.String `tfsdk:"model" ov:"model"`
}

func bindChassis(t *testing.T) (m *Mapper[*chassis], decode func(string) *chassis) {
	number, text := schema.Int64Attribute{Optional: true, Computed: true}, schema.StringAttribute{Optional: true, Computed: true}
	m, err := Bind[*chassis](schema.Schema{
		Attributes: map[string]schema.Attribute{"frames": schema.SetAttribute{Optional: true, Computed: true, ElementType: types.Int64Type}, "enabled": text},
		Blocks: map[string]schema.Block{"module": schema.SetNestedBlock{NestedObject: schema.NestedBlockObject{
			Attributes: map[string]schema.Attribute{"frame": number, "bay": number, "model": text},
		}}},
	})
	if err != nil {
		t.Fatal(err)
	}
	return m, func(text string) *chassis {
		decoded, err := m.Decode(document(t, text))
		if err != nil {
			t.Fatal(err)
		}
		return decoded
	}
}

func TestQualifierTellsEqualKeysApart(t *testing.T) {
	m, decode := bindChassis(t)
	const live = `{'modules':[{'frame':1,'bay':3,'model':'a','new':1},{'frame':2,'bay':3,'model':'b','new':2},{'frame':3,'bay':3,'model':'c'}]}`
	prior, declared := decode(live), decode(`{'modules':[{'frame':2,'bay':3},{'bay':3,'model':'x'}]}`)
	paths, _ := m.Paths(declared)
	expectPaths(t, "Paths", paths, "module[2/3] module[1/3]")
	expectPaths(t, "Duplicates", m.Duplicates(decode(`{'modules':[{'frame':2,'bay':3},{'bay':3},{'frame':1,'bay':3}]}`)), "module[1/3]")

	owned, _ := m.Paths(prior)
	doc := document(t, live)
	if _, err := m.Overlay(doc, Merge[*chassis]{Declared: declared, Prior: prior, Ownership: Ownership{Managed: owned}}); err != nil {
		t.Fatal(err)
	}
	expectDocument(t, doc, `{'modules':[{'frame':1,'bay':3,'model':'x','new':1},{'frame':2,'bay':3,'model':'b','new':2}]}`)
}

func TestNumbersAndFlagsKeepTheirJSONType(t *testing.T) {
	m, decode := bindChassis(t)
	for live, want := range map[string]string{
		`{'frames':[2,1],'enabled':true}`:  `{'frames':[2,1],'enabled':true}`,
		`{'frames':[1,3],'enabled':false}`: `{'frames':[1,2],'enabled':true}`,
	} {
		doc := document(t, live)
		if _, err := m.Overlay(doc, Merge[*chassis]{Declared: decode(`{'frames':[2,1,2],'enabled':true}`)}); err != nil {
			t.Fatal(err)
		}
		expectDocument(t, doc, want)
	}
	if _, err := m.Decode(document(t, `{'frames':[1,'2']}`)); err == nil {
		t.Error("a string passed for a number")
	}
}
