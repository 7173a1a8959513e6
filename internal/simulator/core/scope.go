package core

import (
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"terraform-provider-oneview/internal/simulator/rest"
)

// ScopeAssignments, followed by the URI of a resource, lists its scopes.
const ScopeAssignments = rest.ScopesPath + "/resources"

var (
	scopeMembersShape = Record(Links("addedResourceUris", AnyCollection), TextLists("removedResourceUris"))
	scopeShape        = Record(ResourceFields, ScopeFields, scopeMembersShape.Fields,
		Texts("applianceId oldUri"), Section("extAttributes", Texts("type")))
	assignmentShape = Record(ResourceFields, Texts("resourceUri"), Links("scopeUris", rest.ScopesPath))
	scopeURIPattern = regexp.MustCompile(rest.ScopesPath + `/[\w-]+`)
)

func (s *Engine) serveScopes() {
	s.ResourcePrefixes = append(s.ResourcePrefixes, ScopeAssignments)
	s.ServeCRUD(&CRUD{
		Kind: Kind{Path: rest.ScopesPath, Shape: scopeShape, Types: map[int]string{0: "ScopeV3"}, DeleteNeedsETag: true},
		Prepare: func(_, doc Object) error {
			doc.Set(Object{"description": doc["description"], "state": nil, "status": nil})
			return nil
		},
		Commit: func(doc Object) {
			s.changeMembers(doc.URI(), doc)
			doc.Remove("addedResourceUris", "removedResourceUris")
		},
		CleanUp: func(doc Object) {
			for resource, scopes := range s.ScopesOf {
				s.ScopesOf[resource] = Without(scopes, doc.URI())
			}
		},
	})
	s.Handle(http.MethodPatch, rest.ScopesPath+"/{id}", s.patchScope)
	s.Handle(http.MethodGet, ScopeAssignments+"/{id}", s.getAssignment)
	s.Handle(http.MethodPut, ScopeAssignments+"/{id}", s.putAssignment)
	s.Handle(http.MethodPatch, ScopeAssignments+"/{id}", s.patchAssignment)
}

// PutScoped stores a resource that can be in scopes. Its initialScopeUris
// count only in a create, and are never read back.
func (s *Engine) PutScoped(doc Object) Object {
	uri := doc.URI()
	if s.Docs[uri] == nil {
		s.AssignScopes(uri, doc.Texts("initialScopeUris"))
	}
	stored := s.Put(uri, doc)
	delete(stored, "initialScopeUris")
	stored["scopesUri"] = ScopeAssignments + uri
	return stored
}

func (s *Engine) AssignScopes(resource string, scopes []string) {
	s.ScopesOf[resource] = Without(slices.Compact(slices.Sorted(slices.Values(scopes))), "")
}

func (s *Engine) changeMembers(scope string, change Object) {
	for _, resource := range change.Texts("addedResourceUris") {
		s.AssignScopes(resource, append(s.ScopesOf[resource], scope))
	}
	for _, resource := range change.Texts("removedResourceUris") {
		s.AssignScopes(resource, Without(s.ScopesOf[resource], scope))
	}
}

// InScopes applies a scopeUris parameter, such as "<uri> OR <uri>".
func (s *Engine) InScopes(resource, parameter string) bool {
	if parameter == "" {
		return true
	}
	wanted := scopeURIPattern.FindAllString(parameter, -1)
	held := 0
	for _, scope := range wanted {
		if slices.Contains(s.ScopesOf[resource], scope) {
			held++
		}
	}
	if strings.Contains(parameter, " AND ") {
		return held == len(wanted)
	}
	return held > 0
}

// patchScope takes one operation, which is all that HPE's clients send.
func (s *Engine) patchScope(c *Call) (Reply, error) {
	operation, err := s.OnlyOperation(c)
	if err != nil {
		return Reply{}, err
	}
	key := strings.TrimSuffix(strings.TrimPrefix(operation.Text("path"), "/"), "/-")
	_, isMembers := scopeMembersShape.Fields[key]
	members, values := Object{}, Object{}
	switch op := operation.Text("op"); {
	case isMembers && (op == "add" || op == "replace"):
		members[key] = valuesOf(operation)
		err = s.CheckValue(c, members, scopeMembersShape)
	case op == "replace" && (key == "name" || key == "description"):
		values[key] = operation.Text("value")
		err = s.CheckName(c.Doc.Clone().Set(values))
	default:
		err = UnsupportedPatch(operation)
	}
	if err != nil {
		return Reply{}, err
	}
	return s.Start(c, Job{Name: TaskUpdate, Resource: c.Doc, Apply: func() error {
		s.changeMembers(c.URI, members)
		s.Change(c.URI, values)
		return nil
	}})
}

// valuesOf gives the value of a patch operation as a list, which it may already be.
func valuesOf(operation Object) []any {
	if values, ok := operation["value"].([]any); ok {
		return values
	}
	return []any{operation["value"]}
}

func (s *Engine) CheckValue(c *Call, value Object, want Shape) error {
	return BodyCheck{Store: &s.Store, Version: c.Version}.Check("", value, want, nil)
}

func (s *Engine) getAssignment(c *Call) (Reply, error) {
	return ReplyOK(c.Doc.Pick("created", "modified", "eTag").Set(Object{
		"type": "ScopedResource", "category": "scopes", "uri": c.Path,
		"resourceUri": c.URI, "scopeUris": s.ScopesOf[c.URI],
	}))
}

func (s *Engine) putAssignment(c *Call) (Reply, error) {
	assignment, err := s.DecodeObject(c, assignmentShape)
	if err != nil {
		return Reply{}, err
	}
	return s.startAssignment(c, assignment.Texts("scopeUris"))
}

func (s *Engine) patchAssignment(c *Call) (Reply, error) {
	operations, err := s.decodePatch(c)
	if err != nil {
		return Reply{}, err
	}
	scopes := plainList(s.ScopesOf[c.URI])
	for _, operation := range operations {
		action := operation.Text("op") + " " + operation.Text("path")
		index, err := strconv.Atoi(strings.TrimPrefix(action, "remove /scopeUris/"))
		switch {
		case action == "add /scopeUris/-":
			scopes = append(scopes, operation["value"])
		case action == "replace /scopeUris":
			scopes = valuesOf(operation)
		case err == nil && index >= 0 && index < len(scopes):
			scopes = slices.Delete(scopes, index, index+1)
		default:
			return Reply{}, UnsupportedPatch(operation)
		}
	}
	assignment := Object{"scopeUris": scopes}
	if err := s.CheckValue(c, assignment, assignmentShape); err != nil {
		return Reply{}, err
	}
	return s.startAssignment(c, assignment.Texts("scopeUris"))
}

func (s *Engine) startAssignment(c *Call, scopes []string) (Reply, error) {
	if err := s.CheckIdle(c.URI); err != nil {
		return Reply{}, err
	}
	return s.Start(c, Job{Name: TaskUpdate, Resource: c.Doc, Apply: func() error {
		s.AssignScopes(c.URI, scopes)
		return nil
	}})
}

func ScopesInHeader(c *Call) []string {
	return strings.Fields(strings.ReplaceAll(c.Header.Get("Initialscopeuris"), ",", " "))
}
