package firmware

import (
	"net/http"
	"net/url"
	"slices"

	"terraform-provider-oneview/internal/simulator/core"
	"terraform-provider-oneview/internal/simulator/rest"
)

// The repository of the inventory.
const (
	InternalRepositoryName = "Internal"
	InternalRepositoryURI  = rest.RepositoriesPath + "/internal"
)

const (
	internalRepository = "FirmwareInternalRepo"
	externalRepository = "FirmwareExternalRepo"
	// internalSpace is in KiB, as are the figures in a reply.
	internalSpace = 12 << 20
)

var (
	repositoryKind      = core.Kind{Path: rest.RepositoriesPath}
	repositoryEditShape = core.Record(core.Texts("repositoryName userName password base64Data"))
	newRepositoryShape  = core.Record(repositoryEditShape.Fields, core.Texts("repositoryURI repositoryType"))
)

// RepositoryLogin returns what a repository's document does not show.
func (s *Family) RepositoryLogin(uri string) (user, password string) {
	s.LockFor("RepositoryLogin")
	defer s.Unlock()
	return s.repositoryLogins[uri].Text("userName"), s.repositoryLogins[uri].Text("password")
}

func (s *Family) serveRepositories() {
	s.ServeReads(new(repositoryKind))
	s.Handle(http.MethodPost, rest.RepositoriesPath, s.addRepository)
	s.Handle(http.MethodPut, rest.RepositoriesPath+"/{id}", func(c *core.Call) (core.Reply, error) {
		request, err := s.DecodeObject(c, repositoryEditShape)
		if err == nil {
			err = s.CheckReplace(c, request)
		}
		if err != nil {
			return core.Reply{}, err
		}
		return s.saveRepository(c, c.Doc.Clone(), request)
	})
	s.Handle(http.MethodPatch, rest.RepositoriesPath+"/{id}", func(c *core.Call) (core.Reply, error) {
		operations, err := s.BeginPatch(c)
		if err != nil {
			return core.Reply{}, err
		}
		last := operations[len(operations)-1]
		if len(operations) > 1 || last.Text("op") != "replace" || last.Text("path") != "/repositoryName" {
			return core.Reply{}, core.UnsupportedPatch(last)
		}
		return s.saveRepository(c, c.Doc.Clone(), core.Object{"repositoryName": operations[0]["value"]})
	})
	s.Handle(http.MethodDelete, rest.RepositoriesPath+"/{id}", func(c *core.Call) (core.Reply, error) {
		return s.Delete(c, &core.CRUD{
			Kind: repositoryKind, CheckUnused: checkExternal, CleanUp: func(core.Object) { delete(s.repositoryLogins, c.URI) },
		})
	})
}

func (s *Family) addInternalRepository() {
	s.putRepository(core.Object{
		"uri": InternalRepositoryURI, "name": InternalRepositoryName, "repositoryType": internalRepository,
		"totalSpace": internalSpace,
	})
}

func (s *Family) putRepository(doc core.Object) {
	doc.Fill(core.Object{
		"uuid": core.IDOf(doc.URI()), "status": "OK", "state": "Normal", "availableSpace": doc["totalSpace"],
	})
	s.Put(doc.URI(), doc)["category"] = "repository-manager"
}

// addRepository does not contact the web server, so it finds no bundles there.
func (s *Family) addRepository(c *core.Call) (core.Reply, error) {
	request, err := s.DecodeObject(c, newRepositoryShape)
	if err != nil {
		return core.Reply{}, err
	}
	address, err := url.Parse(request.Text("repositoryURI"))
	if err != nil || address.Host == "" || !slices.Contains([]string{"http", "https"}, address.Scheme) {
		return core.Reply{}, core.Invalid("INVALID_REPOSITORY_URI", "The repositoryURI must be an HTTP or HTTPS address.")
	}
	other := core.Find(s.Members(rest.RepositoriesPath), "repositoryType", externalRepository)
	if other != nil {
		return core.Reply{}, core.Invalid("REPOSITORY_LIMIT", "Only one external repository can be added, and %s is one.",
			core.Mention(other))
	}
	return s.saveRepository(c, core.Object{
		"uri": core.NewURI(rest.RepositoriesPath), "repositoryType": request["repositoryType"],
		"repositoryUrl": request["repositoryURI"], "totalSpace": 100 << 20,
	}, request)
}

// saveRepository keeps the login if the request has none.
func (s *Family) saveRepository(c *core.Call, doc, request core.Object) (core.Reply, error) {
	doc["name"] = request["repositoryName"]
	if err := core.FirstError(func() error { return checkExternal(doc) },
		func() error { return s.CheckName(doc) }); err != nil {
		return core.Reply{}, err
	}
	if request.Has("userName") != request.Has("password") {
		return core.Reply{}, core.Invalid("MISSING_CREDENTIALS", "A userName and a password must be given together.")
	}
	return s.Start(c, core.Job{Name: core.WriteName(c.Doc), Resource: doc, Apply: func() error {
		s.putRepository(doc)
		if request["userName"] != nil {
			s.repositoryLogins[doc.URI()] = request.Pick("userName", "password")
		}
		return nil
	}})
}

func checkExternal(repository core.Object) error {
	if repository.Text("repositoryType") != externalRepository {
		return core.Invalid("INVALID_REPOSITORY_TYPE", "Only a repository of the type %s can be added, edited or removed.",
			externalRepository)
	}
	return nil
}

// countRepositorySpace leaves the figures of a loaded repository as they are.
func (s *Family) countRepositorySpace() {
	if s.Loaded[InternalRepositoryURI] {
		return
	}
	used := 0
	for _, bundle := range s.Members(rest.FirmwarePath) {
		used += bundle.Number("bundleSize")
	}
	s.Change(InternalRepositoryURI, core.Object{"availableSpace": internalSpace - used>>10})
}

func (s *Family) checkRepositorySpace(size int) error {
	internal := core.Find(s.Members(rest.RepositoriesPath), "repositoryType", internalRepository)
	if internal != nil && size>>10 > internal.Number("availableSpace") {
		return core.Invalid("INSUFFICIENT_SPACE", "The internal repository has too little space for the bundle.").
			Advise("Remove firmware bundles that are not used.")
	}
	return nil
}
