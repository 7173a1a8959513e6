package simulator

import (
	"cmp"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
)

// UsersPath is the collection of local users.
const UsersPath = "/rest/users"

const (
	fullAccessRole   = "Infrastructure administrator"
	readOnlyRole     = "Read only"
	shortestPassword = 8
)

var (
	roleNames = []string{
		fullAccessRole, readOnlyRole, "Backup administrator", "Network administrator", "Scope administrator", "Scope operator",
		"Server administrator", "Server firmware operator", "Server profile administrator", "Server profile architect",
		"Server profile operator", "Software administrator", "Storage administrator",
	}
	builtInRoles = map[string]string{Username: fullAccessRole, ReadOnlyUsername: readOnlyRole}

	userShape = record(stampFields, texts("userName fullName emailAddress officePhone mobilePhone password currentPassword"),
		flags("enabled replaceRoles"), sections("permissions", texts("roleName"), link("scopeUri", ScopesPath)))
	loginName = regexp.MustCompile(`^[A-Za-z][\w.@-]*$`)
)

func (s *Simulator) serveUsers() {
	k := &kind{path: UsersPath, shape: userShape, types: map[int]string{0: "UserAndPermissions"}}
	s.serveReads(k)
	write := func(c *call) (reply, error) { return s.writeUser(c, k) }
	s.handle(http.MethodPost, UsersPath, write)
	s.handle(http.MethodPut, UsersPath, write)
	s.handle(http.MethodDelete, UsersPath+"/{id}", s.deleteUser)
}

func (s *Simulator) addBuiltInUsers() {
	for _, name := range slices.Sorted(maps.Keys(builtInRoles)) {
		s.put(UsersPath+"/"+name, newUser(name).set(object{"permissions": s.localPermissions(name)}))
	}
}

func newUser(name string) object {
	return object{"userName": name, "enabled": true, "fullName": "", "emailAddress": "", "officePhone": "", "mobilePhone": ""}
}

// userNamed is nil for a built-in account, if there is no inventory.
func (s *Simulator) userNamed(name string) object {
	for _, user := range s.members(UsersPath) {
		if strings.EqualFold(user.text("userName"), name) {
			return user
		}
	}
	return nil
}

// mayLogIn is false for a loaded user, whose password is not known.
func (s *Simulator) mayLogIn(name, password string) bool {
	user := s.userNamed(name)
	return password != "" && s.passwords[name] == password && (user == nil || user.flag("enabled"))
}

func (s *Simulator) localPermissions(name string) []object {
	if user := s.userNamed(name); user != nil {
		return user.objects("permissions")
	}
	return []object{{"roleName": builtInRoles[name], "scopeUri": nil}}
}

// writeUser serves the PUT too, which goes to the collection and names its user in the body.
func (s *Simulator) writeUser(c *call, k *kind) (reply, error) {
	named, _ := s.decodeObject(c, shape{})
	existing := s.userNamed(named.text("userName"))
	if c.Method == http.MethodPut {
		c.uri, c.doc = existing.uri(), existing
	}
	doc, err := s.decodeObject(c, k.shape, c.doc)
	switch name := doc.text("userName"); {
	case err != nil:
		return reply{}, err
	case c.Method == http.MethodPut && existing == nil:
		return reply{}, s.notFound(UsersPath + "/" + name)
	case c.Method == http.MethodPost && existing != nil:
		return reply{}, invalid("DUPLICATE_NAME", "The user %s already exists.", name)
	case c.Method == http.MethodPost && !loginName.MatchString(name):
		return reply{}, invalid("INVALID_USER_NAME", "The user name %q is not valid.", name).
			advise("Start with a letter, and use only letters, digits and . _ - @.")
	}
	if err := firstError(
		func() error { return k.checkType(c, doc.text("type")) },
		func() error { return s.checkGivenETag(c, doc) },
		func() error { return settlePermissions(c.doc, doc) },
		func() error { return checkPassword(c.doc, doc) },
		func() error { return s.checkOwnAccount(c, doc) },
	); err != nil {
		return reply{}, err
	}
	return replyOK(k.render(s.saveUser(c.doc, doc), c.version))
}

// settlePermissions adds to those that the user has, unless replaceRoles is true.
func settlePermissions(old, doc object) error {
	permissions := []object{}
	if !doc.flag("replaceRoles") {
		permissions = append(permissions, old.objects("permissions")...)
	}
	for _, sent := range doc.objects("permissions") {
		if slices.ContainsFunc(permissions, func(held object) bool { return grantOf(held) == grantOf(sent) }) {
			continue
		}
		if !slices.Contains(roleNames, sent.text("roleName")) {
			return invalid("INVALID_ROLE", "The role %q does not exist.", sent.text("roleName")).detail("The roles are %s.", strings.Join(roleNames, ", "))
		}
		permissions = append(permissions, sent.pick("roleName", "scopeUri"))
	}
	if doc.set(object{"permissions": permissions}); len(permissions) == 0 {
		return invalid("MISSING_PARAMETER", "A user needs at least one role.")
	}
	return nil
}

func grantOf(permission object) string {
	return permission.text("roleName") + " " + permission.text("scopeUri")
}

func grantsOf(user object) (grants []string) {
	for _, permission := range user.objects("permissions") {
		grants = append(grants, grantOf(permission))
	}
	slices.Sort(grants)
	return grants
}

func checkPassword(old, doc object) error {
	if (old == nil || doc.has("password")) && len(doc.text("password")) < shortestPassword {
		return invalid("INVALID_PASSWORD", "A password of at least %d characters is required.", shortestPassword)
	}
	return nil
}

func (s *Simulator) checkOwnAccount(c *call, doc object) error {
	switch {
	case !c.session.isUser(c.doc):
	case doc["enabled"] == false || !slices.Equal(grantsOf(doc), grantsOf(c.doc)):
		return refusal(http.StatusForbidden, "OWN_ACCOUNT", "Users cannot change their own roles, or disable themselves.")
	case doc.has("password") && doc.text("currentPassword") != s.passwords[c.session.user]:
		return invalid("INVALID_PASSWORD", "Users who change their own password must give the current one.")
	}
	return nil
}

func (s *Simulator) saveUser(old, doc object) object {
	name := cmp.Or(old.text("userName"), doc.text("userName"))
	if doc.has("password") {
		s.passwords[strings.ToLower(name)] = doc.text("password")
	}
	doc.remove("type", "password", "currentPassword", "replaceRoles")
	for key, unset := range newUser(name).set(old) {
		if _, known := userShape.fields[key]; known && doc[key] == nil {
			doc[key] = unset
		}
	}
	saved := s.put(cmp.Or(old.uri(), UsersPath+"/"+name), doc.set(object{"userName": name}))
	if !saved.flag("enabled") {
		s.endSessionsOf(saved)
	}
	return saved
}

func (s *Simulator) deleteUser(c *call) (reply, error) {
	if err := s.checkGivenETag(c, nil); err != nil {
		return reply{}, err
	}
	name := strings.ToLower(c.doc.text("userName"))
	if c.session.isUser(c.doc) || name == Username {
		return reply{}, refusal(http.StatusForbidden, "OWN_ACCOUNT", "Users can delete neither themselves nor %s.", Username)
	}
	s.endSessionsOf(c.doc)
	delete(s.passwords, name)
	s.forget(c.uri)
	return reply{status: http.StatusNoContent}, nil
}

func (s *Simulator) endSessionsOf(user object) {
	maps.DeleteFunc(s.sessions, func(_ string, se *session) bool { return se.isUser(user) })
}
