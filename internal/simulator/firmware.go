package simulator

import (
	"maps"
	"net/http"
	"path"
	"regexp"
	"slices"
	"strings"
)

// FirmwareUploadPath takes service packs and hotfixes, and SignatureUploadPath
// the signatures of hotfixes. What they make is under FirmwarePath.
const (
	FirmwareUploadPath  = "/rest/firmware-bundles"
	SignatureUploadPath = FirmwareUploadPath + "/addCompsig"
)

// The hotfix of the inventory.
const (
	HotfixName    = "Online ROM Flash Component for iLO 6"
	HotfixVersion = "1.70"
	HotfixURI     = FirmwarePath + "/cp065432"
)

const (
	bundleReady    = "Created"
	bundleUnsigned = "AddFailed"
)

var (
	firmwareKind    = kind{path: FirmwarePath}
	customPackShape = record(texts("customBaselineName"), link("baselineUri", FirmwarePath), links("hotfixUris", FirmwarePath), links("initialScopeUris", ScopesPath))

	// needsSignature has the extensions of hotfixes. Only the oldest form has no signature.
	needsSignature = map[string]bool{".scexe": false, ".rpm": true, ".exe": true, ".zip": true, ".fwpkg": true}
	dotBeforeDigit = regexp.MustCompile(`\.(\d)`)
	unsafeInID     = regexp.MustCompile(`[^\w-]`)
)

func (s *Simulator) serveFirmware() {
	s.serveReads(new(firmwareKind))
	s.handle(http.MethodPost, FirmwarePath, s.createCustomPack)
	s.handle(http.MethodDelete, FirmwarePath+"/{id}", s.deleteBundle)
	s.handle(http.MethodPost, FirmwareUploadPath, s.uploadBundle)
	s.handle(http.MethodPost, SignatureUploadPath, s.uploadSignature)
	s.serveRepositories()
}

func (s *Simulator) addFirmwareInventory() {
	s.addInternalRepository()
	s.putBundle(newHotfix(idOf(HotfixURI) + ".scexe").set(object{"name": HotfixName, "version": HotfixVersion, "bundleSize": 32 << 20}))
}

// newBundle takes all from the id, since the simulator does not look into files.
func newBundle(id, bundleType string) object {
	id = unsafeInID.ReplaceAllString(id, "_")
	return object{
		"type": "firmware-baselines", "uri": FirmwarePath + "/" + id, "resourceId": id, "uuid": id, "name": id, "baselineShortName": id,
		"bundleType": bundleType, "version": "1.0", "description": nil, "releaseDate": "2025-05-01T00:00:00.000Z", "status": "OK",
		"state": bundleReady, "resourceState": bundleReady, "isoFileName": id + ".iso", "xmlKeyName": id, "hpsumVersion": nil,
		"swPackagesFullPath": "/mnt/fwbundles/" + id + "/packages/", "supportedLanguages": "English (US)", "supportedOSList": []string{},
		"esxiOsDriverMetaData": []string{}, "fwComponents": []object{}, "hotfixes": []object{}, "parentBundle": nil,
		"signatureFileRequired": false, "signatureFileName": nil, "locations": object{InternalRepositoryURI: InternalRepositoryName},
	}
}

func hotfixID(fileName string) string {
	id, _, _ := strings.Cut(dotBeforeDigit.ReplaceAllString(fileName, "_$1"), ".")
	return id
}

func newHotfix(fileName string) object {
	hotfix := newBundle(hotfixID(fileName), "Hotfix")
	hotfix.set(object{"isoFileName": "Not_Applicable", "xmlKeyName": "Not_Applicable", "fwComponents": []object{
		{"name": hotfix.name(), "fileName": fileName, "componentVersion": hotfix["version"], "swKeyNameList": []string{hotfix.name()}},
	}})
	if needsSignature[strings.ToLower(path.Ext(fileName))] {
		hotfix.set(object{"signatureFileRequired": true, "resourceState": bundleUnsigned, "status": "Warning"})
	}
	return hotfix
}

func (s *Simulator) uploadBundle(c *call) (reply, error) {
	file, err := uploadedFile(c)
	if err != nil {
		return reply{}, err
	}
	name := file.text("fileName")
	extension := path.Ext(name)
	bundle := newBundle(strings.TrimSuffix(name, extension), "ServicePack")
	if _, isHotfix := needsSignature[strings.ToLower(extension)]; isHotfix {
		bundle = newHotfix(name)
	} else if !strings.EqualFold(extension, ".iso") {
		return reply{}, invalid("INVALID_FILE_TYPE", "The file %s is neither a service pack nor a hotfix.", name).
			advise("Upload a file that ends in .iso, " + strings.Join(slices.Sorted(maps.Keys(needsSignature)), ", ") + ".")
	}
	scopes := scopesInHeader(c)
	if err := (bodyCheck{store: &s.store}).check("", plain(object{"initialScopeUris": scopes}), customPackShape, nil); err != nil {
		return reply{}, err
	}
	return s.addBundle(c, bundle.set(object{"bundleSize": file["size"], "initialScopeUris": scopes}))
}

