package core

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"terraform-provider-oneview/internal/simulator/rest"
)

const defaultPageSize = 100

// Page answers a GET of a collection with the members that the query selects.
func (s *Engine) Page(c *Call, k *Kind, members []Object) (Reply, error) {
	members, err := s.selectMembers(c.Query, k, members)
	if err != nil {
		return Reply{}, err
	}
	sortMembers(members, c.Query.Get("sort"))
	start, size, err := pageWindow(c.Query, k)
	if err != nil {
		return Reply{}, err
	}
	first := min(start, len(members))
	shown := make([]Object, min(size, len(members)-first))
	for i := range shown {
		shown[i] = k.Render(members[first+i], c.Version)
	}
	page := Object{
		"type": "PaginatedCollection", "category": strings.TrimPrefix(k.Path, "/rest/"),
		"uri": pageURI(c, start, size), "prevPageUri": nil, "nextPageUri": nil,
		"start": start, "count": len(shown), "total": len(members), "members": shown,
	}
	if start > 0 {
		page["prevPageUri"] = pageURI(c, max(start-size, 0), size)
	}
	end := first + len(shown)
	if end < len(members) {
		page["nextPageUri"] = pageURI(c, end, size)
	} else if s.Switches.RepeatNextPage {
		page["nextPageUri"] = page["uri"]
	}
	return ReplyOK(page)
}

// pageWindow reads start and count. A count of -1 gives the default page, not everything.
func pageWindow(query url.Values, k *Kind) (start, size int, err error) {
	start, startErr := strconv.Atoi(cmp.Or(query.Get("start"), "0"))
	size, sizeErr := strconv.Atoi(cmp.Or(query.Get("count"), "-1"))
	if startErr != nil || sizeErr != nil || start < 0 {
		return 0, 0, Invalid("INVALID_PARAMETER", "The start and count must be integers, and the start not negative.")
	}
	if size <= 0 {
		size = cmp.Or(k.PageSize, defaultPageSize)
	}
	return start, min(size, cmp.Or(k.MaxPageSize, size)), nil
}

func pageURI(c *Call, start, size int) string {
	query := maps.Clone(c.Query)
	query.Set("start", strconv.Itoa(start))
	query.Set("count", strconv.Itoa(size))
	return c.Path + "?" + query.Encode()
}

func (s *Engine) selectMembers(query url.Values, k *Kind, members []Object) ([]Object, error) {
	members = slices.DeleteFunc(members, func(doc Object) bool { return !s.InScopes(doc.URI(), query.Get("scopeUris")) })
	if s.Switches.IgnoreFilters {
		return members, nil
	}
	for _, expression := range slices.Concat(query["filter"], query["query"]) {
		if expression == "" || (k.ByLabel && strings.HasPrefix(expression, "labels:")) {
			continue
		}
		f, err := parseFilter(expression)
		if err != nil {
			return nil, err
		}
		for _, attribute := range f.attributes {
			if k.Filterable != nil && !slices.Contains(k.Filterable, attribute) {
				return nil, invalidFilter(expression, "this collection cannot be filtered by "+attribute)
			}
		}
		if k.Path == rest.TasksPath && slices.Contains(f.attributes, "uri") && !s.Switches.FilterTasksByURI {
			continue
		}
		members = slices.DeleteFunc(members, func(doc Object) bool { return !f.matches(doc) })
	}
	return members, nil
}

// sortMembers obeys an order such as "name:asc,status:desc".
func sortMembers(members []Object, order string) {
	if order == "" {
		return
	}
	for _, term := range slices.Backward(strings.Split(order, ",")) {
		attribute, direction, _ := strings.Cut(strings.TrimSpace(term), ":")
		// Reversing first puts the newest of equals first, as their times may tie.
		sign := 1
		if strings.HasPrefix(direction, "desc") {
			sign = -1
			if attribute == "created" {
				slices.Reverse(members)
			}
		}
		slices.SortStableFunc(members, func(a, b Object) int {
			return sign * compareValues(Scalar(attributeOf(a, attribute)), Scalar(attributeOf(b, attribute)))
		})
	}
}

func compareValues(a, b string) int {
	x, errA := strconv.ParseFloat(a, 64)
	y, errB := strconv.ParseFloat(b, 64)
	if errA == nil && errB == nil {
		return cmp.Compare(x, y)
	}
	return cmp.Compare(strings.ToLower(a), strings.ToLower(b))
}

// attributeOf follows a dotted path. An index entry also answers for its attributes.
func attributeOf(doc Object, path string) any {
	parent, rest, nested := strings.Cut(path, ".")
	if nested {
		return attributeOf(doc.Child(parent), rest)
	}
	if value, ok := doc[path]; ok {
		return value
	}
	return doc.Child("attributes")[path]
}
