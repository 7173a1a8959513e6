package client

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"terraform-provider-oneview/internal/jsondoc"
)

var (
	awkwardNames = []string{
		"web_01", "web-01", "web-011", "50%", "500", "O'Neill", "R&D Zürich", `say "hi"`, `a\b`, "a/../b?c#d", "日本", " padded ",
		"Twin", "TWIN", "x' OR name matches '%", strings.Repeat("é", maxPatternBytes),
	}
	nameFilter = regexp.MustCompile(`^"name matches '([^'"\\]+)'"$`)
)

// passes applies a filter as OneView documents it.
func passes(t *testing.T, filter, name string) bool {
	t.Helper()
	parts := nameFilter.FindStringSubmatch(filter)
	if parts == nil {
		t.Errorf("malformed filter %s", filter)
		return false
	}
	pattern := strings.NewReplacer("%", ".*", "_", ".").Replace(regexp.QuoteMeta(parts[1]))
	return regexp.MustCompile("(?is)^" + pattern + "$").MatchString(name)
}

// collectionOf lists the names that keep lets through a filter.
func collectionOf(names []string, keep func(filter, name string) bool) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		members := jsondoc.Array{}
		for i, name := range names {
			if filter := r.FormValue("filter"); filter == "" || keep(filter, name) {
				members = append(members, jsondoc.Object{"name": name, "uri": fmt.Sprintf("/rest/things/%d", i), "serial": fmt.Sprintf("SN%d", i)})
			}
		}
		_ = json.NewEncoder(w).Encode(jsondoc.Object{"members": members})
	}
}

func unfiltered(names ...string) http.HandlerFunc {
	return collectionOf(names, func(string, string) bool { return true })
}

func TestFindResolvesAwkwardNames(t *testing.T) {
	t.Parallel()
	forEach(t, map[string]http.HandlerFunc{
		"filter applied": collectionOf(awkwardNames, func(filter, name string) bool { return passes(t, filter, name) }),
		"filter ignored": unfiltered(awkwardNames...),
		"filter misread": collectionOf(awkwardNames, func(string, string) bool { return false }),
		"filter refused": func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Query().Has("filter") {
				refuse(400, "INVALID_FILTER", "No.")(w, r)
				return
			}
			unfiltered(awkwardNames...)(w, r)
		},
	}, func(t *testing.T, a *appliance, collection http.HandlerFunc) {
		a.on(getThings, collection)
		c := a.client()
		wanted := map[string]string{" r&d ZÜRICH ": "R&D Zürich", "padded": " padded "}
		for _, name := range awkwardNames {
			wanted[name] = name
		}
		for typed, want := range wanted {
			found, err := c.Find(t.Context(), things, typed)
			succeed(t, err)
			expectEqual(t, typed, found.String("name"), want)
		}
	})
}

func TestNamedReturnsEveryLooseMatch(t *testing.T) {
	t.Parallel()
	a := newAppliance(t)
	a.on(getThings, unfiltered("a", "ab", " A", ""))
	for name, want := range map[string]string{"a": "a A", "b": "", " ": ""} {
		named, err := a.client().Named(t.Context(), things, name)
		succeed(t, err)
		expectEqual(t, name, namesOf(named), want)
	}
}

func TestFindByURIOrAlias(t *testing.T) {
	t.Parallel()
	a := newAppliance(t)
	a.on(getThing, aThing, refuse(404, "RESOURCE_NOT_FOUND", "Gone."))
	a.on(getThings, unfiltered("zero", "one", "sn0"))
	kind := things
	kind.Aliases = func(member jsondoc.Object) []string { return []string{member.String("serial"), ""} }
	c := a.client()
	for typed, want := range map[string]string{" /REST/things/1/": "one", "sn1": "one", "SN0": "sn0"} {
		found, err := c.Find(t.Context(), kind, typed)
		succeed(t, err)
		expectEqual(t, typed, found.String("name"), want)
	}
	expectError(t, errorOf(c.Find(t.Context(), kind, thingURI)), ErrNotFound)
	expectError(t, errorOf(c.Find(t.Context(), kind, "")), nil, `no thing is named ""`)
}

func TestFindExplainsAMiss(t *testing.T) {
	t.Parallel()
	a := newAppliance(t)
	a.on(getThings, unfiltered("Twin", "TWIN", "web-2", "web-01", "web-3", "web-4", "database"))
	for typed, want := range map[string]string{
		"twin":            `"twin" fits more than one thing: "Twin" (/rest/things/0), "TWIN" (/rest/things/1). Give the URI of the one you mean.`,
		"web-1":           `no thing is named "web-1". Similar names: "web-01", "web-2", "web-3".`,
		"zzz":             `no thing is named "zzz".`,
		"/rest/gadgets/1": `"/rest/gadgets/1" is not the name or URI of any thing. Such a URI has the form /rest/things/<id>.`,
	} {
		_, err := a.client().Find(t.Context(), things, typed)
		expectError(t, err, nil, want)
		miss, ok := errors.AsType[*LookupError](err)
		expectEqual(t, "being a LookupError of the right sort", ok && miss.Ambiguous == (typed == "twin"), true)
	}
}

func TestDamagedListingIsNotAMiss(t *testing.T) {
	t.Parallel()
	forEach(t, map[string]http.HandlerFunc{
		"null name":     answer(200, `{"members":[{"name":null,"uri":"/rest/things/1"}]}`),
		"numeric name":  answer(200, `{"members":[{"name":1},{"name":"two"}]}`),
		"no URI":        answer(200, `{"members":[{"name":"one"}]}`),
		"no collection": refuse(404, "GENERIC_HTTP_404", "No such route."),
	}, func(t *testing.T, a *appliance, listing http.HandlerFunc) {
		a.on(getThings, listing)
		expectError(t, errorOf(a.client().Named(t.Context(), things, "one")), nil)
		_, err := a.client().Find(t.Context(), things, "one")
		expectError(t, err, nil)
		expectEqual(t, "being a LookupError", is[*LookupError](err), false)
	})
}

func FuzzNameFilter(f *testing.F) {
	for _, name := range awkwardNames {
		f.Add(name)
	}
	f.Fuzz(func(t *testing.T, name string) {
		// The names that an appliance stores are valid text.
		if filter := resembles("name", name); !passes(t, filter, name) && utf8.ValidString(name) {
			t.Errorf("the filter %s hides %q", filter, name)
		}
	})
}
