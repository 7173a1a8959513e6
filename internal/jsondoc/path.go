package jsondoc

import (
	"fmt"
	"slices"
	"strings"
)

// Path leads from an object to a value inside it. The empty path is the
// object itself.
type Path []step

// A step is a key or, with a selector, one tagged entry of the array at a key.
type step struct {
	key           string
	tagKey, tagIs string
}

// NewPath reads dotted keys, such as "sanStorage.volumeAttachments". A key may
// select one entry of an array: "mpSettings[settingType=Directory].args".
func NewPath(text string) Path {
	var path Path
	for part := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '.' }) {
		key, selector, _ := strings.Cut(strings.TrimSuffix(part, "]"), "[")
		tagKey, tagIs, _ := strings.Cut(selector, "=")
		path = append(path, step{key, tagKey, tagIs})
	}
	return path
}

// Keys returns the keys along the path.
func (p Path) Keys() []string {
	keys := make([]string, len(p))
	for i, s := range p {
		keys[i] = s.key
	}
	return keys
}

// Under spells the path out below parent, for a message.
func (p Path) Under(parent string) string {
	for _, s := range p {
		if parent != "" {
			parent += "."
		}
		parent += s.key
		if s.tagKey != "" {
			parent += "[" + s.tagKey + "=" + s.tagIs + "]"
		}
	}
	return parent
}

// Get returns the value at the path, or nil if it or anything on the way is
// null or absent. An error names its place below parent, the path of root.
func (p Path) Get(root Object, parent string) (Value, error) {
	var value Value = root
	for i, s := range p {
		object, ok := value.(Object)
		if !ok {
			return nil, &TypeError{Path: p[:i].Under(parent), Want: "an object", Got: value}
		}
		value = object[s.key]
		if value != nil && s.tagKey != "" {
			var err error
			if value, err = s.pick(value, Path{{key: s.key}}.Under(p[:i].Under(parent))); err != nil {
				return nil, err
			}
		}
		if value == nil {
			break
		}
	}
	return value, nil
}

func (s step) pick(value Value, where string) (picked Value, err error) {
	entries, err := ObjectsIn(value, where)
	for i, entry := range entries {
		tag, ok := entry[s.tagKey].(string)
		if !ok && entry[s.tagKey] != nil {
			return nil, &TypeError{Path: fmt.Sprintf("%s[%d].%s", where, i, s.tagKey), Want: "a string", Got: entry[s.tagKey]}
		}
		if tag == s.tagIs && picked == nil {
			picked = entry
		}
	}
	return picked, err
}

// ObjectsIn returns the elements of value, which must be null or an array of
// objects. An error names its place as where.
func ObjectsIn(value Value, where string) ([]Object, error) {
	array, ok := value.(Array)
	if !ok && value != nil {
		return nil, &TypeError{Path: where, Want: "an array", Got: value}
	}
	objects := make([]Object, len(array))
	for i, element := range array {
		if objects[i], ok = element.(Object); !ok {
			return nil, &TypeError{Path: fmt.Sprintf("%s[%d]", where, i), Want: "an object", Got: element}
		}
	}
	return objects, nil
}

// Make returns the object at the path, creating it and whatever leads to it.
func (p Path) Make(root Object) Object {
	for _, s := range p {
		root = s.make(root)
	}
	return root
}

func (s step) make(parent Object) Object {
	if s.tagKey == "" {
		if parent.Object(s.key) == nil {
			parent[s.key] = Object{}
		}
		return parent.Object(s.key)
	}
	entries := parent.Objects(s.key)
	if i := slices.IndexFunc(entries, s.selects); i >= 0 {
		return entries[i]
	}
	entry := Object{s.tagKey: s.tagIs}
	parent.SetObjects(s.key, append(entries, entry))
	return entry
}

func (s step) selects(entry Object) bool { return entry.String(s.tagKey) == s.tagIs }

// Set stores value at the path, which must end in a plain key.
func (p Path) Set(root Object, value Value) {
	last := len(p) - 1
	p[:last].Make(root)[p[last].key] = value
}

// Selects reports whether the path leads through an entry of an array.
func (p Path) Selects() bool {
	return slices.ContainsFunc(p, func(s step) bool { return s.tagKey != "" })
}

// RemoveEntry removes the first array entry that the path selects.
func (p Path) RemoveEntry(root Object) {
	for _, s := range p {
		if s.tagKey != "" && root[s.key] != nil {
			root.SetObjects(s.key, slices.DeleteFunc(root.Objects(s.key), s.selects))
			return
		}
		root = root.Object(s.key)
	}
}

// Text returns the string at the path, or "" if it is null or absent.
func (p Path) Text(root Object, parent string) (string, error) {
	value, err := p.Get(root, parent)
	text, ok := value.(string)
	if !ok && value != nil {
		return "", &TypeError{Path: p.Under(parent), Want: "a string", Got: value}
	}
	return text, err
}
