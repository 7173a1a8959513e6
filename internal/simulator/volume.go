package simulator

import (
	"maps"
	"net/http"
	"slices"
	"strconv"
)

const volumePageSize = 10

var (
	// deviceVolumeFields have the same names in a request's properties and in a volume's deviceSpecificAttributes.
	deviceVolumeFields = join(texts("dataProtectionLevel"), integers("dataTransferLimit iopsLimit"),
		flags("isDeduplicated isCompressed isEncrypted isPinned isAdaptiveOptimizationEnabled"))
	// oneview-golang spells templateUri as templateURI.
	newVolumeShape = record(link("templateUri", VolumeTemplatesPath), link("templateURI", VolumeTemplatesPath), flags("isPermanent"), links("initialScopeUris", ScopesPath),
		section("properties", deviceVolumeFields, link("storagePool", StoragePoolsPath), link("snapshotPool", StoragePoolsPath), integers("size"),
			flags("isShareable"), enum("provisioningType", "Thin Full"), texts("name description templateVersion folder performancePolicy volumeSet")))
	volumeShape = record(resourceFields, scopeFields, flags("isShareable isPermanent requestingRefresh"), enum("provisioningType", "Thin Full"),
		texts("deviceVolumeName provisionedCapacity allocatedCapacity templateVersion"),
		link("storagePoolUri", StoragePoolsPath), link("volumeTemplateUri", VolumeTemplatesPath),
		section(deviceAttributes, deviceVolumeFields, texts("copyState"), link("snapshotPoolUri", StoragePoolsPath)))
)

func (s *Simulator) serveVolumes() {
	k := &kind{path: VolumesPath, shape: volumeShape, types: map[int]string{0: "StorageVolumeV8"}, pageSize: volumePageSize, deleteNeedsETag: true}
	s.serveReads(k)
	s.handle(http.MethodPost, k.path, s.createVolume)
	s.handle(http.MethodPut, k.path+"/{id}", func(c *call) (reply, error) {
		return s.updateInTask(c, k, s.prepareVolume, func(volume object) { s.putScoped(volume) })
	})
	s.handle(http.MethodDelete, k.path+"/{id}", func(c *call) (reply, error) { return s.removeVolume(c, k) })
}

func (s *Simulator) createVolume(c *call) (reply, error) {
	request, err := s.decodeObject(c, newVolumeShape)
	if err != nil {
		return reply{}, err
	}
	if !request.fill(object{"templateUri": request["templateURI"]}).has("templateUri") {
		return reply{}, invalid("MISSING_TEMPLATE", "A templateUri is required.")
	}
	volume := object{"uri": newURI(VolumesPath), "name": request.child("properties")["name"]}
	check := func() error {
		pool := s.linked(s.requestedProperties(request), "storagePool")
		if slices.Contains(s.strayVolumes, strayVolume{pool.text("storageSystemUri"), volume.name()}) {
			return invalid("VOLUME_EXISTS_ON_DEVICE", "The storage system has a volume %q already.", volume.name())
		}
		return firstError(func() error { return s.checkName(volume) }, func() error { return s.checkVolumeRequest(request) })
	}
	return s.start(c, job{name: TaskCreate, resource: volume, check: check, apply: func() error {
		if err := check(); err != nil {
			return err
		}
		s.addVolume(volume.uri(), request)
		return nil
	}})
}

// requestedProperties fills the properties of a request with the defaults of its template.
func (s *Simulator) requestedProperties(request object) object {
	template, properties := s.linked(request, "templateUri"), request.child("properties").clone()
	for name, rules := range template.child("properties") {
		properties.fill(object{name: asObject(rules)["default"]})
	}
	return properties.fill(object{
		"description": "", "provisioningType": "Thin", "isShareable": false, "size": gibibyte, "storagePool": template["storagePoolUri"],
	})
}

// checkVolumeRequest has nothing to go by if a loaded appliance lacks the template.
func (s *Simulator) checkVolumeRequest(request object) error {
	template, properties := s.linked(request, "templateUri"), request.child("properties")
	if template.child("properties") == nil {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(properties)) {
		if err := s.checkProperty(template, name, properties[name]); err != nil {
			return err
		}
	}
	return s.checkPoolUsable(s.linked(s.requestedProperties(request), "storagePool"), template)
}

