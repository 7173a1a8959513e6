package simulator

import (
	"net/http"
	"slices"
	"strings"
)

// mayWrite is coarser than an appliance: it does not tell the specialised roles apart.
func (s *Simulator) mayWrite(c *call) bool {
	if c.session.domain != localDomain {
		return true
	}
	concernsAppliance := strings.HasPrefix(c.Path, UsersPath) || strings.HasPrefix(c.Path, "/rest/appliance/")
	return slices.ContainsFunc(s.localPermissions(c.session.user), func(permission object) bool {
		switch role, scope := permission.text("roleName"), permission.text("scopeUri"); {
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
func (s *Simulator) scopesWritten(c *call) []string {
	if _, uri := s.patternOf(c.Path); s.docs[uri] != nil || c.Method != http.MethodPost {
		return s.scopesOf[uri]
	}
	body, _ := s.decodeObject(c, shape{})
	return slices.Concat(body.texts("initialScopeUris"), scopesInHeader(c), s.scopesOf[body.text("resourceUri")])
}
