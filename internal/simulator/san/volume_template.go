package san

import (
	"maps"
	"net/http"
	"slices"

	"terraform-provider-oneview/internal/simulator/core"
	"terraform-provider-oneview/internal/simulator/rest"
)

const (
	leastVolumeBytes = 256 << 20
	mostVolumeBytes  = 16 << 40
)

var volumeTemplateShape = core.Record(core.ResourceFields, core.ScopeFields, core.Flags("isRoot"),
	core.Texts("family version uuid compatibleStorageSystemsUri"),
	core.Link("rootTemplateUri", rest.VolumeTemplatesPath), core.Link("storagePoolUri", rest.StoragePoolsPath),
	core.Section("properties",
		core.Named("name description provisioningType templateVersion dataProtectionLevel folder performancePolicy volumeSet",
			propertyShape(core.Texts("default"))),
		core.Named("storagePool snapshotPool", propertyShape(core.Link("default", rest.StoragePoolsPath))),
		core.Named("size dataTransferLimit iopsLimit", propertyShape(core.Integers("default"))),
		core.Named("isShareable isDeduplicated isCompressed isEncrypted isPinned isAdaptiveOptimizationEnabled",
			propertyShape(core.Flags("default"))),
		core.Named("isDataReductionEnabled", propertyShape(core.Flags("default")))))

func propertyShape(byDefault core.Fields) core.Shape {
	return core.Record(byDefault, core.Texts("type title description format"), core.Flags("required"),
		core.TextLists("enum"),
		core.Integers("minimum maximum minLength maxLength"),
		core.Section("meta", core.Flags("locked createOnly"), core.Texts("semanticType")))
}

func volumeProperty(jsonType, title string, rules core.Object) core.Object {
	return core.Object{
		"type": jsonType, "title": title, "description": title, "meta": core.Object{"locked": false},
	}.Set(rules)
}

// volumeProperties is what a volume can have on a family of arrays, or nil for an unknown family.
func volumeProperties(family string) core.Object {
	off := func(title string) core.Object { return volumeProperty("boolean", title, core.Object{"default": false}) }
	own := map[string]core.Object{
		storeServ: {
			"isDeduplicated": off("Is Deduplicated"), "isCompressed": off("Is Compressed"),
			"snapshotPool": volumeProperty("string", "Snapshot Pool", core.Object{"format": "x-uri-reference"}),
		},
		primera: {
			"isDataReductionEnabled": off("Is Data Reduction Enabled"),
			"snapshotPool":           volumeProperty("string", "Snapshot Pool", core.Object{"format": "x-uri-reference"}),
		},
		storeVirtual: {
			"isAdaptiveOptimizationEnabled": volumeProperty("boolean", "Adaptive Optimization", core.Object{"default": true}),
			"dataProtectionLevel": volumeProperty("string", "Data Protection Level", core.Object{
				"default": "NetworkRaid10Mirror2Way",
				"enum":    []string{"NetworkRaid0None", "NetworkRaid5SingleParity", "NetworkRaid10Mirror2Way"},
			}),
		},
		nimble: {
			"isDeduplicated": off("Is Deduplicated"), "isEncrypted": off("Is Encrypted"), "isPinned": off("Is Pinned"),
			"iopsLimit":         volumeProperty("integer", "IOPS Limit", nil),
			"dataTransferLimit": volumeProperty("integer", "Data Transfer Limit", nil),
			"folder":            volumeProperty("string", "Folder", nil),
			"volumeSet":         volumeProperty("string", "Volume Set", nil),
			"performancePolicy": volumeProperty("string", "Performance Policy", nil),
		},
	}[lineOf(family)]
	if own == nil {
		return nil
	}
	once := core.Object{"locked": false, "createOnly": true}
	return own.Clone().Set(core.Object{
		"name": volumeProperty("string", "Volume name", core.Object{
			"required": true, "minLength": 1, "maxLength": 100,
		}),
		"description": volumeProperty("string", "Description", core.Object{"default": "", "maxLength": 2000}),
		"size": volumeProperty("integer", "Capacity", core.Object{
			"required": true, "default": gibibyte, "minimum": leastVolumeBytes, "maximum": mostVolumeBytes,
		}),
		"storagePool": volumeProperty("string", "Storage Pool", core.Object{
			"required": true, "format": "x-uri-reference", "meta": once,
		}),
		"provisioningType": volumeProperty("string", "Provisioning Type", core.Object{
			"default": "Thin", "enum": []string{"Thin", "Full"}, "meta": once,
		}),
		"templateVersion": volumeProperty("string", "Template version", core.Object{
			"required": true, "default": "1.1", "meta": core.Object{"locked": true},
		}),
		"isShareable": off("Is Shareable"),
	})
}

func (s *Family) rootTemplateOf(family string) core.Object {
	return core.Find(s.MembersWith(rest.VolumeTemplatesPath, "family", family), "isRoot", true)
}

func (s *Family) addRootTemplate(system core.Object) {
	family := system.Text("family")
	if s.rootTemplateOf(family) == nil {
		s.AddNamed(rest.VolumeTemplatesPath, "Root Template for "+system.Name(), core.Object{
			"isRoot": true, "family": family, "version": "1.1", "state": "Configured",
			"rootTemplateUri": nil, "storagePoolUri": nil, "properties": volumeProperties(family),
		})
	}
}