// checkProperty goes by the root template for what a template leaves out.
func (s *Simulator) checkProperty(template object, name string, value any) error {
	rules := template.child("properties").child(name)
	switch root := s.linked(template, "rootTemplateUri"); {
	case value == nil:
		return nil
	case rules == nil && root != nil:
		template = root
	case rules.child("meta").flag("locked") && scalar(value) != scalar(rules["default"]):
		return invalid("VOLUME_PROPERTY_LOCKED", "%s locks the %s at %s.", mention(template), name, encode(rules["default"]))
	}
	return checkAgainst(template, name, value)
}

// provisioned is the capacity that an array gives for a size: whole chunks of 256 MiB.
func provisioned(size int) string {
	return strconv.Itoa((size + leastVolumeBytes - 1) / leastVolumeBytes * leastVolumeBytes)
}

// addVolume creates a volume from the body of a POST, or from the request that an attachment holds.
func (s *Simulator) addVolume(uri string, request object) {
	properties := s.requestedProperties(request)
	device := object{"copyState": "NotCopying", "snapshotPoolUri": properties["snapshotPool"]}
	for name := range deviceVolumeFields {
		if properties.has(name) {
			device[name] = properties[name]
		}
	}
	s.putScoped(properties.pick("name", "description", "provisioningType", "isShareable", "templateVersion").set(object{
		"uri": uri, "state": "Managed", "status": "OK", "requestingRefresh": nil, deviceAttributes: device,
		"deviceVolumeName": properties["name"], "storagePoolUri": properties["storagePool"],
		"provisionedCapacity": provisioned(properties.number("size")), "allocatedCapacity": "0",
		"isPermanent":       request["isPermanent"] == nil || request.flag("isPermanent"),
		"volumeTemplateUri": request["templateUri"], "initialScopeUris": request["initialScopeUris"],
	}))
	s.volumeMarkers[uri] = newMarker()
}

func (s *Simulator) prepareVolume(old, doc object) error {
	keepReported(old, doc, "state", "status", "deviceVolumeName", "allocatedCapacity", "templateVersion", "requestingRefresh")
	doc.fill(old.pick("provisionedCapacity", "isPermanent", "isShareable")).ensure(deviceAttributes).fill(old.child(deviceAttributes))
	if users := s.profilesAttaching(old); len(users) > 1 && !doc.flag("isShareable") {
		return invalid("VolumeNotShareable", "%s cannot be made private while %d profiles attach it.", mention(old), len(users))
	}
	return firstError(
		func() error { return s.checkName(doc) },
		func() error { return keepFixed(old, doc, "storagePoolUri", "provisioningType") },
		func() error { return s.prepareCapacity(old, doc) },
	)
}

func (s *Simulator) prepareCapacity(old, doc object) error {
	had, _ := strconv.Atoi(old.text("provisionedCapacity"))
	size, err := strconv.Atoi(doc.text("provisionedCapacity"))
	switch template := s.linked(doc, "volumeTemplateUri"); {
	case err != nil || size < had:
		return invalid("INVALID_CAPACITY", "The capacity of %s can only be increased.", mention(old))
	case size == had:
		return nil
	case template.child("properties") != nil:
		err = s.checkProperty(template, "size", float64(size))
	}
	doc["provisionedCapacity"] = provisioned(size)
	return err
}

func (s *Simulator) removeVolume(c *call, k *kind) (reply, error) {
	if err := s.checkDelete(c, k); err != nil {
		return reply{}, err
	}
	check := func() error { return s.checkUnused(c.doc, ProfilesPath, TemplatesPath) }
	return s.start(c, job{name: TaskDelete, resource: c.doc, check: check, apply: func() error {
		if err := check(); err != nil {
			return err
		}
		if c.Query.Get("suppressDeviceUpdates") != "true" {
			s.deleteVolume(c.uri)
			return nil
		}
		// Its data marker stays, as the data does.
		s.strayVolumes = append(s.strayVolumes, strayVolume{s.linked(c.doc, "storagePoolUri").text("storageSystemUri"), c.doc.text("deviceVolumeName")})
		s.forget(c.uri)
		return nil
	}})
}

func (s *Simulator) deleteVolume(uri string) {
	s.forget(uri)
	delete(s.volumeMarkers, uri)
	delete(s.volumeOwners, uri)
}
