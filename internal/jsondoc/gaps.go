package jsondoc

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Holdings has the sorted paths of a document's lists and sections that hold
// something. An element goes by its key, so that its place does not matter:
//
//	localStorage.controllers[deviceSlot=embedded].logicalDrives
//
// One that holds something while it is switched off is listed a second time,
// with offSuffix.
type Holdings []string

const offSuffix = "=off"

// elementKeys identify the elements of a list. The first that is set counts.
var elementKeys = []string{
	"id", "deviceSlot", "settingType", "connectionId", "name", "userName", "snmpV3UserName", "trapDestination",
	"portName", "bayNumber", "storageSystemUri", "uri",
}

var (
	// An appliance only reports the keys with these names or endings, and drops them when it likes.
	reportedKeys    = []string{"state", "status", "eTag", "created", "modified"}
	reportedEndings = []string{"State", "States", "Status", "Errors", "Warnings"}

	// manageSwitch matches the key of a switch for the whole section that has it.
	manageSwitch = regexp.MustCompile(`^manage[A-Z]`)
	selector     = regexp.MustCompile(`\[\w*=("(\\.|[^"\\])*"|[^\]]*)\]`)
)

// optional has the sections for which null is a choice: it leaves the port to the appliance.
var optional = []string{"primaryPort", "primaryPortLocation"}

type setting struct{ path, value string }

// offSettings has, for a key, the settings beside it that leave it without use.
var offSettings = map[string][]setting{
	"logicalDrives": {{"mode", "HBA"}},
	"targets": {
		{"priority", "NotBootable"}, {"bootVolumeSource", "AdapterBIOS"}, {"bootVolumeSource", "ManagedVolume"},
	},
	"iscsi": {{"priority", "NotBootable"}, {"ethernetBootType", "PXE"}, {"bootVolumeSource", "AdapterBIOS"}},
	"ipv4":  {{"boot.priority", "NotBootable"}, {"boot.ethernetBootType", "PXE"}},
}

// HoldingsOf lists what a document holds.
func HoldingsOf(doc Object) Holdings { return newOutline(doc).held }

// Gaps returns the outermost lists and sections that were held and that doc has
// as null, or not at all. An empty list is no gap. Nor is what went with its
// element, or has been switched off since.
func (h Holdings) Gaps(doc Object) (gaps []string) {
	now := newOutline(doc)
	for _, path := range h {
		if gap := now.gapOnTheWayTo(path, h); gap != "" {
			gaps = append(gaps, gap)
		}
	}
	return sorted(gaps)
}

// After returns what to remember once doc has been read: what it holds, and what lies in its gaps.
func (h Holdings) After(doc Object) Holdings {
	now := newOutline(doc)
	return now.held.With(h.Only(func(path string) bool { return now.gapOnTheWayTo(path, h) != "" }))
}

// With returns the paths that are in either.
func (h Holdings) With(other Holdings) Holdings { return sorted(slices.Concat(h, other)) }

// Only returns the paths that pass a test.
func (h Holdings) Only(keep func(path string) bool) Holdings {
	return slices.DeleteFunc(slices.Clone(h), func(path string) bool { return !keep(strings.TrimSuffix(path, offSuffix)) })
}

// InUse forgets which paths were switched off, so that those may go without a gap.
func (h Holdings) InUse() Holdings {
	return slices.DeleteFunc(slices.Clone(h), func(path string) bool { return strings.HasSuffix(path, offSuffix) })
}

// Has reports whether the path is held.
func (h Holdings) Has(path string) bool { return slices.Contains(h, path) }

// Shape returns a path without the selectors of its elements.
func Shape(path string) string { return selector.ReplaceAllString(path, "") }

func sorted(paths []string) []string {
	slices.Sort(paths)
	return slices.Compact(paths)
}

// outline has every value of a document that is not null, by its path.
type outline struct {
	values map[string]Value
	held   Holdings
}