func scopesInHeader(c *call) []string {
	return strings.Fields(strings.ReplaceAll(c.Header.Get("Initialscopeuris"), ",", " "))
}

func (s *Simulator) addBundle(c *call, bundle object) (reply, error) {
	check := func() error {
		if s.docs[bundle.uri()] != nil {
			return invalid("FIRMWARE_BUNDLE_EXISTS", "The firmware bundle %s already exists.", mention(s.docs[bundle.uri()]))
		}
		return s.checkRepositorySpace(bundle.number("bundleSize"))
	}
	return s.start(c, job{name: TaskCreate, resource: bundle, check: check, apply: func() error {
		err := check()
		if err == nil {
			s.putBundle(bundle.set(object{"lastTaskUri": c.task}))
		}
		return err
	}})
}

func (s *Simulator) putBundle(bundle object) {
	s.putScoped(bundle)
	s.countRepositorySpace()
}

// uploadSignature completes a hotfix, unless the signature is "_part1" of two.
func (s *Simulator) uploadSignature(c *call) (reply, error) {
	file, err := uploadedFile(c)
	if err != nil {
		return reply{}, err
	}
	name := file.text("fileName")
	stem, isSignature := strings.CutSuffix(name, ".compsig")
	stem, _, inParts := strings.Cut(stem, "_part")
	hotfix := s.docs[newHotfix(stem).uri()]
	if !isSignature || hotfix.text("resourceState") != bundleUnsigned || strings.Contains(hotfix.text("signatureFileName"), name) {
		return reply{}, invalid("INVALID_SIGNATURE_FILE", "No hotfix is waiting for the signature file %s.", name).
			advise("Upload the hotfix first, and keep the original names of both files.")
	}
	if err := s.checkIdle(hotfix.uri()); err != nil {
		return reply{}, err
	}
	return s.start(c, job{name: TaskUpdate, resource: hotfix, apply: func() error {
		names := append(strings.Fields(hotfix.text("signatureFileName")), name)
		if s.change(hotfix.uri(), object{"signatureFileName": strings.Join(names, " ")}); !inParts || len(names) > 1 {
			s.change(hotfix.uri(), object{"resourceState": bundleReady, "status": "OK"})
		}
		return nil
	}})
}

func (s *Simulator) createCustomPack(c *call) (reply, error) {
	request, err := s.decodeObject(c, customPackShape)
	if err == nil {
		err = requireFields(request, "customBaselineName", "baselineUri")
	}
	if err != nil {
		return reply{}, err
	}
	if force := c.Query.Get("force"); force != "" && force != "true" && force != "false" {
		return reply{}, invalid("INVALID_PARAMETER", "The force parameter must be true or false.")
	}
	base := s.linked(request, "baselineUri")
	if base.text("bundleType") == "Hotfix" || len(request.texts("hotfixUris")) == 0 {
		return reply{}, invalid("INVALID_CUSTOM_BUNDLE", "A custom service pack needs a service pack as its base, and at least one hotfix.")
	}
	components, size := base.objects("fwComponents"), base.number("bundleSize")
	var hotfixes []object
	for _, uri := range request.texts("hotfixUris") {
		hotfix := s.docs[uri]
		if hotfix.text("bundleType") != "Hotfix" || hotfix.text("resourceState") == bundleUnsigned {
			return reply{}, invalid("INVALID_HOTFIX", "%s is not a hotfix, or lacks its signature.", mention(hotfix))
		}
		hotfixes = append(hotfixes, hotfix.pick("releaseDate", "resourceId").set(object{"hotfixName": hotfix.name()}))
		components, size = append(components, hotfix.objects("fwComponents")...), size+hotfix.number("bundleSize")
	}
	return s.addBundle(c, newBundle(request.text("customBaselineName"), "Custom").set(object{
		"name": request["customBaselineName"], "version": base["version"], "bundleSize": size, "fwComponents": components, "hotfixes": hotfixes,
		"parentBundle":     base.pick("version", "releaseDate").set(object{"parentBundleName": base.name()}),
		"initialScopeUris": request["initialScopeUris"],
	}))
}

func (s *Simulator) deleteBundle(c *call) (reply, error) {
	return s.delete(c, &crud{
		kind: firmwareKind,
		checkUnused: func(bundle object) error {
			return s.checkUnused(bundle, ProfilesPath, TemplatesPath, LogicalEnclosuresPath, EnclosuresPath)
		},
		cleanUp: func(object) { s.countRepositorySpace() },
	})
}
