package appliance

import (
	"net/http"
	"regexp"
	"strings"

	"github.com/google/uuid"

	"terraform-provider-oneview/internal/simulator/core"
	"terraform-provider-oneview/internal/simulator/devices"
	"terraform-provider-oneview/internal/simulator/rest"
)

const (
	serviceBinding      = "SERVICE_ACCOUNT"
	directoryServerType = "LoginDomainDirectoryServerInfoDto"
	groupType           = "LoginDomainGroupPermission"
)

var (
	directoryShape = core.Record(core.StampFields,
		core.Texts("name loginDomain baseDN authnType"), core.TextLists("orgUnits"),
		core.Enum("authProtocol", "AD LDAP"), core.Enum("userNamingAttribute", "CN UID"),
		core.Enum("directoryBindingType", "USER_ACCOUNT "+serviceBinding),
		core.Section("credential", core.Texts("userName password")),
		core.Sections("directoryServers", core.StampFields, core.Texts(`directoryServerIpAddress directoryServerSSLPortNumber
			directoryServerCertificateStatus directoryServerCertificateBase64Data serverStatus`)))
	groupFields = core.Join(core.StampFields, core.Texts("loginDomain egroup"), permissionFields)

	distinguishedName = regexp.MustCompile(`^[A-Za-z]+=(\\.|[^,\\])+(, *[A-Za-z]+=(\\.|[^,\\])+)*$`)
)

func (s *Family) serveDirectories() {
	s.DirectoryAdmits = s.directoryAdmits
	directories := &core.Kind{
		Path: rest.DirectoriesPath, Shape: directoryShape, Types: map[int]string{0: "LoginDomainConfigV600"},
		DeleteNeedsETag: true,
	}
	s.ServeReads(directories)
	write := func(c *core.Call) (core.Reply, error) { return s.writeDirectory(c, directories) }
	s.Handle(http.MethodPost, directories.Path, write)
	s.Handle(http.MethodPut, directories.Path+"/{id}", write)
	s.Handle(http.MethodDelete, directories.Path+"/{id}", func(c *core.Call) (core.Reply, error) {
		return s.deleteNow(c, directories, s.releaseDirectory)
	})

	groups := &core.Kind{
		Path: rest.DirectoryGroupsPath, Shape: core.Record(groupFields), Types: map[int]string{0: groupType},
		DeleteNeedsETag: true,
	}
	s.ServeReads(groups)
	writeGroup := func(c *core.Call) (core.Reply, error) { return s.writeGroup(c, groups) }
	s.Handle(http.MethodPost, groups.Path, writeGroup)
	s.Handle(http.MethodPut, groups.Path, writeGroup)
	s.Handle(http.MethodDelete, groups.Path+"/{id}", func(c *core.Call) (core.Reply, error) {
		return s.deleteNow(c, groups, func(core.Object) error { return nil })
	})
}

// deleteNow needs no task. Release may refuse, and otherwise lets go of what the object holds.
func (s *Family) deleteNow(c *core.Call, k *core.Kind, release func(core.Object) error) (core.Reply, error) {
	if factorySettings[c.URI] != nil {
		return core.Reply{}, s.NoRoute(c, c.URI)
	}
	if err := s.CheckDelete(c, k); err != nil {
		return core.Reply{}, err
	}
	if err := release(c.Doc); err != nil {
		return core.Reply{}, err
	}
	s.Forget(c.URI)
	return core.Reply{Status: http.StatusNoContent}, nil
}

func (s *Family) directoryNamed(name string) core.Object {
	for _, directory := range s.Members(rest.DirectoriesPath) {
		if strings.EqualFold(directory.Name(), name) {
			return directory
		}
	}
	return nil
}