func newOutline(doc Object) outline {
	o := outline{values: map[string]Value{}}
	o.add("", doc)
	o.held = sorted(o.held)
	return o
}

// add enters a value, and reports whether it holds something.
func (o *outline) add(path string, value Value) (holds bool) {
	if value == nil {
		return false
	}
	o.values[path] = value
	switch value := value.(type) {
	case Object:
		for key := range value {
			holds = o.addMember(path, value, key) || holds
		}
		return holds
	case Array:
		o.addElements(path, value)
		return len(value) > 0
	}
	return value != ""
}

func (o *outline) addMember(parentPath string, parent Object, key string) (holds bool) {
	if isReported(key) || slices.Contains(optional, key) {
		return false
	}
	path, value := strings.TrimPrefix(parentPath+"."+key, "."), parent[key]
	holds = o.add(path, value)
	if !isContainer(value) {
		isOff := value == false && manageSwitch.MatchString(key)
		return holds && !isOff
	}
	if holds {
		o.held = append(o.held, path)
	}
	if holds && switchedOff(parent, key) {
		o.held = append(o.held, path+offSuffix)
	}
	return holds
}

func isReported(key string) bool {
	endsWith := func(ending string) bool { return strings.HasSuffix(key, ending) }
	return slices.Contains(reportedKeys, key) || slices.ContainsFunc(reportedEndings, endsWith)
}

func (o *outline) addElements(path string, list Array) {
	seen := map[string]int{}
	for _, element := range elementsOf[Object](list) {
		label := labelOf(element)
		seen[label]++
		if seen[label] > 1 {
			label = fmt.Sprintf("%s][=%d", label, seen[label])
		}
		o.add(path+"["+label+"]", element)
	}
}

// labelOf names an element by its key or, if it has none, by its plain values.
func labelOf(element Object) string {
	for _, key := range elementKeys {
		if element[key] == nil || element[key] == "" {
			continue
		}
		value := strings.ToLower(fmt.Sprint(element[key]))
		if strings.ContainsAny(value, `[]"`) {
			value = strconv.Quote(value)
		}
		return key + "=" + value
	}
	plain := maps.Clone(element)
	maps.DeleteFunc(plain, func(key string, value Value) bool {
		// A path is stored and shown, so not even the digest of a secret may be in it.
		_, isText := value.(string)
		isFreeText := isText && !strings.HasSuffix(key, "Uri") && !strings.HasSuffix(key, "Type")
		return value == nil || isContainer(value) || isFreeText
	})
	return fmt.Sprintf("=%.4x", sha256.Sum256(fmt.Append(nil, plain)))
}

func isContainer(value Value) bool {
	switch value.(type) {
	case Object, Array:
		return true
	}
	return false
}

func switchedOff(parent Object, key string) bool {
	for name, value := range parent {
		if value == false && manageSwitch.MatchString(name) {
			return true
		}
	}
	return slices.ContainsFunc(offSettings[key], func(s setting) bool {
		value, _ := NewPath(s.path).Text(parent, "")
		return value == s.value
	})
}

// gapOnTheWayTo returns the gap that a held path is, or lies in, or "".
func (o outline) gapOnTheWayTo(path string, held Holdings) string {
	path = strings.TrimSuffix(path, offSuffix)
	if o.values[path] != nil {
		return ""
	}
	parentPath := path
	for o.values[parentPath] == nil {
		parentPath = parentPath[:max(strings.LastIndexAny(parentPath, ".["), 0)]
	}
	parent, isSection := o.values[parentPath].(Object)
	key := strings.TrimPrefix(path[len(parentPath):], ".")
	if !isSection || strings.HasPrefix(key, "[") {
		return "" // its element has gone from a list that is there
	}
	if end := strings.IndexAny(key, ".["); end >= 0 {
		key = key[:end]
	}
	gap := strings.TrimPrefix(parentPath+"."+key, ".")
	if switchedOff(parent, key) && !held.Has(gap+offSuffix) {
		return ""
	}
	return gap
}
