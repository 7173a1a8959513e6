package simulator

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	loadableURI = regexp.MustCompile(`^/rest(/[^/?#{}]+){2,}$`)
	// profileView matches the replies under ProfilesPath that are not profiles.
	profileView = regexp.MustCompile(`^` + ProfilesPath + `/(available-[a-z-]+|profile-ports)$`)
	// ownIdentifier matches the MACs, WWNs and serial numbers that the simulator gives out.
	ownIdentifier = regexp.MustCompile(`(?i)^(?:(?:9a:5e:a0|10:00:9a:5e:b[01]):([0-9a-f:]{8})|VCG([0-9a-f]{7}))$`)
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
	s.lock()
	defer s.mu.Unlock()
	all, err := s.unpack(docs)
	if err != nil {
		return nil, err
	}
	var resources []object
	// A resource sorts before the replies below it.
	for _, uri := range slices.Sorted(maps.Keys(all)) {
		if s.loadOne(uri, all[uri]) {
			resources = append(resources, all[uri])
		}
	}
	for _, k := range s.kinds {
		// At the appliance's own version, a field exists whatever was estimated.
		k.newestField = min(k.newestField, s.options.APIVersion)
		slices.SortStableFunc(s.order[k.path], func(a, b string) int { return cmp.Compare(s.docs[a].text("created"), s.docs[b].text("created")) })
	}
	s.connect(resources, all)
	return s.unknownFields(resources), nil
}

// unpack copies the documents, with the members of a page in its place.
func (s *Simulator) unpack(docs map[string]Document) (map[string]object, error) {
	all := map[string]object{}
	for _, uri := range slices.Sorted(maps.Keys(docs)) {
		doc := object(docs[uri])
		if doc == nil {
			return nil, fmt.Errorf("the document at %q is null", uri)
		}
		if _, isPage := doc["members"]; !isPage || loadableURI.MatchString(uri) {
			all[uri] = doc.clone()
			continue
		}
		for _, member := range doc.objects("members") {
			if member.has("uri") {
				all[member.uri()] = member.clone()
			}
		}
	}
	for _, uri := range slices.Sorted(maps.Keys(all)) {
		if !loadableURI.MatchString(uri) {
			return nil, fmt.Errorf("%q is not the URI of a resource", uri)
		}
		if s.docs[uri] != nil {
			return nil, fmt.Errorf("the simulator already has a document at %s", uri)
		}
	}
	return all, nil
}

func (s *Simulator) loadOne(uri string, doc object) (isResource bool) {
	pattern, parent := s.patternOf(uri)
	switch {
	case s.loadApplianceDocument(uri, doc):
	case pattern == scopeAssignments+"/{id}":
		s.assignScopes(parent, doc.texts("scopeUris"))
	case s.routes[http.MethodGet+" "+uri] != nil, pattern == JBODsPath+"/{id}/drives":
		// The simulator works these out from its state.
	case profileView.MatchString(uri):
		s.handle(http.MethodGet, uri, func(*call) (reply, error) { return replyOK(doc) })
	case parent != "" && parent != uri:
		s.serveBelow(parent, uri, doc)
	default:
		s.adopt(uri, doc)
		return true
	}
	return false
}

// serveBelow repeats a reply for as long as the resource above it exists.
func (s *Simulator) serveBelow(parent, uri string, doc object) {
	s.handle(http.MethodGet, uri, func(*call) (reply, error) {
		if s.docs[parent] == nil {
			return reply{}, s.notFound(parent)
		}
		return replyOK(doc)
	})
}

// adopt stores a document as it is, with its own eTag and times.
func (s *Simulator) adopt(uri string, doc object) {
	collection := collectionOf(uri)
	if s.kinds[collection] == nil {
		s.serveReadOnly(collection)
	}
	doc["uri"] = uri
	if s.kinds[collection].types != nil {
		doc.fill(object{"eTag": "0"})
	}
	s.docs[uri], s.loaded[uri] = doc, true
	s.order[collection] = append(s.order[collection], uri)
}

// standIn makes up a resource that a loaded one needs, if it is missing.
func (s *Simulator) standIn(collection, uri string, doc object) object {
	if s.docs[uri] == nil && collectionOf(uri) == collection {
		s.put(uri, doc.fill(object{"name": idOf(uri), "status": "OK"}))
	}
	return s.docs[uri]
}

// connect builds the state that an appliance keeps behind its documents.
func (s *Simulator) connect(resources []object, all map[string]object) {
	of := func(collections ...string) []object {
		return slices.DeleteFunc(slices.Clone(resources), func(doc object) bool { return !slices.Contains(collections, collectionOf(doc.uri())) })
	}
	for _, network := range of(EthernetNetworksPath, FCNetworksPath, FCoENetworksPath, NetworkSetsPath) {
		s.standIn(ConnectionTemplatesPath, network.text("connectionTemplateUri"), object{"bandwidth": defaultBandwidth()})
	}
	for _, hardwareType := range of(HardwareTypesPath) {
		s.learnAdapters(hardwareType)
	}
	for _, doc := range of(ProfilesPath, TemplatesPath) {
		s.standIn(HardwareTypesPath, doc.text("serverHardwareTypeUri"), object{"platform": platformOf(doc)})
		s.learnSettings(doc)
		s.loadPasswords(doc)
	}
	for _, profile := range of(ProfilesPath) {
		s.loadPlacement(profile)
		s.reserveIdentifiers(profile)
	}
	s.loadStorage(of, all)
}

func platformOf(profile object) string {
	if profile.has("enclosureGroupUri") {
		return "BladeServer"
	}
	return "RackServer"
}

// loadPlacement takes a missing server to be running, which is the careful guess.
func (s *Simulator) loadPlacement(profile object) {
	server := s.standIn(HardwarePath, profile.text("serverHardwareUri"), object{
		"serverHardwareTypeUri": profile["serverHardwareTypeUri"], "serverGroupUri": profile["enclosureGroupUri"],
		"locationUri": profile["enclosureUri"], "position": profile["enclosureBay"], "powerState": "On",
	})
	if server != nil && server.text("serverProfileUri") != profile.uri() {
		server.set(object{"serverProfileUri": profile.uri(), "state": "ProfileApplied"})
	}
}

func (s *Simulator) reserveIdentifiers(profile object) {
	identifiers := []string{profile.text("serialNumber")}
	for _, connection := range connectionsOf(profile) {
		identifiers = append(identifiers, connection.text("mac"), connection.text("wwpn"), connection.text("wwnn"))
	}
	for _, identifier := range identifiers {
		if match := ownIdentifier.FindStringSubmatch(identifier); match != nil {
			n, _ := strconv.ParseInt(strings.ReplaceAll(match[1], ":", "")+match[2], 16, 32) // Zero is never given out.
			s.reserved[int(n)] = true
		}
	}
}

// loadPasswords notes that each account has a password, though a read seldom shows it.
func (s *Simulator) loadPasswords(doc object) {
	passwords := map[string]string{}
	note := func(account string, holder object) {
		passwords[account] = cmp.Or(holder.text("password"), "unknown to the simulator")
	}
	for _, setting := range iloSettingsOf(doc) {
		switch settingType, args := setting.text("settingType"), setting.child("args"); settingType {
		case "AdministratorAccount":
			note("Administrator", args)
		case "Directory", "KeyManager":
			note(settingType, args)
		case "LocalAccounts":
			for _, account := range args.objects("localAccounts") {
				note(account.text("userName"), account)
			}
		}
	}
	s.iloPasswords[doc.uri()] = passwords
}
