package simulator

import (
	"maps"
	"net/http"
	"slices"
)

const (
	leastVolumeBytes = 256 << 20
	mostVolumeBytes  = 16 << 40
)

var volumeTemplateShape = record(resourceFields, scopeFields, flags("isRoot"), texts("family version uuid compatibleStorageSystemsUri"),
	link("rootTemplateUri", VolumeTemplatesPath), link("storagePoolUri", StoragePoolsPath),
	section("properties",
		named("name description provisioningType templateVersion dataProtectionLevel folder performancePolicy volumeSet", propertyShape(texts("default"))),
		named("storagePool snapshotPool", propertyShape(link("default", StoragePoolsPath))),
		named("size dataTransferLimit iopsLimit", propertyShape(integers("default"))),
		named("isShareable isDeduplicated isCompressed isEncrypted isPinned isAdaptiveOptimizationEnabled", propertyShape(flags("default")))))

func propertyShape(byDefault fields) shape {
	return record(byDefault, texts("type title description format"), flags("required"), textLists("enum"),
		integers("minimum maximum minLength maxLength"), section("meta", flags("locked createOnly"), texts("semanticType")))
}

func volumeProperty(jsonType, title string, rules object) object {
	return object{"type": jsonType, "title": title, "description": title, "meta": object{"locked": false}}.set(rules)
}

// volumeProperties is what a volume can have on a family of arrays, or nil for an unknown family.
func volumeProperties(family string) object {
	off := func(title string) object { return volumeProperty("boolean", title, object{"default": false}) }
	own := map[string]object{
		storeServ: {
			"isDeduplicated": off("Is Deduplicated"), "isCompressed": off("Is Compressed"),
			"snapshotPool": volumeProperty("string", "Snapshot Pool", object{"format": "x-uri-reference"}),
		},
		"StoreVirtual": {
			"isAdaptiveOptimizationEnabled": volumeProperty("boolean", "Adaptive Optimization", object{"default": true}),
			"dataProtectionLevel": volumeProperty("string", "Data Protection Level", object{
				"default": "NetworkRaid10Mirror2Way", "enum": []string{"NetworkRaid0None", "NetworkRaid5SingleParity", "NetworkRaid10Mirror2Way"},
			}),
		},
		"Nimble": {
			"isDeduplicated": off("Is Deduplicated"), "isEncrypted": off("Is Encrypted"), "isPinned": off("Is Pinned"),
			"iopsLimit": volumeProperty("integer", "IOPS Limit", nil), "dataTransferLimit": volumeProperty("integer", "Data Transfer Limit", nil),
			"folder": volumeProperty("string", "Folder", nil), "volumeSet": volumeProperty("string", "Volume Set", nil),
			"performancePolicy": volumeProperty("string", "Performance Policy", nil),
		},
	}[family]
	if own == nil {
		return nil
	}
	once := object{"locked": false, "createOnly": true}
	return own.clone().set(object{
		"name":             volumeProperty("string", "Volume name", object{"required": true, "minLength": 1, "maxLength": 100}),
		"description":      volumeProperty("string", "Description", object{"default": "", "maxLength": 2000}),
		"size":             volumeProperty("integer", "Capacity", object{"required": true, "default": gibibyte, "minimum": leastVolumeBytes, "maximum": mostVolumeBytes}),
		"storagePool":      volumeProperty("string", "Storage Pool", object{"required": true, "format": "x-uri-reference", "meta": once}),
		"provisioningType": volumeProperty("string", "Provisioning Type", object{"default": "Thin", "enum": []string{"Thin", "Full"}, "meta": once}),
		"templateVersion":  volumeProperty("string", "Template version", object{"required": true, "default": "1.1", "meta": object{"locked": true}}),
		"isShareable":      off("Is Shareable"),
	})
}

func (s *Simulator) rootTemplateOf(family string) object {
	return find(s.membersWith(VolumeTemplatesPath, "family", family), "isRoot", true)
}

func (s *Simulator) addRootTemplate(system object) {
	if family := system.text("family"); s.rootTemplateOf(family) == nil {
		s.addNamed(VolumeTemplatesPath, "Root Template for "+system.name(), object{
			"isRoot": true, "family": family, "version": "1.1", "state": "Configured",
			"rootTemplateUri": nil, "storagePoolUri": nil, "properties": volumeProperties(family),
		})
	}
}