// serveVolumeTemplates answers every write at once, with no task.
func (s *Family) serveVolumeTemplates() {
	k := &core.Kind{
		Path: rest.VolumeTemplatesPath, Shape: volumeTemplateShape, Types: map[int]string{0: "StorageVolumeTemplateV6"},
		DeleteNeedsETag: true,
	}
	s.ServeReads(k)
	write := func(c *core.Call, doc core.Object, err error) (core.Reply, error) {
		if err == nil {
			err = s.checkVolumeTemplate(c.Doc, doc)
		}
		if err != nil {
			return core.Reply{}, err
		}
		return core.ReplyOK(k.Render(s.PutScoped(s.completeVolumeTemplate(doc)), c.Version))
	}
	s.Handle(http.MethodPost, k.Path, func(c *core.Call) (core.Reply, error) {
		doc, err := s.DecodeObject(c, k.Shape)
		return write(c, doc.Clone().Set(core.Object{"uri": core.NewURI(k.Path)}), err)
	})
	s.Handle(http.MethodPut, k.Path+"/{id}", func(c *core.Call) (core.Reply, error) {
		doc, err := s.DecodeResource(c, k)
		return write(c, doc, err)
	})
	s.Handle(http.MethodDelete, k.Path+"/{id}", func(c *core.Call) (core.Reply, error) {
		return s.deleteVolumeTemplate(c, k)
	})
}

func checkNotRoot(template core.Object) error {
	if template.Flag("isRoot") {
		return core.Refusal(http.StatusForbidden, "ROOT_TEMPLATE_READ_ONLY",
			"%s is a root template, which cannot be changed or deleted.", core.Mention(template))
	}
	return nil
}

func (s *Family) checkVolumeTemplate(old, doc core.Object) error {
	err := core.FirstError(func() error { return checkNotRoot(old) }, func() error { return s.CheckName(doc) },
		func() error { return core.KeepFixed(old, doc, "rootTemplateUri") })
	if err != nil {
		return err
	}
	root, properties := s.Linked(doc, "rootTemplateUri"), doc.Child("properties")
	if !root.Flag("isRoot") {
		return core.Invalid("INVALID_ROOT_TEMPLATE", "The rootTemplateUri must be that of a root template.")
	}
	for _, name := range slices.Sorted(maps.Keys(properties)) {
		if err := checkAgainst(root, name, properties.Child(name)["default"]); err != nil {
			return err
		}
	}
	return s.checkPoolUsable(s.Linked(properties.Child("storagePool"), "default"), root)
}

// checkAgainst holds the value of a property, which may be null, against the rules of a template.
func checkAgainst(template core.Object, name string, value any) error {
	rules := template.Child("properties").Child(name)
	number, isNumber := value.(float64)
	tooLarge := rules.Has("maximum") && int(number) > rules.Number("maximum")
	allowed := rules.Texts("enum")
	outOfRange := int(number) < rules.Number("minimum") || tooLarge
	switch {
	case rules == nil:
		return core.Invalid("INVALID_VOLUME_PROPERTY", "%s has no property %q.", core.Mention(template), name)
	case value == nil:
	case len(allowed) > 0 && !slices.Contains(allowed, core.Scalar(value)),
		isNumber && outOfRange:
		return core.Invalid("INVALID_VOLUME_PROPERTY", "%s does not allow the %s %s.", core.Mention(template), name,
			core.Encode(value)).Detail("Its rules are %s.", core.Encode(rules))
	}
	return nil
}

func (s *Family) checkPoolUsable(pool, template core.Object) error {
	system := s.Linked(pool, "storageSystemUri")
	switch {
	case pool == nil:
		return core.Invalid("MISSING_STORAGE_POOL", "The property storagePool is required.")
	case !pool.Flag("isManaged"):
		return core.Invalid("POOL_NOT_MANAGED", "%s is not managed.", core.Mention(pool)).
			Advise("Manage the storage pool and try again.")
	case system.Text("family") != template.Text("family"):
		return core.Invalid("INVALID_STORAGE_POOL", "%s is for another family of storage system than %s.",
			core.Mention(template), core.Mention(system))
	}
	return nil
}

func (s *Family) completeVolumeTemplate(doc core.Object) core.Object {
	delete(doc, "type")
	return doc.Set(s.Linked(doc, "rootTemplateUri").Pick("family", "version", "state", "status")).Set(core.Object{
		"isRoot": false, "uuid": core.IDOf(doc.URI()), "description": doc["description"],
		"compatibleStorageSystemsUri": doc.URI() + "/compatible-systems",
		"storagePoolUri":              doc.Child("properties").Child("storagePool")["default"],
	})
}

func (s *Family) deleteVolumeTemplate(c *core.Call, k *core.Kind) (core.Reply, error) {
	err := core.FirstError(func() error { return s.CheckDelete(c, k) }, func() error { return checkNotRoot(c.Doc) },
		func() error { return s.CheckUnused(c.Doc, rest.TemplatesPath) })
	if err != nil {
		return core.Reply{}, err
	}
	for _, volume := range s.MembersWith(rest.VolumesPath, "volumeTemplateUri", c.URI) {
		s.Change(volume.URI(), core.Object{"volumeTemplateUri": nil})
	}
	s.Forget(c.URI)
	return core.Reply{Status: http.StatusNoContent}, nil
}
