package mapper

import (
	"errors"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

const fullBox = `{'name':'n','tags':['y','x'],'ports':[{'name':'a'},{'id':2},{'name':'c'}],
	'storage':{'disks':[{'slot':'s'},{'slot':'t'}]}}`

func upper(text string) (string, error) { return strings.ToUpper(text), nil }

func TestTexts(t *testing.T) {
	for path, want := range map[string]string{
		"name":              "n",
		"kind":              "",
		"tags":              "y x",
		"port.name":         "a c",
		"storage.disk.slot": "s t",
		"login.user":        "",
		"port":              "",
		"port.nothing":      "",
	} {
		expectPaths(t, path, boxes.Texts(model(t, fullBox), path), want)
	}
	expectPaths(t, "the name of no model", boxes.Texts(nil, "name"), "")
}

func TestRewrite(t *testing.T) {
	for path, change := range map[string][]string{
		"name":              {"'n'", "'N'"},
		"tags":              {"'y','x'", "'Y','X'"},
		"port.name":         {"'a'", "'A'", "'c'", "'C'"},
		"storage.disk.slot": {"'s'", "'S'", "'t'", "'T'"},
		"kind":              nil,
		"port.id":           nil,
		"nothing":           nil,
	} {
		t.Run(path, func(t *testing.T) {
			b := model(t, fullBox)
			if err := boxes.Rewrite(b, path, upper); err != nil {
				t.Fatal(err)
			}
			expectModel(t, b, strings.NewReplacer(change...).Replace(fullBox))
		})
	}
}

func TestRewriteLeavesWhatIsUnknown(t *testing.T) {
	tags := types.ListValueMust(types.StringType, []attr.Value{types.StringValue("x"), types.StringUnknown()})
	b := &box{Name: types.StringUnknown(), Tags: tags}
	if err := errors.Join(boxes.Rewrite(b, "name", upper), boxes.Rewrite(b, "tags", upper)); err != nil {
		t.Fatal(err)
	}
	if !b.Name.IsUnknown() || !b.Tags.Equal(tags) {
		t.Errorf("the name is %s and the tags are %s", b.Name, b.Tags)
	}
	expectPaths(t, "the known name", boxes.Texts(b, "name"), "")
	expectPaths(t, "the known tags", boxes.Texts(b, "tags"), "x")
}

func TestRewriteStopsAtTheFirstError(t *testing.T) {
	refused := errors.New("refused")
	var asked []string
	err := boxes.Rewrite(model(t, fullBox), "port.name", func(text string) (string, error) {
		asked = append(asked, text)
		return text, refused
	})
	if !errors.Is(err, refused) {
		t.Errorf("the error is %v", err)
	}
	expectPaths(t, "what was asked", asked, "a")
}

func TestRestore(t *testing.T) {
	const now, before = `{'name':'new','ports':[{'id':1}]}`, `{'name':'old','ports':[{'id':2},{'id':3}]}`
	for _, c := range []struct{ name, from, want string }{
		{"name", before, `{'name':'old','ports':[{'id':1}]}`},
		{"port", before, `{'name':'new','ports':[{'id':2},{'id':3}]}`},
		{"name", "", `{'ports':[{'id':1}]}`},
		{"port", "", `{'name':'new'}`},
		{"nothing", before, now},
	} {
		b := model(t, now)
		boxes.Restore(b, model(t, c.from), c.name)
		expectModel(t, b, c.want)
	}
}

func TestRemoveElement(t *testing.T) {
	const three = `{'ports':[{'id':1},{'id':2},{'id':3}]}`
	for index, want := range []string{
		`{'ports':[{'id':2},{'id':3}]}`,
		`{'ports':[{'id':1},{'id':3}]}`,
		`{'ports':[{'id':1},{'id':2}]}`,
	} {
		b := model(t, three)
		sharesItems := *b
		boxes.RemoveElement(b, "port", index)
		expectModel(t, b, want)
		expectModel(t, &sharesItems, three)
	}
}

func TestSecretsAreClearedAtAnyDepth(t *testing.T) {
	const with = `{'name':'n','settings':[{'type':'Login','args':{'user':'u','password':'p'}}]}`
	const without = `{'name':'n','settings':[{'type':'Login','args':{'user':'u'}}]}`
	original := model(t, with)
	copied := boxes.Copy(original)
	boxes.RemoveSecrets(copied)
	expectModel(t, copied, without)
	expectModel(t, original, with)
}
