package scope_test

import (
	"fmt"
	"net/http"
	"slices"
	"testing"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/simulator"
)

// team is a scope, and networks that may join it.
type team struct {
	*acctest.Resource
	t       *testing.T
	env     *acctest.Env
	a, b, c string
}

func newTeam(t *testing.T) team {
	t.Parallel()
	env := acctest.New(t)
	return team{env.Resource("oneview_scope"), t, env, env.Ethernet("a", 1), env.Ethernet("b", 2), env.Ethernet("c", 3)}
}

func config(format string, args ...any) string {
	return "name = \"team\"\n" + fmt.Sprintf(format, args...)
}

func (s team) expectMembers(want ...string) {
	s.t.Helper()
	got := slices.DeleteFunc([]string{s.a, s.b, s.c}, func(uri string) bool {
		return !slices.Contains(s.env.Get(lifecycle.ScopeAssignments(uri)).Strings("scopeUris"), s.URI())
	})
	if !slices.Equal(got, want) {
		s.t.Errorf("the members are %q, want %q", got, want)
	}
}

// assign gives an object just these scopes, as somebody outside Terraform.
func (s team) assign(uri string, scopes ...string) {
	s.env.Send(http.MethodPut, lifecycle.ScopeAssignments(uri), s.env.JSON(`{"scopeUris": %q}`, scopes))
}

func TestAddedMembers(t *testing.T) {
	s := newTeam(t)
	both := config("added_resource_uris = [%q, %q]", s.a, s.b)
	s.Converge(both)
	s.expectMembers(s.a, s.b)

	s.assign(s.a)
	s.assign(s.c, s.URI())
	s.Converge(both)
	s.expectMembers(s.a, s.b, s.c)

	s.Converge(config("added_resource_uris = [%q]", s.b))
	s.expectMembers(s.b, s.c)
	s.Converge(config("added_resource_uris = []"))
	s.expectMembers(s.c)
}

func TestRemovingTheArgumentLeavesTheMembers(t *testing.T) {
	s := newTeam(t)
	s.Converge(config("added_resource_uris = [%q]", s.a))
	s.Converge(config(`description = "Team A"`))
	s.expectMembers(s.a)
}

func TestRemovedMembersAreKeptOut(t *testing.T) {
	s := newTeam(t)
	without := config("removed_resource_uris = [%q]", s.a)
	s.Converge(without)
	s.assign(s.a, s.URI())
	s.assign(s.b, s.URI())
	s.Converge(without)
	s.expectMembers(s.b)
	s.env.ExpectError(s.Apply(without+fmt.Sprintf("\nadded_resource_uris = [%q]", s.a)), "Contradictory", s.a)
}

func TestMemberThatDoesNotExistFailsAndKeepsTheScope(t *testing.T) {
	s := newTeam(t)
	s.env.Send(http.MethodDelete, s.c, nil)
	s.env.ExpectError(s.Apply(config("added_resource_uris = [%q]", s.c)), s.c)
	s.env.Expect(s.State(), acctest.Want{"uri": s.env.URI(simulator.ScopesPath, "team"), "added_resource_uris.#": "0"})
}

func TestLookup(t *testing.T) {
	s := newTeam(t)
	s.Converge(config(`description = "Team A"`))
	found, _ := s.env.Lookup("oneview_scope", `name = "team"`)
	s.env.Expect(found, acctest.Want{"uri": s.URI(), "description": "Team A"})
	_, diagnostics := s.env.Lookup("oneview_scope", `name = "tea"`)
	s.env.ExpectError(diagnostics, `named "tea"`)
}
