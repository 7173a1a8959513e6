package simulator

import (
	"maps"
	"slices"
	"strings"
)

// unknownFields lists, once each, the fields that the shapes of the resources
// lack. A kind that is only read has no shape, and so none.
func (s *Simulator) unknownFields(resources []object) []string {
	found := map[string]bool{}
	for _, doc := range resources {
		k := s.kinds[collectionOf(doc.uri())]
		note := func(path string) {
			if path = strings.TrimPrefix(path, "."); !slices.Contains(k.replyOnly, path) {
				found[categoryOf(doc.uri())+": "+path] = true
			}
		}
		k.shape.findUnknown("", doc, s.options.APIVersion, note)
		for _, setting := range iloSettingsOf(doc) {
			settingType := setting.text("settingType")
			path := "managementProcessor.mpSettings[" + settingType + "].args"
			if arguments, known := iloArguments[settingType]; known {
				arguments.findUnknown(path, setting["args"], s.options.APIVersion, note)
			} else {
				note(path)
			}
		}
	}
	return slices.Sorted(maps.Keys(found))
}

func (sh shape) findUnknown(path string, value any, version int, note func(path string)) {
	if sh.item != nil {
		for _, item := range asObjects(value) {
			sh.item.findUnknown(path+"[]", item, version, note)
		}
	}
	if sh.fields == nil {
		return
	}
	for name, inner := range asObject(value) {
		if field, listed := sh.fields[name]; listed && field.since <= version {
			field.findUnknown(path+"."+name, inner, version, note)
		} else {
			note(path + "." + name)
		}
	}
}
