package simulator

import (
	"cmp"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"terraform-provider-oneview/internal/simulator/core"
	"terraform-provider-oneview/internal/simulator/networks"
	"terraform-provider-oneview/internal/simulator/profiles"
	"terraform-provider-oneview/internal/simulator/view"
)

var (
	// profileView matches the replies under ProfilesPath that are not profiles.
	profileView = regexp.MustCompile(`^` + ProfilesPath + `/(available-[a-z-]+|profile-ports)$`)
)

// Load adds an appliance's documents, by URI, and builds what lies behind them:
// drives, data, passwords and assignments. Use it with [Options.Empty].
//
// Beside resources, docs may hold pages of a collection, scope assignments,
// replies below a resource, and at "<JBOD>/drives" that list as {"members": [...]}.
// A kind that the simulator does not model is served read-only.
//
// It returns the fields that the simulator does not know, each as
// "server-profiles: bios.field". They are kept, and a PUT may send them back.
// After an error nothing has been loaded.
func (s *Simulator) Load(docs map[string]Document) (unknownFields []string, err error) {
	s.core.LockFor("Load")
	defer s.core.Unlock()
	all, err := s.core.Unpack(docs)
	if err != nil {
		return nil, err
	}
	var resources []core.Object
	// A resource sorts before the replies below it.
	for _, uri := range slices.Sorted(maps.Keys(all)) {
		if s.loadOne(uri, all[uri]) {
			resources = append(resources, all[uri])
		}
	}
	for _, k := range s.core.Kinds {
		// At the appliance's own version, a field exists whatever was estimated.
		k.NewestField = min(k.NewestField, s.core.Options.APIVersion)
		slices.SortStableFunc(s.core.Order[k.Path], func(a, b string) int {
			return cmp.Compare(s.core.Docs[a].Text("created"), s.core.Docs[b].Text("created"))
		})
	}
	s.connect(resources, all)
	return s.unknownFields(resources), nil
}

func (s *Simulator) loadOne(uri string, doc core.Object) (isResource bool) {
	pattern, parent := s.core.PatternOf(uri)
	switch {
	case s.appliance.LoadApplianceDocument(uri, doc):
	case pattern == core.ScopeAssignments+"/{id}":
		s.core.AssignScopes(parent, doc.Texts("scopeUris"))
	case s.core.Routes[http.MethodGet+" "+uri] != nil, pattern == JBODsPath+"/{id}/drives":
		// The simulator works these out from its state.
	case pattern == HardwarePath+"/{id}/remoteConsoleUrl":
		// It would lead a client to a real iLO.
	case profileView.MatchString(uri):
		s.core.Handle(http.MethodGet, uri, func(*core.Call) (core.Reply, error) { return core.ReplyOK(doc) })
	case parent != "" && parent != uri:
		s.core.ServeBelow(parent, uri, doc)
	default:
		s.core.Adopt(uri, doc)
		return true
	}
	return false
}

// connect builds the state that an appliance keeps behind its documents.
func (s *Simulator) connect(resources []core.Object, all map[string]core.Object) {
	of := func(collections ...string) []core.Object {
		return slices.DeleteFunc(slices.Clone(resources), func(doc core.Object) bool {
			return !slices.Contains(collections, core.CollectionOf(doc.URI()))
		})
	}
	for _, network := range of(EthernetNetworksPath, FCNetworksPath, FCoENetworksPath, NetworkSetsPath) {
		s.core.AddPlaceholder(ConnectionTemplatesPath, network.Text("connectionTemplateUri"),
			core.Object{"bandwidth": networks.DefaultBandwidth()})
	}
	for _, hardwareType := range of(HardwareTypesPath) {
		s.hardware.LearnAdapters(hardwareType)
	}
	for _, doc := range of(ProfilesPath, TemplatesPath) {
		s.core.AddPlaceholder(HardwareTypesPath, doc.Text("serverHardwareTypeUri"),
			core.Object{"platform": profiles.PlatformOf(doc)})
		s.hardware.LearnSettings(doc)
		s.profiles.LoadPasswords(doc)
	}
	for _, profile := range of(ProfilesPath) {
		s.profiles.LoadPlacement(profile)
		s.profiles.ReserveIdentifiers(profile)
	}
	s.profiles.LoadStorage(of, all)
}

// unknownFields lists, once each, the fields that the shapes of the resources
// lack. A kind that is only read has no shape, and so none.
func (s *Simulator) unknownFields(resources []core.Object) []string {
	found := map[string]bool{}
	for _, doc := range resources {
		k := s.core.Kinds[core.CollectionOf(doc.URI())]
		note := func(path string) {
			path = strings.TrimPrefix(path, ".")
			if !slices.Contains(k.ReplyOnly, path) {
				found[core.CategoryOf(doc.URI())+": "+path] = true
			}
		}
		k.Shape.FindUnknown("", doc, s.core.Options.APIVersion, note)
		for _, setting := range view.ILOSettingsOf(doc) {
			settingType := setting.Text("settingType")
			path := "managementProcessor.mpSettings[" + settingType + "].args"
			arguments, known := profiles.ILOArguments[settingType]
			if known {
				arguments.FindUnknown(path, setting["args"], s.core.Options.APIVersion, note)
			} else {
				note(path)
			}
		}
	}
	return slices.Sorted(maps.Keys(found))
}