func (s *Family) writeDirectory(c *core.Call, k *core.Kind) (core.Reply, error) {
	doc, err := s.DecodeResource(c, k)
	if err != nil {
		return core.Reply{}, err
	}
	err = core.FirstError(func() error { return s.checkDirectory(doc) }, func() error { return s.bind(doc) })
	if err != nil {
		return core.Reply{}, err
	}
	credential := doc.Child("credential")
	delete(s.secrets, doc.URI())
	if doc.Text("directoryBindingType") == serviceBinding {
		s.secrets[doc.URI()], credential["password"] = credential.Text("password"), nil
	} else {
		doc["credential"] = nil // It has only proved the connection.
	}
	doc.Set(core.Object{"loginDomain": core.IDOf(doc.URI()), "orgUnits": doc.Texts("orgUnits")})
	if c.Doc != nil && c.Doc.Name() != doc.Name() {
		for _, group := range s.MembersWith(rest.DirectoryGroupsPath, "loginDomain", c.Doc.Name()) {
			s.Change(group.URI(), core.Object{"loginDomain": doc.Name()})
		}
	}
	saved := s.Put(doc.URI(), doc)
	s.listDirectories()
	return core.ReplyOK(k.Render(saved, c.Version))
}

func (s *Family) checkDirectory(doc core.Object) error {
	err := core.RequireFields(doc, "name", "authProtocol", "baseDN", "directoryBindingType", "authnType",
		"userNamingAttribute")
	namesake := s.directoryNamed(doc.Name())
	switch {
	case err != nil:
		return err
	case strings.EqualFold(doc.Name(), core.LocalDomain), namesake != nil && namesake.URI() != doc.URI():
		return core.Invalid("AUTHN_LOGINDOMAIN_DUPLICATE_NAME", "A directory with the name %s already exists.", doc.Name())
	case doc.Text("authProtocol") == "LDAP" && len(doc.Texts("orgUnits")) == 0:
		return core.Invalid("MISSING_PARAMETER", "An OpenLDAP directory needs at least one of orgUnits.")
	case len(doc.Objects("directoryServers")) == 0:
		return core.Invalid("MISSING_PARAMETER", "At least one of directoryServers is required.")
	}
	for _, server := range doc.Objects("directoryServers") {
		if server.Text("type") != directoryServerType {
			return core.Invalid("INVALID_RESOURCE_TYPE", "The type of each of the directoryServers must be %q.", directoryServerType)
		}
		if err := core.RequireFields(server, "directoryServerIpAddress", "directoryServerSSLPortNumber"); err != nil {
			return err
		}
	}
	return nil
}

// bind logs in to each of a directory's servers. It makes no connection.
func (s *Family) bind(directory core.Object) error {
	credential := directory.Child("credential")
	for _, server := range directory.Objects("directoryServers") {
		host := server.Text("directoryServerIpAddress")
		login := core.Object{"hostname": host, "username": credential["userName"], "password": credential["password"]}
		if err := devices.CheckCredentialsGiven(login); err != nil {
			return err
		}
		if s.meetIssuer(host); !s.trustsDirectoryServer(host) {
			return core.Invalid("AUTHN_LOGINDOMAIN_SERVER_NOT_TRUSTED", "The certificate of %s is not trusted.", host).
				Advise("Add the certificate, or the authority that signed it, and try again.")
		}
		if err := s.devices.LogInToDevice(login); err != nil {
			return core.Invalid("AUTHN_LOGINDOMAIN_SERVER_AUTHENTICATION_ERROR", "The appliance cannot log in to %s.", host).
				Detail("%v", err)
		}
	}
	return nil
}

// releaseDirectory takes the groups along, and gives the default back to local logins.
func (s *Family) releaseDirectory(directory core.Object) error {
	settings := s.settingsAt(rest.LoginSettingsPath)
	if settings.Child("defaultLoginDomain").URI() == directory.URI() {
		if !settings.Flag("allowLocalLogin") {
			return core.Invalid("AUTHN_LOGINDOMAIN_IS_DEFAULT", "The default directory cannot be deleted while local logins are disabled.")
		}
		s.Change(settings.URI(), core.Object{"defaultLoginDomain": localLoginDomain})
	}
	for _, group := range s.MembersWith(rest.DirectoryGroupsPath, "loginDomain", directory.Name()) {
		s.Forget(group.URI())
	}
	s.Forget(directory.URI())
	s.listDirectories()
	return nil
}

