package simulator

import (
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// scopeAssignments, followed by the URI of a resource, lists its scopes.
const scopeAssignments = ScopesPath + "/resources"

var (
	scopeMembersShape = record(links("addedResourceUris", anyCollection), textLists("removedResourceUris"))
	scopeShape        = record(resourceFields, scopeFields, scopeMembersShape.fields,
		texts("applianceId oldUri"), section("extAttributes", texts("type")))
	assignmentShape = record(resourceFields, texts("resourceUri"), links("scopeUris", ScopesPath))
	scopeURIPattern = regexp.MustCompile(ScopesPath + `/[\w-]+`)
)

func (s *Simulator) serveScopes() {
	s.serveCRUD(&crud{
		kind: kind{path: ScopesPath, shape: scopeShape, types: map[int]string{0: "ScopeV3"}, deleteNeedsETag: true},
		prepare: func(_, doc object) error {
			doc.set(object{"description": doc["description"], "state": nil, "status": nil})
			return nil
		},
		commit: func(doc object) {
			s.changeMembers(doc.uri(), doc)
			doc.remove("addedResourceUris", "removedResourceUris")
		},
		cleanUp: func(doc object) {
			for resource, scopes := range s.scopesOf {
				s.scopesOf[resource] = without(scopes, doc.uri())
			}
		},
	})
	s.handle(http.MethodPatch, ScopesPath+"/{id}", s.patchScope)
	s.handle(http.MethodGet, scopeAssignments+"/{id}", s.getAssignment)
	s.handle(http.MethodPut, scopeAssignments+"/{id}", s.putAssignment)
	s.handle(http.MethodPatch, scopeAssignments+"/{id}", s.patchAssignment)
}

// putScoped stores a resource that can be in scopes. Its initialScopeUris
// count only in a create, and are never read back.
func (s *Simulator) putScoped(doc object) object {
	uri := doc.uri()
	if s.docs[uri] == nil {
		s.assignScopes(uri, doc.texts("initialScopeUris"))
	}
	stored := s.put(uri, doc)
	delete(stored, "initialScopeUris")
	stored["scopesUri"] = scopeAssignments + uri
	return stored
}

func (s *Simulator) assignScopes(resource string, scopes []string) {
	s.scopesOf[resource] = without(slices.Compact(slices.Sorted(slices.Values(scopes))), "")
}

func (s *Simulator) changeMembers(scope string, change object) {
	for _, resource := range change.texts("addedResourceUris") {
		s.assignScopes(resource, append(s.scopesOf[resource], scope))
	}
	for _, resource := range change.texts("removedResourceUris") {
		s.assignScopes(resource, without(s.scopesOf[resource], scope))
	}
}

// inScopes applies a scopeUris parameter, such as "<uri> OR <uri>".
func (s *Simulator) inScopes(resource, parameter string) bool {
	if parameter == "" {
		return true
	}
	wanted := scopeURIPattern.FindAllString(parameter, -1)
	held := 0
	for _, scope := range wanted {
		if slices.Contains(s.scopesOf[resource], scope) {
			held++
		}
	}
	if strings.Contains(parameter, " AND ") {
		return held == len(wanted)
	}
	return held > 0
}

func (s *Simulator) patchScope(c *call) (reply, error) {
	operations, err := s.beginPatch(c)
	if err != nil {
		return reply{}, err
	}
	change := object{}
	for _, operation := range operations {
		key := strings.TrimSuffix(strings.TrimPrefix(operation.text("path"), "/"), "/-")
		_, known := scopeMembersShape.fields[key]
		if op := operation.text("op"); !known || (op != "add" && op != "replace") {
			return reply{}, unsupportedPatch(operation)
		}
		change[key] = append(plainList(change.texts(key)), valuesOf(operation)...)
		if err := s.checkValue(c, change, scopeMembersShape); err != nil {
			return reply{}, err
		}
	}
	return s.start(c, job{name: TaskUpdate, resource: c.doc, apply: func() error {
		s.changeMembers(c.uri, change)
		s.change(c.uri, nil)
		return nil
	}})
}

// valuesOf gives the value of a patch operation as a list, which it may already be.
func valuesOf(operation object) []any {
	if values, ok := operation["value"].([]any); ok {
		return values
	}
	return []any{operation["value"]}
}

func (s *Simulator) checkValue(c *call, value object, want shape) error {
	return bodyCheck{store: &s.store, version: c.version}.check("", value, want, nil)
}

func (s *Simulator) getAssignment(c *call) (reply, error) {
	return replyOK(c.doc.pick("created", "modified", "eTag").set(object{
		"type": "ScopedResource", "category": "scopes", "uri": c.Path,
		"resourceUri": c.uri, "scopeUris": s.scopesOf[c.uri],
	}))
}

func (s *Simulator) putAssignment(c *call) (reply, error) {
	assignment, err := s.decodeObject(c, assignmentShape)
	if err != nil {
		return reply{}, err
	}
	return s.startAssignment(c, assignment.texts("scopeUris"))
}

func (s *Simulator) patchAssignment(c *call) (reply, error) {
	operations, err := s.decodePatch(c)
	if err != nil {
		return reply{}, err
	}
	scopes := plainList(s.scopesOf[c.uri])
	for _, operation := range operations {
		action := operation.text("op") + " " + operation.text("path")
		index, err := strconv.Atoi(strings.TrimPrefix(action, "remove /scopeUris/"))
		switch {
		case action == "add /scopeUris/-":
			scopes = append(scopes, operation["value"])
		case action == "replace /scopeUris":
			scopes = valuesOf(operation)
		case err == nil && index >= 0 && index < len(scopes):
			scopes = slices.Delete(scopes, index, index+1)
		default:
			return reply{}, unsupportedPatch(operation)
		}
	}
	assignment := object{"scopeUris": scopes}
	if err := s.checkValue(c, assignment, assignmentShape); err != nil {
		return reply{}, err
	}
	return s.startAssignment(c, assignment.texts("scopeUris"))
}

func (s *Simulator) startAssignment(c *call, scopes []string) (reply, error) {
	if err := s.checkIdle(c.uri); err != nil {
		return reply{}, err
	}
	return s.start(c, job{name: TaskUpdate, resource: c.doc, apply: func() error {
		s.assignScopes(c.uri, scopes)
		return nil
	}})
}
