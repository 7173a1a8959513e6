package firmware

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"terraform-provider-oneview/internal/simulator/core"
	"terraform-provider-oneview/internal/simulator/rest"
)

// Names in the inventory.
const (
	FirmwareName    = "Service Pack for Synergy"
	FirmwareVersion = "SY-2025.05.01"
	FirmwareURI     = rest.FirmwarePath + "/Synergy_Service_Pack_SY-2025_05_01"
)

// The hotfix of the inventory.
const (
	HotfixName    = "Online ROM Flash Component for iLO 6"
	HotfixVersion = "1.70"
	HotfixURI     = rest.FirmwarePath + "/cp065432"
)

const (
	bundleReady    = "Created"
	bundleUnsigned = "AddFailed"
)

var (
	firmwareKind    = core.Kind{Path: rest.FirmwarePath}
	customPackShape = core.Record(core.Texts("customBaselineName"), core.Link("baselineUri", rest.FirmwarePath),
		core.Links("hotfixUris", rest.FirmwarePath), core.Links("initialScopeUris", rest.ScopesPath))

	// needsSignature has the extensions of hotfixes. Only the oldest form has no signature.
	needsSignature = map[string]bool{".scexe": false, ".rpm": true, ".exe": true, ".zip": true, ".fwpkg": true}
	dotBeforeDigit = regexp.MustCompile(`\.(\d)`)
	unsafeInID     = regexp.MustCompile(`[^\w-]`)
)

// newBundle takes all from the id, since the simulator does not look into files.
func newBundle(id, bundleType string) core.Object {
	id = unsafeInID.ReplaceAllString(id, "_")
	return core.Object{
		"type": "firmware-baselines", "uri": rest.FirmwarePath + "/" + id, "resourceId": id, "uuid": id, "name": id,
		"baselineShortName": id,
		"bundleType":        bundleType, "version": "1.0", "description": nil, "releaseDate": "2025-05-01T00:00:00.000Z",
		"status": "OK",
		"state":  bundleReady, "resourceState": bundleReady, "isoFileName": id + ".iso", "xmlKeyName": id,
		"hpsumVersion":       nil,
		"swPackagesFullPath": "/mnt/fwbundles/" + id + "/packages/", "supportedLanguages": "English (US)",
		"supportedOSList":      []string{},
		"esxiOsDriverMetaData": []string{}, "fwComponents": []core.Object{}, "hotfixes": []core.Object{}, "parentBundle": nil,
		"signatureFileRequired": false, "signatureFileName": nil,
		"locations": core.Object{InternalRepositoryURI: InternalRepositoryName},
	}
}

func hotfixID(fileName string) string {
	id, _, _ := strings.Cut(dotBeforeDigit.ReplaceAllString(fileName, "_$1"), ".")
	return id
}

func newHotfix(fileName string) core.Object {
	hotfix := newBundle(hotfixID(fileName), "Hotfix")
	hotfix.Set(core.Object{"isoFileName": "Not_Applicable", "xmlKeyName": "Not_Applicable", "fwComponents": []core.Object{
		{
			"name": hotfix.Name(), "fileName": fileName, "componentVersion": hotfix["version"],
			"swKeyNameList": []string{hotfix.Name()},
		},
	}})
	if needsSignature[strings.ToLower(path.Ext(fileName))] {
		hotfix.Set(core.Object{"signatureFileRequired": true, "resourceState": bundleUnsigned, "status": "Warning"})
	}
	return hotfix
}

func (s *Family) uploadBundle(c *core.Call) (core.Reply, error) {
	file, err := core.UploadedFile(c)
	if err != nil {
		return core.Reply{}, err
	}
	name := file.Text("fileName")
	extension := path.Ext(name)
	bundle := newBundle(strings.TrimSuffix(name, extension), "ServicePack")
	_, isHotfix := needsSignature[strings.ToLower(extension)]
	if isHotfix {
		bundle = newHotfix(name)
	} else if !strings.EqualFold(extension, ".iso") {
		return core.Reply{}, core.Invalid("INVALID_FILE_TYPE", "The file %s is neither a service pack nor a hotfix.", name).
			Advise("Upload a file that ends in .iso, " + strings.Join(slices.Sorted(maps.Keys(needsSignature)), ", ") + ".")
	}
	scopes := core.ScopesInHeader(c)
	if err := (core.BodyCheck{Store: &s.Store}).Check("", core.Plain(core.Object{"initialScopeUris": scopes}),
		customPackShape, nil); err != nil {
		return core.Reply{}, err
	}
	return s.addBundle(c, bundle.Set(core.Object{"bundleSize": file["size"], "initialScopeUris": scopes}))
}