// writeGroup serves the PUT too, which goes to the collection and names its group in the body.
func (s *Family) writeGroup(c *core.Call, k *core.Kind) (core.Reply, error) {
	shape := core.Record(core.Texts("type"), core.Section("credentials", core.Texts("userName password")),
		core.Section("group2PermissionPerGroup", groupFields))
	named, _ := s.DecodeObject(c, core.Shape{})
	wanted := named.Child("group2PermissionPerGroup")
	directory, existing := s.directoryNamed(wanted.Text("loginDomain")), s.groupLike(wanted)
	body, err := s.DecodeObject(c, shape, core.Object{"group2PermissionPerGroup": existing})
	group, dn := body.Child("group2PermissionPerGroup"), wanted.Text("egroup")
	switch {
	case err != nil:
		return core.Reply{}, err
	case directory == nil:
		return core.Reply{}, core.Invalid("AUTHN_LOGINDOMAIN_NOT_FOUND", "The directory %q was not found.",
			wanted.Text("loginDomain"))
	case !distinguishedName.MatchString(dn):
		return core.Reply{}, core.Invalid("AUTHN_LOGINDOMAIN_GROUP_NOT_FOUND", "The directory has no group %q.", dn)
	case c.Method == http.MethodPut && existing == nil:
		return core.Reply{}, s.NotFound(k.Path + "/" + dn)
	case c.Method == http.MethodPost && existing != nil:
		return core.Reply{}, core.Invalid("DUPLICATE_NAME", "The group %s already exists.", dn)
	}
	if err := core.FirstError(
		func() error { return k.CheckType(c, group.Text("type")) },
		func() error { return mergePermissions(nil, group) },
		func() error { return s.bindForGroup(directory, body.Child("credentials")) },
	); err != nil {
		return core.Reply{}, err
	}
	saved := core.Object{"uri": k.Path + "/" + uuid.NewString(), "loginDomain": directory.Name(), "egroup": dn}
	saved.Set(existing).Set(group.Pick("permissions"))
	return core.ReplyOK(k.Render(s.Put(saved.URI(), saved), c.Version))
}

// bindForGroup needs credentials where the directory keeps none.
func (s *Family) bindForGroup(directory, credentials core.Object) error {
	if directory.Text("directoryBindingType") == serviceBinding {
		return nil
	}
	return s.bind(directory.Clone().Set(core.Object{"credential": credentials}))
}

func (s *Family) groupLike(wanted core.Object) core.Object {
	for _, group := range s.Members(rest.DirectoryGroupsPath) {
		sameDirectory := strings.EqualFold(group.Text("loginDomain"), wanted.Text("loginDomain"))
		if sameDirectory && strings.EqualFold(group.Text("egroup"), wanted.Text("egroup")) {
			return group
		}
	}
	return nil
}

// directoryPermissions takes each group to have one member, whose name is the group's common name.
func (s *Family) directoryPermissions(domain, user string) (permissions []core.Object) {
	for _, group := range s.Members(rest.DirectoryGroupsPath) {
		first, _, _ := strings.Cut(group.Text("egroup"), ",")
		if strings.EqualFold(group.Text("loginDomain"), domain) && strings.EqualFold(first, "CN="+user) {
			permissions = append(permissions, group.Objects("permissions")...)
		}
	}
	return permissions
}

func (s *Family) directoryAdmits(domain, user, password string) (admitted, exists bool) {
	directory, reached := s.directoryNamed(domain), false
	for _, server := range directory.Objects("directoryServers") {
		reached = reached || s.trustsDirectoryServer(server.Text("directoryServerIpAddress"))
	}
	return reached && password == core.Password && len(s.directoryPermissions(domain, user)) > 0, directory != nil
}
