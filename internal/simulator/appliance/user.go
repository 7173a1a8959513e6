package appliance

import (
	"cmp"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"terraform-provider-oneview/internal/simulator/core"
	"terraform-provider-oneview/internal/simulator/rest"
)

const (
	fullAccessRole   = "Infrastructure administrator"
	readOnlyRole     = "Read only"
	shortestPassword = 8
)

var (
	roleNames = []string{
		fullAccessRole, readOnlyRole, "Backup administrator", "Network administrator", "Scope administrator",
		"Scope operator",
		"Server administrator", "Server firmware operator", "Server profile administrator", "Server profile architect",
		"Server profile operator", "Software administrator", "Storage administrator",
	}
	builtInRoles = map[string]string{core.Username: fullAccessRole, core.ReadOnlyUsername: readOnlyRole}

	userShape = core.Record(core.StampFields,
		core.Texts("userName fullName emailAddress officePhone mobilePhone password currentPassword"),
		core.Flags("enabled replaceRoles"), permissionFields)
	permissionFields = core.Sections("permissions", core.Texts("roleName"), core.Link("scopeUri", rest.ScopesPath))
	// administeredPaths are written only with full access.
	administeredPaths = []string{
		"/rest/appliance/", rest.UsersPath, rest.DirectoriesPath, rest.AuthoritiesPath, rest.OwnCertificatePath,
		rest.LicensesPath, rest.RemoteSyslogPath, rest.AuditForwardingPath,
	}
	loginName = regexp.MustCompile(`^[A-Za-z][\w.@-]*$`)
)

func (s *Family) serveUsers() {
	k := &core.Kind{Path: rest.UsersPath, Shape: userShape, Types: map[int]string{0: "UserAndPermissions"}}
	s.ServeReads(k)
	write := func(c *core.Call) (core.Reply, error) { return s.writeUser(c, k) }
	s.Handle(http.MethodPost, rest.UsersPath, write)
	s.Handle(http.MethodPut, rest.UsersPath, write)
	s.Handle(http.MethodDelete, rest.UsersPath+"/{id}", s.deleteUser)
}

func (s *Family) addBuiltInUsers() {
	for _, name := range slices.Sorted(maps.Keys(builtInRoles)) {
		s.Put(rest.UsersPath+"/"+name, newUser(name).Set(core.Object{"permissions": s.localPermissions(name)}))
	}
}

func newUser(name string) core.Object {
	return core.Object{
		"userName": name, "enabled": true, "fullName": "", "emailAddress": "", "officePhone": "", "mobilePhone": "",
	}
}

// userNamed is nil for a built-in account, if there is no inventory.
func (s *Family) userNamed(name string) core.Object {
	for _, user := range s.Members(rest.UsersPath) {
		if strings.EqualFold(user.Text("userName"), name) {
			return user
		}
	}
	return nil
}

// userMayLogIn is false for a loaded user, whose password is not known.
func (s *Family) userMayLogIn(name, password string) bool {
	user := s.userNamed(name)
	enabled := user == nil || user.Flag("enabled")
	return password != "" && s.passwords[name] == password && enabled
}

func (s *Family) localPermissions(name string) []core.Object {
	user := s.userNamed(name)
	if user != nil {
		return user.Objects("permissions")
	}
	return []core.Object{{"roleName": builtInRoles[name], "scopeUri": nil}}
}

// writeUser serves the PUT too, which goes to the collection and names its user in the body.
func (s *Family) writeUser(c *core.Call, k *core.Kind) (core.Reply, error) {
	named, _ := s.DecodeObject(c, core.Shape{})
	existing := s.userNamed(named.Text("userName"))
	if c.Method == http.MethodPut {
		c.URI, c.Doc = existing.URI(), existing
	}
	doc, err := s.DecodeObject(c, k.Shape, c.Doc)
	name := doc.Text("userName")
	switch {
	case err != nil:
		return core.Reply{}, err
	case c.Method == http.MethodPut && existing == nil:
		return core.Reply{}, s.NotFound(rest.UsersPath + "/" + name)
	case c.Method == http.MethodPost && existing != nil:
		return core.Reply{}, core.Invalid("DUPLICATE_NAME", "The user %s already exists.", name)
	case c.Method == http.MethodPost && !loginName.MatchString(name):
		return core.Reply{}, core.Invalid("INVALID_USER_NAME", "The user name %q is not valid.", name).
			Advise("Start with a letter, and use only letters, digits and . _ - @.")
	}
	if err := core.FirstError(
		func() error { return k.CheckType(c, doc.Text("type")) },
		func() error { return s.CheckGivenETag(c, doc) },
		func() error { return mergePermissions(c.Doc, doc) },
		func() error { return checkPassword(c.Doc, doc) },
		func() error { return s.checkOwnAccount(c, doc) },
	); err != nil {
		return core.Reply{}, err
	}
	return core.ReplyOK(k.Render(s.saveUser(c.Doc, doc), c.Version))
}

