package provider_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/mapper"
)

// oracle works out what a damaged reply must do to a state. It knows only the
// JSON path of each attribute, and shares no code with the mapper.
type oracle struct {
	mappings []mapper.Mapping
	// settable has the attributes that a configuration may set, and is nil for a data source.
	settable map[string]bool
	// doc is the whole reply, with its linked documents. State was read from it.
	doc, state jsondoc.Object
}

// node is a place in the reply. Via is the index-free path that leads to it.
type node struct {
	path, via string
	value     jsondoc.Value
	// tags are the nodes by which entries on the way were selected.
	tags []string
}

var selector = regexp.MustCompile(`^(\w+)\[(\w+)=(\w+)\]$`)

func (n node) follow(m mapper.Mapping) node {
	if m.JSON == "" {
		return n
	}
	for key := range strings.SplitSeq(strings.TrimPrefix(m.JSON, n.via+"."), ".") {
		members := membersOf(n.value)
		tag := selector.FindStringSubmatch(key)
		if tag == nil {
			n.path, n.value = below(n.path, key), members[key]
			continue
		}
		entries := members.Objects(tag[1])
		i := slices.IndexFunc(entries, func(entry jsondoc.Object) bool { return entry.String(tag[2]) == tag[3] })
		n.path, n.value = fmt.Sprintf("%s[%d]", below(n.path, tag[1]), i), nil
		if n.tags = append(slices.Clone(n.tags), below(n.path, tag[2])); i >= 0 {
			n.value = entries[i]
		}
	}
	n.via = m.JSON
	return n
}

func (n node) elements() (elements []node) {
	values, _ := n.value.(jsondoc.Array)
	for i, value := range values {
		elements = append(elements, node{fmt.Sprintf("%s[%d]", n.path, i), n.via, value, n.tags})
	}
	return elements
}

// members returns the mappings directly inside a block, by their short names.
func (o oracle) members(block string) map[string]mapper.Mapping {
	members := map[string]mapper.Mapping{}
	for _, m := range o.mappings {
		if name := m.Attribute[strings.LastIndex(m.Attribute, ".")+1:]; below(block, name) == m.Attribute && !m.Local {
			members[name] = m
		}
	}
	return members
}

// mapped lists the nodes that attributes are read from, whether or not state holds them.
func (o oracle) mapped(block string, parent node) (paths []string) {
	for _, m := range o.members(block) {
		n := parent.follow(m)
		paths = append(append(paths, n.path), n.tags...)
		if m.Single {
			paths = append(paths, o.mapped(m.Attribute, n)...)
		}
		for _, element := range n.elements() {
			paths = append(append(paths, element.path), o.mapped(m.Attribute, element)...)
		}
	}
	return paths
}

var (
	index      = regexp.MustCompile(`\[[^\]]*\]`)
	statusNode = regexp.MustCompile(`(State|States|Status|Errors|Warnings|\bstate|\bstatus|\bprimaryPort|\bprimaryPortLocation)\b`)
)

func withoutIndexes(path string) string { return index.ReplaceAllString(path, "") }

// writes reports whether the test holds for the JSON path of something that is sent and read back.
func (o oracle) writes(test func(path string) bool) bool {
	return slices.ContainsFunc(o.mappings, func(m mapper.Mapping) bool { return m.Writable && m.JSON != "" && test(withoutIndexes(m.JSON)) })
}

// isGap reports whether a node is a list or section with settings in it, whose absence must never be believed.
func (o oracle) isGap(path string, value jsondoc.Value) bool {
	if o.settable == nil || strings.HasSuffix(path, "]") || statusNode.MatchString(path) {
		return false
	}
	shape := withoutIndexes(path)
	readOnly := slices.ContainsFunc(o.mappings, func(m mapper.Mapping) bool {
		return !m.Writable && m.JSON != "" && isWithin(shape, withoutIndexes(m.JSON))
	})
	if readOnly && !o.writes(func(written string) bool { return isWithin(written, shape) }) {
		return false
	}
	holds := false
	visitNodes(value, "", func(inner string, setting jsondoc.Value) {
		_, isList := setting.(jsondoc.Array)
		switch {
		case statusNode.MatchString(inner):
		case strings.HasSuffix(inner, "]"):
			holds = true
		case setting == nil, setting == "", isList, membersOf(setting) != nil:
		case setting != false || !strings.Contains(inner, "manage"):
			holds = true
		}
	})
	return holds
}

// findsGap reports whether the lost node is a gap that concerns what a configuration can set.
func (o oracle) findsGap(lost string) (found bool) {
	visitNodes(o.doc, "", func(path string, value jsondoc.Value) {
		if path == lost && o.isGap(path, value) {
			shape := withoutIndexes(path)
			found = o.writes(func(written string) bool { return isWithin(written, shape) || isWithin(shape, written) })
		}
	})
	return found
}

// verdict is what follows when the node at lost, and all below it, is missing.
type verdict struct {
	oracle
	lost string
	// gap is true if state must keep all that lies in the lost node.
	gap bool
	// want has only the attributes that come from the reply.
	want jsondoc.Object
	// sections are the declared sections that are missing, vanished the blocks
	// of state that lie in a gap, and elements the lists that lack an element of state.
	sections, vanished, elements []string
	// keyless are the lists in which an element lost its key, and reads as another.
	keyless []string
}

func (o oracle) judge(lost string) *verdict {
	v := &verdict{oracle: o, lost: lost, gap: o.findsGap(lost)}
	root := node{value: o.doc}
	v.want = v.object("", o.state, root)
	return v
}

func (v *verdict) lacks(n node) bool {
	return n.value != nil && v.lost != "" && (isWithin(n.path, v.lost) || slices.Contains(n.tags, v.lost))
}

