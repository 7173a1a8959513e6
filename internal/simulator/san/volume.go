package san

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strconv"

	"terraform-provider-oneview/internal/simulator/activity"
	"terraform-provider-oneview/internal/simulator/core"
	"terraform-provider-oneview/internal/simulator/rest"
	"terraform-provider-oneview/internal/simulator/view"
)

const volumePageSize = 10

var (
	// deviceVolumeFields have the same names in a request's properties and in a volume's deviceSpecificAttributes.
	deviceVolumeFields = core.Join(core.Texts("dataProtectionLevel performancePolicy"),
		core.Integers("dataTransferLimit iopsLimit"), core.Flags("isDataReductionEnabled"),
		core.Flags("isDeduplicated isCompressed isEncrypted isPinned isAdaptiveOptimizationEnabled"))
	// oneview-golang spells templateUri as templateURI.
	newVolumeShape = core.Record(core.Link("templateUri", rest.VolumeTemplatesPath),
		core.Link("templateURI", rest.VolumeTemplatesPath), core.Flags("isPermanent"),
		core.Links("initialScopeUris", rest.ScopesPath),
		core.Section("properties", deviceVolumeFields, core.Link("storagePool", rest.StoragePoolsPath),
			core.Link("snapshotPool", rest.StoragePoolsPath), core.Integers("size"),
			core.Flags("isShareable"), core.Enum("provisioningType", "Thin Full"),
			core.Texts("name description templateVersion folder volumeSet")))
	volumeShape = core.Record(core.ResourceFields, core.ScopeFields,
		core.Flags("isShareable isPermanent requestingRefresh"), core.Enum("provisioningType", "Thin Full"),
		core.Texts("deviceVolumeName provisionedCapacity allocatedCapacity templateVersion"),
		core.Link("storagePoolUri", rest.StoragePoolsPath), core.Link("volumeTemplateUri", rest.VolumeTemplatesPath),
		core.Section(deviceAttributes, deviceVolumeFields, core.Texts("copyState"),
			core.Link("snapshotPoolUri", rest.StoragePoolsPath)))
)

func (s *Family) serveVolumes() {
	k := &core.Kind{
		Path: rest.VolumesPath, Shape: volumeShape, Types: map[int]string{0: "StorageVolumeV8"}, PageSize: volumePageSize,
		DeleteNeedsETag: true,
	}
	s.ServeReads(k)
	s.Handle(http.MethodPost, k.Path, func(c *core.Call) (core.Reply, error) { return s.createVolume(c, newVolumeShape) })
	s.leftVolumes = map[unmanagedVolume]core.Object{}
	s.serveSnapshots()
	s.Handle(http.MethodPut, k.Path+"/{id}", func(c *core.Call) (core.Reply, error) {
		return s.UpdateInTask(c, k, s.prepareVolume, func(volume core.Object) { s.PutScoped(volume) })
	})
	s.Handle(http.MethodDelete, k.Path+"/{id}", func(c *core.Call) (core.Reply, error) { return s.removeVolume(c, k) })
}

func (s *Family) createVolume(c *core.Call, shape core.Shape, required ...string) (core.Reply, error) {
	request, err := s.DecodeObject(c, shape)
	if err == nil {
		err = core.RequireFields(request, required...)
	}
	if err != nil {
		return core.Reply{}, err
	}
	if !request.Fill(core.Object{"templateUri": request["templateURI"]}).Has("templateUri") {
		return core.Reply{}, core.Invalid("MISSING_TEMPLATE", "A templateUri is required.")
	}
	volume := core.Object{"uri": core.NewURI(rest.VolumesPath), "name": request.Child("properties")["name"]}
	check := func() error {
		pool := s.Linked(s.RequestedProperties(request), "storagePool")
		if slices.Contains(s.unmanagedVolumes, unmanagedVolume{pool.Text("storageSystemUri"), volume.Name()}) {
			return core.Invalid("VOLUME_EXISTS_ON_DEVICE", "The storage system has a volume %q already.", volume.Name())
		}
		return core.FirstError(func() error { return s.CheckName(volume) }, func() error {
			return s.CheckVolumeRequest(request)
		})
	}
	return s.Start(c, core.Job{Name: core.TaskCreate, Resource: volume, Check: check, Apply: func() error {
		if err := check(); err != nil {
			return err
		}
		s.AddVolume(volume.URI(), request)
		return nil
	}})
}

// RequestedProperties fills the properties of a request with the defaults of its template.
func (s *Family) RequestedProperties(request core.Object) core.Object {
	template, properties := s.Linked(request, "templateUri"), request.Child("properties").Clone()
	for name, rules := range template.Child("properties") {
		properties.Fill(core.Object{name: core.AsObject(rules)["default"]})
	}
	return properties.Fill(core.Object{
		"description": "", "provisioningType": "Thin", "isShareable": false, "size": gibibyte,
		"storagePool": template["storagePoolUri"],
	})
}

// CheckVolumeRequest has nothing to go by if a loaded appliance lacks the template.
func (s *Family) CheckVolumeRequest(request core.Object) error {
	template, properties := s.Linked(request, "templateUri"), request.Child("properties")
	if template.Child("properties") == nil {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(properties)) {
		if err := s.checkProperty(template, name, properties[name]); err != nil {
			return err
		}
	}
	requested := s.RequestedProperties(request)
	pool := s.Linked(requested, "storagePool")
	return cmp.Or(s.checkPoolUsable(pool, template), s.checkPolicy(pool, requested.Text("performancePolicy")))
}

