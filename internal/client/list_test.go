package client

import (
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"testing"

	"terraform-provider-oneview/internal/jsondoc"
)

// pageOf is a page with one member for each letter of names.
func pageOf(names string, total int, next string) http.HandlerFunc {
	var members []string
	for _, name := range names {
		members = append(members, fmt.Sprintf(`{"name":"%c","uri":"/rest/things/%[1]c"}`, name))
	}
	return answer(200, fmt.Sprintf(`{"members":[%s],"total":%d,"nextPageUri":%q}`, strings.Join(members, ","), total, next))
}

func from(start int) string { return "/rest/things?start=" + strconv.Itoa(start) }

func namesOf(members []jsondoc.Object) string {
	var names strings.Builder
	for _, member := range members {
		names.WriteString(member.String("name"))
	}
	return names.String()
}

func TestListFindsEveryMemberOnce(t *testing.T) {
	t.Parallel()
	type pages = []http.HandlerFunc
	type test struct {
		pages pages
		want  string
	}
	elsewhere := newAppliance(t)
	forEach(t, map[string]test{
		"three pages":           {pages{pageOf("ab", 5, from(2)), pageOf("cd", 5, from(4)), pageOf("e", 5, "")}, "abcde"},
		"total is of the page":  {pages{pageOf("ab", 2, from(2)), pageOf("cd", 2, "")}, "abcd"},
		"link to another host":  {pages{pageOf("a", 2, elsewhere.URL+from(1)), pageOf("b", 2, "")}, "ab"},
		"link with raw text":    {pages{pageOf("a", 2, from(1)+`&filter="name matches '%a%'"`), pageOf("b", 2, "")}, "ab"},
		"link to itself":        {pages{pageOf("ab", 2, things.Collection)}, "ab"},
		"link equals uri":       {pages{answer(200, `{"members":[{"name":"a"}],"uri":"/rest/things?x","nextPageUri":"/rest/things?x"}`)}, "a"},
		"link past the end":     {pages{pageOf("ab", 2, from(2)), pageOf("ab", 2, from(2))}, "ab"},
		"link missing":          {pages{pageOf("ab", 3, ""), pageOf("c", 3, "")}, "abc"},
		"total too high":        {pages{pageOf("ab", 9, ""), pageOf("", 9, "")}, "ab"},
		"created between pages": {pages{pageOf("ab", 3, from(2)), pageOf("bc", 4, from(4)), pageOf("d", 4, "")}, "abcd"},
		"deleted between pages": {pages{pageOf("ab", 4, from(2)), pageOf("d", 3, ""), pageOf("bc", 3, from(2)), pageOf("d", 3, "")}, "bcd"},
		"null members":          {pages{answer(200, `{"members":null,"total":0,"nextPageUri":null}`)}, ""},
		"absent members":        {pages{answer(200, `{"total":0}`)}, ""},
	}, func(t *testing.T, a *appliance, test test) {
		a.on(getThings, test.pages...)
		members, err := a.client().List(t.Context(), things.Collection, nil)
		succeed(t, err)
		expectEqual(t, "the members", namesOf(members), test.want)
		a.expectCount(getThings, len(test.pages))
	})
}

func TestListResumesWithItsQuery(t *testing.T) {
	t.Parallel()
	a := newAppliance(t)
	a.on(getThings, pageOf("ab", 3, ""), pageOf("c", 3, ""))
	succeed(t, errorOf(a.client().List(t.Context(), things.Collection, url.Values{"filter": {"a b"}})))
	expectEqual(t, "the second query", a.got(getThings)[1].URL.RawQuery, "filter=a%20b&start=2")
}

func TestDamagedListingIsAnError(t *testing.T) {
	t.Parallel()
	type pages = []http.HandlerFunc
	type test struct {
		pages pages
		want  string
	}
	counting := func(names func(start int) string) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			start, _ := strconv.Atoi(r.FormValue("start"))
			pageOf(names(start), 1e6, from(start+1))(w, r)
		}
	}
	forEach(t, map[string]test{
		"not a page":       {pages{answer(200, `{}`)}, "members is null"},
		"members lost":     {pages{answer(200, `{"members":null,"total":3}`)}, "members is null"},
		"members a string": {pages{answer(200, `{"members":"x"}`)}, "members is a string"},
		"null member":      {pages{answer(200, `{"members":[null]}`)}, "members[0] is null"},
		"link a number":    {pages{answer(200, `{"members":[],"nextPageUri":2}`)}, "nextPageUri is a number"},
		"link off the API": {pages{pageOf("a", 2, "/login")}, "nextPageUri"},
		"later page gone":  {pages{pageOf("a", 2, from(1)), refuse(404, "RESOURCE_NOT_FOUND", "No.")}, "HTTP 404"},
		"cycle":            {pages{pageOf("a", 9, from(1)), pageOf("b", 9, from(2)), pageOf("c", 9, from(1))}, "loop"},
		"stuck":            {pages{pageOf("a", 9, things.Collection)}, "loop"},
		"same members":     {pages{counting(func(int) string { return "a" })}, "loop"},
		"endless":          {pages{counting(func(start int) string { return string(rune('一' + start)) })}, "limit of 2000 pages"},
	}, func(t *testing.T, a *appliance, test test) {
		a.on(getThings, test.pages...)
		expectError(t, errorOf(a.client().List(t.Context(), things.Collection, nil)), nil, test.want)
	})
}

func TestListingStopsAtItsSizeLimit(t *testing.T) {
	t.Parallel()
	l := &listing{size: MaxListBytes + 1}
	expectError(t, errorOf(l.after(target{path: things.Collection}, page{next: target{path: from(1)}})), nil, "limit of 96 MiB")
}
