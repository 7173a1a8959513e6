package mapper

import "testing"

func TestPlan(t *testing.T) {
	const two = `{'eTag':'1','ports':[{'id':1,'name':'a','speed':1,'mac':'A'},{'id':2,'name':'b','speed':2,'mac':'B'}]}`
	for name, c := range map[string]struct{ prior, config, want, replace string }{
		"nothing differs": {prior: two, config: `{'ports':[{'id':1},{'id':2,'name':'b'}]}`, want: two},
		"a create knows only what is configured": {
			config: `{'name':'x','ports':[{'id':1}]}`,
			want:   `{'name':'x','kind':'?','eTag':'?','tags':'?','ports':[{'id':1,'name':'?','speed':'?','mac':'?'}]}`,
		},
		"a removed element hands nothing to its neighbour": {
			prior: two, config: `{'ports':[{'id':2}]}`, want: `{'eTag':'?','ports':[{'id':2,'name':'b','speed':2,'mac':'B'}]}`,
		},
		"values follow reordered elements": {
			prior: two, config: `{'ports':[{'id':2},{'id':1}]}`,
			want: `{'eTag':'?','ports':[{'id':2,'name':'b','speed':2,'mac':'B'},{'id':1,'name':'a','speed':1,'mac':'A'}]}`,
		},
		"the first key that is set decides": {
			prior: two, config: `{'ports':[{'id':1,'name':'b'}]}`, want: `{'eTag':'?','ports':[{'id':1,'name':'b','speed':1,'mac':'A'}]}`,
		},
		"another key is another element": {
			prior: two, config: `{'ports':[{'id':3,'name':'a'}]}`, want: `{'eTag':'?','ports':[{'id':3,'name':'a','speed':'?','mac':'?'}]}`,
		},
		"an element with no key goes to the one most like it": {
			prior: two, config: `{'ports':[{'speed':1}]}`, want: `{'eTag':'?','ports':[{'name':'a','speed':1,'mac':'A'}]}`,
		},
		"a placeholder stays empty":       {prior: two, config: `{'ports':[{}]}`, want: `{'eTag':'?','ports':[{}]}`},
		"a fixed value replaces":          {prior: `{'kind':'a'}`, config: `{'kind':'b'}`, want: `{'kind':'b','eTag':'?'}`, replace: "kind"},
		"a gap in a reply never replaces": {prior: `{}`, config: `{'kind':'b'}`, want: `{'kind':'b','eTag':'?'}`},
		"a removed order is off": {
			prior: `{'storage':{'disks':[{'slot':'a','wipe':true}]}}`, config: `{'storage':{'disks':[{'slot':'a'}]}}`,
			want: `{'eTag':'?','storage':{'disks':[{'slot':'a','wipe':false}]}}`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			planned := boxes.Plan(model(t, c.config), model(t, c.prior), false)
			expectModel(t, planned.Model, c.want)
			expectPaths(t, "Replace", planned.Replace, c.replace)
			if planned.Changed != (c.want != c.prior) {
				t.Errorf("Changed is %t", planned.Changed)
			}
		})
	}
}

func TestDeclaredKeepsWhatIgnoreChangesKeeps(t *testing.T) {
	plan := model(t, `{'name':'x','kind':'k','ports':[{'id':1,'speed':1,'mac':'A'},{'name':'b','mac':'B'}]}`)
	config := model(t, `{'name':'y','ports':[{'id':1,'speed':5}]}`)
	expectModel(t, boxes.Declared(plan, config), `{'name':'x','ports':[{'id':1,'speed':1},{'name':'b'}]}`)
}

func TestPaths(t *testing.T) {
	config := model(t, `{'ports':[{'id':1},{'name':'1'},{'speed':1},{},{'id':1}],'storage':{'disks':[{'slot':'a'}]}}`)
	expectPaths(t, "Paths", pathsOf(config), `port[1] port["1"] port[#3] port[] port[1] storage storage.disk[a]`)
	expectPaths(t, "Duplicates", boxes.Duplicates(config), "port[1]")
	config.Ports = Blocks[port]{Unknown: true}
	if _, known := boxes.Paths(config); known {
		t.Error("the paths of an unknown block are known")
	}
}