// checkProperty goes by the root template for what a template leaves out.
func (s *Family) checkProperty(template core.Object, name string, value any) error {
	rules := template.Child("properties").Child(name)
	root := s.Linked(template, "rootTemplateUri")
	switch {
	case value == nil:
		return nil
	case rules == nil && root != nil:
		template = root
	case rules.Child("meta").Flag("locked") && core.Scalar(value) != core.Scalar(rules["default"]):
		return core.Invalid("VOLUME_PROPERTY_LOCKED", "%s locks the %s at %s.", core.Mention(template), name,
			core.Encode(rules["default"]))
	}
	return checkAgainst(template, name, value)
}

// provisioned is the capacity that an array gives for a size: whole chunks of 256 MiB.
func provisioned(size int) string {
	return strconv.Itoa((size + leastVolumeBytes - 1) / leastVolumeBytes * leastVolumeBytes)
}

// AddVolume creates a volume from the body of a POST, or from the request that an attachment holds.
func (s *Family) AddVolume(uri string, request core.Object) {
	properties := s.RequestedProperties(request)
	device := core.Object{"copyState": "NotCopying", "snapshotPoolUri": properties["snapshotPool"]}
	for name := range deviceVolumeFields {
		if properties.Has(name) {
			device[name] = properties[name]
		}
	}
	s.PutScoped(properties.Pick("name", "description", "provisioningType", "isShareable", "templateVersion").
		Set(core.Object{
			"uri": uri, "state": "Managed", "status": "OK", "requestingRefresh": nil, deviceAttributes: device,
			"deviceVolumeName": properties["name"], "storagePoolUri": properties["storagePool"],
			"provisionedCapacity": provisioned(properties.Number("size")), "allocatedCapacity": "0",
			"isPermanent":       request["isPermanent"] == nil || request.Flag("isPermanent"),
			"volumeTemplateUri": request["templateUri"], "initialScopeUris": request["initialScopeUris"],
		}))
	s.VolumeMarkers[uri] = activity.NewMarker()
}

func (s *Family) prepareVolume(old, doc core.Object) error {
	core.KeepReported(old, doc, "state", "status", "deviceVolumeName", "allocatedCapacity", "templateVersion",
		"requestingRefresh")
	doc.Fill(old.Pick("provisionedCapacity", "isPermanent", "isShareable")).Ensure(deviceAttributes).
		Fill(old.Child(deviceAttributes))
	users := s.ProfilesAttaching(old)
	if len(users) > 1 && !doc.Flag("isShareable") {
		return core.Invalid("VolumeNotShareable", "%s cannot be made private while %d profiles attach it.", core.Mention(old),
			len(users))
	}
	return core.FirstError(
		func() error { return s.CheckName(doc) },
		func() error { return core.KeepFixed(old, doc, "storagePoolUri", "provisioningType") },
		func() error { return s.prepareCapacity(old, doc) },
		func() error {
			return s.checkPolicy(s.Linked(doc, "storagePoolUri"), doc.Child(deviceAttributes).Text("performancePolicy"))
		},
	)
}

func (s *Family) prepareCapacity(old, doc core.Object) error {
	had, _ := strconv.Atoi(old.Text("provisionedCapacity"))
	size, err := strconv.Atoi(doc.Text("provisionedCapacity"))
	template := s.Linked(doc, "volumeTemplateUri")
	switch {
	case err != nil || size < had:
		return core.Invalid("INVALID_CAPACITY", "The capacity of %s can only be increased.", core.Mention(old))
	case size == had:
		return nil
	case template.Child("properties") != nil:
		err = s.checkProperty(template, "size", float64(size))
	}
	doc["provisionedCapacity"] = provisioned(size)
	return err
}

func (s *Family) removeVolume(c *core.Call, k *core.Kind) (core.Reply, error) {
	if err := s.CheckDelete(c, k); err != nil {
		return core.Reply{}, err
	}
	check := func() error { return s.CheckUnused(c.Doc, rest.ProfilesPath, rest.TemplatesPath) }
	return s.Start(c, core.Job{Name: core.TaskDelete, Resource: c.Doc, Check: check, Apply: func() error {
		if err := check(); err != nil {
			return err
		}
		if c.Query.Get("suppressDeviceUpdates") != "true" {
			s.DeleteVolume(c.URI)
			return nil
		}
		// Its data marker stays, as the data does.
		left := unmanagedVolume{s.Linked(c.Doc, "storagePoolUri").Text("storageSystemUri"), c.Doc.Text("deviceVolumeName")}
		s.unmanagedVolumes, s.leftVolumes[left] = append(s.unmanagedVolumes, left), c.Doc
		s.Forget(c.URI)
		return nil
	}})
}

// DeleteVolume takes its snapshots with it.
func (s *Family) DeleteVolume(uri string) {
	for _, snapshot := range s.Members(uri + "/snapshots") {
		s.DeleteVolume(snapshot.URI())
	}
	s.Forget(uri)
	delete(s.VolumeMarkers, uri)
	delete(s.VolumeOwners, uri)
}

func (s *Family) ProfilesAttaching(volume core.Object) []core.Object {
	return slices.DeleteFunc(s.Members(rest.ProfilesPath), func(profile core.Object) bool {
		return core.Find(view.AttachmentsOf(profile), "volumeUri", volume.URI()) == nil
	})
}