// mergePermissions adds to those that the user has, unless replaceRoles is true.
func mergePermissions(old, doc core.Object) error {
	permissions := []core.Object{}
	if !doc.Flag("replaceRoles") {
		permissions = append(permissions, old.Objects("permissions")...)
	}
	for _, sent := range doc.Objects("permissions") {
		if slices.ContainsFunc(permissions, func(held core.Object) bool { return grantOf(held) == grantOf(sent) }) {
			continue
		}
		if !slices.Contains(roleNames, sent.Text("roleName")) {
			return core.Invalid("INVALID_ROLE", "The role %q does not exist.", sent.Text("roleName")).
				Detail("The roles are %s.", strings.Join(roleNames, ", "))
		}
		permissions = append(permissions, sent.Pick("roleName", "scopeUri"))
	}
	doc.Set(core.Object{"permissions": permissions})
	if len(permissions) == 0 {
		return core.Invalid("MISSING_PARAMETER", "At least one role is required.")
	}
	return nil
}

func grantOf(permission core.Object) string {
	return permission.Text("roleName") + " " + permission.Text("scopeUri")
}

func grantsOf(user core.Object) (grants []string) {
	for _, permission := range user.Objects("permissions") {
		grants = append(grants, grantOf(permission))
	}
	slices.Sort(grants)
	return grants
}

func checkPassword(old, doc core.Object) error {
	setsPassword := old == nil || doc.Has("password")
	if setsPassword && len(doc.Text("password")) < shortestPassword {
		return core.Invalid("INVALID_PASSWORD", "A password of at least %d characters is required.", shortestPassword)
	}
	return nil
}

func (s *Family) checkOwnAccount(c *core.Call, doc core.Object) error {
	switch {
	case !c.Session.IsUser(c.Doc):
	case doc["enabled"] == false || !slices.Equal(grantsOf(doc), grantsOf(c.Doc)):
		return core.Refusal(http.StatusForbidden, "OWN_ACCOUNT",
			"Users cannot change their own roles, or disable themselves.")
	case doc.Has("password") && doc.Text("currentPassword") != s.passwords[c.Session.User]:
		return core.Invalid("INVALID_PASSWORD", "Users who change their own password must give the current one.")
	}
	return nil
}

func (s *Family) saveUser(old, doc core.Object) core.Object {
	name := cmp.Or(old.Text("userName"), doc.Text("userName"))
	if doc.Has("password") {
		s.passwords[strings.ToLower(name)] = doc.Text("password")
	}
	doc.Remove("type", "password", "currentPassword", "replaceRoles")
	for key, unset := range newUser(name).Set(old) {
		_, known := userShape.Fields[key]
		if known && doc[key] == nil {
			doc[key] = unset
		}
	}
	saved := s.Put(cmp.Or(old.URI(), rest.UsersPath+"/"+name), doc.Set(core.Object{"userName": name}))
	if !saved.Flag("enabled") {
		s.endSessionsOf(saved)
	}
	return saved
}

func (s *Family) deleteUser(c *core.Call) (core.Reply, error) {
	if err := s.CheckGivenETag(c, nil); err != nil {
		return core.Reply{}, err
	}
	name := strings.ToLower(c.Doc.Text("userName"))
	if c.Session.IsUser(c.Doc) || name == core.Username {
		return core.Reply{}, core.Refusal(http.StatusForbidden, "OWN_ACCOUNT", "Users can delete neither themselves nor %s.",
			core.Username)
	}
	s.endSessionsOf(c.Doc)
	delete(s.passwords, name)
	s.Forget(c.URI)
	return core.Reply{Status: http.StatusNoContent}, nil
}

func (s *Family) endSessionsOf(user core.Object) {
	maps.DeleteFunc(s.Sessions, func(_ string, se *core.Session) bool { return se.IsUser(user) })
}

// userMayWrite is coarser than an appliance: it does not tell the specialised roles apart.
func (s *Family) userMayWrite(c *core.Call) bool {
	permissions := s.localPermissions(c.Session.User)
	if domain := c.Session.Domain; domain != core.LocalDomain {
		if domain == core.DirectoryDomain && s.directoryNamed(domain) == nil {
			return true // The built-in directory has no groups.
		}
		permissions = s.directoryPermissions(domain, c.Session.User)
	}
	concernsAppliance := slices.ContainsFunc(administeredPaths, func(path string) bool {
		return strings.HasPrefix(c.Path, path)
	})
	return slices.ContainsFunc(permissions, func(permission core.Object) bool {
		role, scope := permission.Text("roleName"), permission.Text("scopeUri")
		switch {
		case role == readOnlyRole:
			return false
		case concernsAppliance:
			return role == fullAccessRole && scope == ""
		default:
			return scope == "" || slices.Contains(s.scopesWritten(c), scope)
		}
	})
}

// scopesWritten gives the scopes of what a request changes, or that it names for what it creates.
func (s *Family) scopesWritten(c *core.Call) []string {
	_, uri := s.PatternOf(c.Path)
	if s.Docs[uri] != nil || c.Method != http.MethodPost {
		return s.ScopesOf[uri]
	}
	body, _ := s.DecodeObject(c, core.Shape{})
	return slices.Concat(body.Texts("initialScopeUris"), core.ScopesInHeader(c), s.ScopesOf[body.Text("resourceUri")])
}