func (s *Family) addBundle(c *core.Call, bundle core.Object) (core.Reply, error) {
	check := func() error {
		if s.Docs[bundle.URI()] != nil {
			return core.Invalid("FIRMWARE_BUNDLE_EXISTS", "The firmware bundle %s already exists.",
				core.Mention(s.Docs[bundle.URI()]))
		}
		return s.checkRepositorySpace(bundle.Number("bundleSize"))
	}
	return s.Start(c, core.Job{Name: core.TaskCreate, Resource: bundle, Check: check, Apply: func() error {
		err := check()
		if err == nil {
			s.putBundle(bundle.Set(core.Object{"lastTaskUri": c.Task}))
		}
		return err
	}})
}

func (s *Family) putBundle(bundle core.Object) {
	s.PutScoped(bundle)
	s.countRepositorySpace()
}

// uploadSignature completes a hotfix, unless the signature is "_part1" of two.
func (s *Family) uploadSignature(c *core.Call) (core.Reply, error) {
	file, err := core.UploadedFile(c)
	if err != nil {
		return core.Reply{}, err
	}
	name := file.Text("fileName")
	stem, isSignature := strings.CutSuffix(name, ".compsig")
	stem, _, inParts := strings.Cut(stem, "_part")
	hotfix := s.Docs[newHotfix(stem).URI()]
	if !isSignature || hotfix.Text("resourceState") != bundleUnsigned ||
		strings.Contains(hotfix.Text("signatureFileName"), name) {
		return core.Reply{}, core.Invalid("INVALID_SIGNATURE_FILE", "No hotfix is waiting for the signature file %s.", name).
			Advise("Upload the hotfix first, and keep the original names of both files.")
	}
	if err := s.CheckIdle(hotfix.URI()); err != nil {
		return core.Reply{}, err
	}
	return s.Start(c, core.Job{Name: core.TaskUpdate, Resource: hotfix, Apply: func() error {
		names := append(strings.Fields(hotfix.Text("signatureFileName")), name)
		s.Change(hotfix.URI(), core.Object{"signatureFileName": strings.Join(names, " ")})
		if !inParts || len(names) > 1 {
			s.Change(hotfix.URI(), core.Object{"resourceState": bundleReady, "status": "OK"})
		}
		return nil
	}})
}

func (s *Family) createCustomPack(c *core.Call) (core.Reply, error) {
	request, err := s.DecodeObject(c, customPackShape)
	if err == nil {
		err = core.RequireFields(request, "customBaselineName", "baselineUri")
	}
	if err != nil {
		return core.Reply{}, err
	}
	force := c.Query.Get("force")
	if force != "" && force != "true" && force != "false" {
		return core.Reply{}, core.Invalid("INVALID_PARAMETER", "The force parameter must be true or false.")
	}
	base := s.Linked(request, "baselineUri")
	if base.Text("bundleType") == "Hotfix" || len(request.Texts("hotfixUris")) == 0 {
		return core.Reply{}, core.Invalid("INVALID_CUSTOM_BUNDLE",
			"A custom service pack needs a service pack as its base, and at least one hotfix.")
	}
	components, size := base.Objects("fwComponents"), base.Number("bundleSize")
	var hotfixes []core.Object
	for _, uri := range request.Texts("hotfixUris") {
		hotfix := s.Docs[uri]
		if hotfix.Text("bundleType") != "Hotfix" || hotfix.Text("resourceState") == bundleUnsigned {
			return core.Reply{}, core.Invalid("INVALID_HOTFIX", "%s is not a hotfix, or lacks its signature.",
				core.Mention(hotfix))
		}
		hotfixes = append(hotfixes, hotfix.Pick("releaseDate", "resourceId").Set(core.Object{"hotfixName": hotfix.Name()}))
		components, size = append(components, hotfix.Objects("fwComponents")...), size+hotfix.Number("bundleSize")
	}
	return s.addBundle(c, newBundle(request.Text("customBaselineName"), "Custom").Set(core.Object{
		"name": request["customBaselineName"], "version": base["version"], "bundleSize": size, "fwComponents": components,
		"hotfixes":         hotfixes,
		"parentBundle":     base.Pick("version", "releaseDate").Set(core.Object{"parentBundleName": base.Name()}),
		"initialScopeUris": request["initialScopeUris"],
	}))
}

func (s *Family) deleteBundle(c *core.Call) (core.Reply, error) {
	return s.Delete(c, &core.CRUD{
		Kind: firmwareKind,
		CheckUnused: func(bundle core.Object) error {
			return s.CheckUnused(bundle, rest.ProfilesPath, rest.TemplatesPath, rest.LogicalEnclosuresPath, rest.EnclosuresPath)
		},
		CleanUp: func(core.Object) { s.countRepositorySpace() },
	})
}