func (v *verdict) object(block string, state jsondoc.Object, parent node) jsondoc.Object {
	want := jsondoc.Object{}
	for name, m := range v.members(block) {
		switch n := parent.follow(m); {
		case v.gap && v.lacks(n) && m.JSON != "":
			want[name] = v.oracle.project(m.Attribute, state[name], nil)
			if m.Block && m.Writable && len(state.Objects(name)) > 0 {
				v.vanished = append(v.vanished, m.Attribute)
			}
		case n.path == v.lost && v.settable != nil && isRuledOut(m, state):
			want[name] = state[name]
		case !m.Block:
			want[name] = v.leaf(block, m, state[name], n)
		case v.lacks(n) && v.keeps(m):
			want[name] = v.oracle.project(m.Attribute, state[name], nil)
		case m.Single:
			want[name] = v.single(m, state.Objects(name), n)
		default:
			want[name] = v.list(m, state.Objects(name), n)
		}
	}
	return want
}

var unlessOption = regexp.MustCompile(`unless=([^,]+)`)

// isRuledOut reports whether the value of a sibling keeps an attribute from being read.
func isRuledOut(m mapper.Mapping, state jsondoc.Object) bool {
	field, _ := m.Owner.FieldByName(m.Field)
	option := unlessOption.FindStringSubmatch(field.Tag.Get("ov"))
	return option != nil && slices.ContainsFunc(strings.Split(option[1], "|"), func(condition string) bool {
		sibling, value, _ := strings.Cut(condition, ":")
		return acctest.At(state, sibling) == value
	})
}

// keeps reports whether state keeps a block that the reply lacks.
func (v *verdict) keeps(block mapper.Mapping) bool {
	return v.settable != nil && block.Unreported
}

func (v *verdict) leaf(block string, m mapper.Mapping, before jsondoc.Value, n node) jsondoc.Value {
	if texts, isList := before.(jsondoc.Array); isList {
		return slices.DeleteFunc(slices.Clone(texts), func(text jsondoc.Value) bool {
			return slices.ContainsFunc(n.elements(), func(element node) bool { return v.lacks(element) && element.value == text })
		})
	}
	_, isText := n.value.(string)
	isZero := before == "" || !isText && slices.Contains([]string{"0", "false"}, fmt.Sprint(before))
	asTyped := v.settable == nil && m.Attribute == "name" || v.settable != nil && m.Unreported
	if !v.lacks(n) || asTyped || m.Attribute == "uri" || isZero && v.settable[m.Attribute] {
		return before
	}
	if m.Key && v.settable != nil && n.path == v.lost {
		v.keyless = append(v.keyless, block)
	}
	return nil
}

func (v *verdict) single(m mapper.Mapping, state []jsondoc.Object, n node) jsondoc.Array {
	if len(state) == 0 || v.settable == nil && v.lacks(n) {
		return jsondoc.Array{}
	}
	if v.lacks(n) && n.path == v.lost && !strings.Contains(m.Attribute, ".") {
		v.sections = append(v.sections, m.Attribute)
	}
	item := v.object(m.Attribute, state[0], n)
	if onlyGroups := m.JSON == ""; onlyGroups && v.settable == nil && len(leavesOf(item)) == 0 {
		return jsondoc.Array{}
	}
	return jsondoc.Array{item}
}

func (v *verdict) list(m mapper.Mapping, state []jsondoc.Object, n node) jsondoc.Array {
	want := jsondoc.Array{}
	for _, item := range state {
		source := slices.MaxFunc(n.elements(), func(a, b node) int { return v.agreement(m, item, a) - v.agreement(m, item, b) })
		if v.lacks(source) {
			v.elements = append(v.elements, m.Attribute)
		} else {
			want = append(want, v.object(m.Attribute, item, source))
		}
	}
	return want
}

func (o oracle) agreement(block mapper.Mapping, item jsondoc.Object, element node) (agreed int) {
	for name, m := range o.members(block.Attribute) {
		if fmt.Sprint(item[name]) == fmt.Sprint(element.follow(m).value) {
			agreed++
		}
	}
	return agreed
}

// project keeps what comes from the reply, less the blocks to skip, in an order
// that does not depend on that of a set.
func (o oracle) project(attribute string, value jsondoc.Value, skip []string) jsondoc.Value {
	switch value := value.(type) {
	case jsondoc.Object:
		projected := jsondoc.Object{}
		for name, m := range o.members(attribute) {
			if !slices.Contains(skip, m.Attribute) {
				projected[name] = o.project(m.Attribute, value[name], skip)
			}
		}
		return projected
	case jsondoc.Array:
		projected := jsondoc.Array{}
		for _, element := range value {
			projected = append(projected, o.project(attribute, element, skip))
		}
		slices.SortFunc(projected, func(a, b jsondoc.Value) int { return strings.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
		return projected
	}
	return value
}

// leavesOf flattens a value, so that a difference is short and has its path.
// It leaves out empty lists, whose being empty shows in what is not there.
func leavesOf(value jsondoc.Value) map[string]string {
	leaves := map[string]string{}
	visitNodes(value, "", func(path string, value jsondoc.Value) {
		switch value.(type) {
		case jsondoc.Object, jsondoc.Array:
		default:
			leaves[path] = fmt.Sprint(value)
		}
	})
	return leaves
}

// usableAddress returns a server's iLO address, or "null".
func usableAddress(server jsondoc.Object) string {
	for _, entry := range server.Object("mpHostInfo").Objects("mpIpAddresses") {
		if address := entry.String("address"); address != "" && !strings.HasPrefix(address, "fe80:") {
			return address
		}
	}
	return "null"
}
