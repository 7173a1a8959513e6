package simulator

import (
	"net/http"
	"net/url"
)

// RepositoriesPath is the collection of firmware repositories. The inventory has the internal one.
const (
	RepositoriesPath       = "/rest/repositories"
	InternalRepositoryName = "Internal"
	InternalRepositoryURI  = RepositoriesPath + "/internal"
)

const (
	internalRepository = "FirmwareInternalRepo"
	externalRepository = "FirmwareExternalRepo"
	// internalSpace is in KiB, as are the figures in a reply.
	internalSpace = 12 << 20
)

var (
	repositoryKind      = kind{path: RepositoriesPath}
	repositoryEditShape = record(texts("repositoryName userName password base64Data"))
	newRepositoryShape  = record(repositoryEditShape.fields, texts("repositoryURI repositoryType"))
)

// RepositoryLogin returns what a repository's document does not show.
func (s *Simulator) RepositoryLogin(uri string) (user, password string) {
	s.lock()
	defer s.mu.Unlock()
	return s.repositoryLogins[uri].text("userName"), s.repositoryLogins[uri].text("password")
}

func (s *Simulator) serveRepositories() {
	s.serveReads(new(repositoryKind))
	s.handle(http.MethodPost, RepositoriesPath, s.addRepository)
	s.handle(http.MethodPut, RepositoriesPath+"/{id}", func(c *call) (reply, error) {
		request, err := s.decodeObject(c, repositoryEditShape)
		if err == nil {
			err = s.checkReplace(c, request)
		}
		if err != nil {
			return reply{}, err
		}
		return s.saveRepository(c, c.doc.clone(), request)
	})
	s.handle(http.MethodPatch, RepositoriesPath+"/{id}", func(c *call) (reply, error) {
		operations, err := s.beginPatch(c)
		if err != nil {
			return reply{}, err
		}
		if last := operations[len(operations)-1]; len(operations) > 1 || last.text("op") != "replace" || last.text("path") != "/repositoryName" {
			return reply{}, unsupportedPatch(last)
		}
		return s.saveRepository(c, c.doc.clone(), object{"repositoryName": operations[0]["value"]})
	})
	s.handle(http.MethodDelete, RepositoriesPath+"/{id}", func(c *call) (reply, error) {
		return s.delete(c, &crud{kind: repositoryKind, checkUnused: checkExternal, cleanUp: func(object) { delete(s.repositoryLogins, c.uri) }})
	})
}

func (s *Simulator) addInternalRepository() {
	s.putRepository(object{"uri": InternalRepositoryURI, "name": InternalRepositoryName, "repositoryType": internalRepository, "totalSpace": internalSpace})
}

func (s *Simulator) putRepository(doc object) {
	doc.fill(object{"uuid": idOf(doc.uri()), "status": "OK", "state": "Normal", "availableSpace": doc["totalSpace"]})
	s.put(doc.uri(), doc)["category"] = "repository-manager"
}

// addRepository does not contact the web server, so it finds no bundles there.
func (s *Simulator) addRepository(c *call) (reply, error) {
	request, err := s.decodeObject(c, newRepositoryShape)
	if err != nil {
		return reply{}, err
	}
	if address, err := url.Parse(request.text("repositoryURI")); err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" {
		return reply{}, invalid("INVALID_REPOSITORY_URI", "The repositoryURI must be an HTTP or HTTPS address.")
	}
	if other := find(s.members(RepositoriesPath), "repositoryType", externalRepository); other != nil {
		return reply{}, invalid("REPOSITORY_LIMIT", "Only one external repository can be added, and %s is one.", mention(other))
	}
	return s.saveRepository(c, object{
		"uri": newURI(RepositoriesPath), "repositoryType": request["repositoryType"], "repositoryUrl": request["repositoryURI"], "totalSpace": 100 << 20,
	}, request)
}

// saveRepository keeps the login if the request has none.
func (s *Simulator) saveRepository(c *call, doc, request object) (reply, error) {
	doc["name"] = request["repositoryName"]
	if err := firstError(func() error { return checkExternal(doc) }, func() error { return s.checkName(doc) }); err != nil {
		return reply{}, err
	}
	if request.has("userName") != request.has("password") {
		return reply{}, invalid("MISSING_CREDENTIALS", "A userName and a password must be given together.")
	}
	return s.start(c, job{name: writeName(c.doc), resource: doc, apply: func() error {
		if s.putRepository(doc); request["userName"] != nil {
			s.repositoryLogins[doc.uri()] = request.pick("userName", "password")
		}
		return nil
	}})
}

func checkExternal(repository object) error {
	if repository.text("repositoryType") != externalRepository {
		return invalid("INVALID_REPOSITORY_TYPE", "Only a repository of the type %s can be added, edited or removed.", externalRepository)
	}
	return nil
}

// countRepositorySpace leaves the figures of a loaded repository as they are.
func (s *Simulator) countRepositorySpace() {
	if s.loaded[InternalRepositoryURI] {
		return
	}
	used := 0
	for _, bundle := range s.members(FirmwarePath) {
		used += bundle.number("bundleSize")
	}
	s.change(InternalRepositoryURI, object{"availableSpace": internalSpace - used>>10})
}

func (s *Simulator) checkRepositorySpace(size int) error {
	if internal := find(s.members(RepositoriesPath), "repositoryType", internalRepository); internal != nil && size>>10 > internal.number("availableSpace") {
		return invalid("INSUFFICIENT_SPACE", "The internal repository has too little space for the bundle.").advise("Remove firmware bundles that are not used.")
	}
	return nil
}