// serveVolumeTemplates answers every write at once, with no task.
func (s *Simulator) serveVolumeTemplates() {
	k := &kind{path: VolumeTemplatesPath, shape: volumeTemplateShape, types: map[int]string{0: "StorageVolumeTemplateV6"}, deleteNeedsETag: true}
	s.serveReads(k)
	write := func(c *call, doc object, err error) (reply, error) {
		if err == nil {
			err = s.checkVolumeTemplate(c.doc, doc)
		}
		if err != nil {
			return reply{}, err
		}
		return replyOK(k.render(s.putScoped(s.completeVolumeTemplate(doc)), c.version))
	}
	s.handle(http.MethodPost, k.path, func(c *call) (reply, error) {
		doc, err := s.decodeObject(c, k.shape)
		return write(c, doc.clone().set(object{"uri": newURI(k.path)}), err)
	})
	s.handle(http.MethodPut, k.path+"/{id}", func(c *call) (reply, error) {
		doc, err := s.decodeResource(c, k)
		return write(c, doc, err)
	})
	s.handle(http.MethodDelete, k.path+"/{id}", func(c *call) (reply, error) { return s.deleteVolumeTemplate(c, k) })
}

func checkNotRoot(template object) error {
	if template.flag("isRoot") {
		return refusal(http.StatusForbidden, "ROOT_TEMPLATE_READ_ONLY", "%s is a root template, which cannot be changed or deleted.", mention(template))
	}
	return nil
}

func (s *Simulator) checkVolumeTemplate(old, doc object) error {
	err := firstError(func() error { return checkNotRoot(old) }, func() error { return s.checkName(doc) }, func() error { return keepFixed(old, doc, "rootTemplateUri") })
	if err != nil {
		return err
	}
	root, properties := s.linked(doc, "rootTemplateUri"), doc.child("properties")
	if !root.flag("isRoot") {
		return invalid("INVALID_ROOT_TEMPLATE", "The rootTemplateUri must be that of a root template.")
	}
	for _, name := range slices.Sorted(maps.Keys(properties)) {
		if err := checkAgainst(root, name, properties.child(name)["default"]); err != nil {
			return err
		}
	}
	return s.checkPoolUsable(s.linked(properties.child("storagePool"), "default"), root)
}

// checkAgainst holds the value of a property, which may be null, against the rules of a template.
func checkAgainst(template object, name string, value any) error {
	rules := template.child("properties").child(name)
	number, isNumber := value.(float64)
	switch allowed := rules.texts("enum"); {
	case rules == nil:
		return invalid("INVALID_VOLUME_PROPERTY", "%s has no property %q.", mention(template), name)
	case value == nil:
	case len(allowed) > 0 && !slices.Contains(allowed, scalar(value)),
		isNumber && (int(number) < rules.number("minimum") || rules.has("maximum") && int(number) > rules.number("maximum")):
		return invalid("INVALID_VOLUME_PROPERTY", "%s does not allow the %s %s.", mention(template), name, encode(value)).detail("Its rules are %s.", encode(rules))
	}
	return nil
}

func (s *Simulator) checkPoolUsable(pool, template object) error {
	switch system := s.linked(pool, "storageSystemUri"); {
	case pool == nil:
		return invalid("MISSING_STORAGE_POOL", "The property storagePool is required.")
	case !pool.flag("isManaged"):
		return invalid("POOL_NOT_MANAGED", "%s is not managed.", mention(pool)).advise("Manage the storage pool and try again.")
	case system.text("family") != template.text("family"):
		return invalid("INVALID_STORAGE_POOL", "%s is for another family of storage system than %s.", mention(template), mention(system))
	}
	return nil
}

func (s *Simulator) completeVolumeTemplate(doc object) object {
	delete(doc, "type")
	return doc.set(s.linked(doc, "rootTemplateUri").pick("family", "version", "state", "status")).set(object{
		"isRoot": false, "uuid": idOf(doc.uri()), "description": doc["description"], "compatibleStorageSystemsUri": doc.uri() + "/compatible-systems",
		"storagePoolUri": doc.child("properties").child("storagePool")["default"],
	})
}

func (s *Simulator) deleteVolumeTemplate(c *call, k *kind) (reply, error) {
	err := firstError(func() error { return s.checkDelete(c, k) }, func() error { return checkNotRoot(c.doc) }, func() error { return s.checkUnused(c.doc, TemplatesPath) })
	if err != nil {
		return reply{}, err
	}
	for _, volume := range s.membersWith(VolumesPath, "volumeTemplateUri", c.uri) {
		s.change(volume.uri(), object{"volumeTemplateUri": nil})
	}
	s.forget(c.uri)
	return reply{status: http.StatusNoContent}, nil
}
