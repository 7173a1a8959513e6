package tenant

import (
	"fmt"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/simulator"
)

// nameInFilter also finds the frame in a pattern for its blades, such as 'Frame2,%'.
var nameInFilter = regexp.MustCompile(`(?i)(name\s*=\s*')([^']*)|(name\s+matches\s+')([^',]*),`)

// translate puts the appliance's names and URIs in place of the test's.
func (t *Tenant) translate(asked simulator.Request) (request, error) {
	r := request{method: asked.Method, path: t.actualPath(asked.Path), query: url.Values{}, header: asked.Header}
	for key, values := range asked.Query {
		for _, value := range values {
			r.query.Add(key, nameInFilter.ReplaceAllStringFunc(t.actualURI(value), func(match string) string {
				parts := nameInFilter.FindStringSubmatch(match)
				if parts[3] != "" {
					return parts[3] + t.actualName(parts[4]) + ","
				}
				return parts[1] + t.actualName(parts[2])
			}))
		}
	}
	if r.method == http.MethodGet && namesItself(r.path) && !t.devices.isEmpty() {
		r.query.Del("filter") // Some appliances ignore filters, so the provider checks each member.
	}
	if len(asked.Body) > 0 {
		body, err := jsondoc.Parse(asked.Body)
		if err != nil {
			return r, refusal(fmt.Sprintf("sends what is not JSON: %s %s", r.method, r.path))
		}
		r.body = mapStrings(body, "", func(_, text string) string { return t.actualURI(text) })
		t.prefixNames(r)
	}
	if err := t.devices.dial(&r); err != nil {
		return r, err
	}
	return r, t.replaceSecrets(r)
}

// namesItself is true of a collection in which what a test adds may lack the prefix.
func namesItself(collection string) bool {
	k, _ := kindOf(collection)
	return k.device != "" ||
		slices.Contains([]string{simulator.FirmwarePath, simulator.StoragePoolsPath, simulator.ManagedSANsPath}, collection)
}

// ShowAt makes one of the test's objects appear at a URI of its choice.
func (t *Tenant) ShowAt(uri, shown string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.aliases[shown], t.pinned[uri] = uri, shown
}

// labelPrefix has spaces, since a label can have no hyphen.
func (t *Tenant) labelPrefix() string { return strings.ReplaceAll(t.prefix, "-", " ") }

func (t *Tenant) actualName(shown string) string {
	for _, object := range t.lent {
		if object.shownAs == shown {
			return object.name
		}
	}
	return t.prefix + shown
}

func (t *Tenant) actualURI(shown string) string {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, uris := range []map[string]string{t.aliases, t.actualURIs} {
		if actual, ok := uris[shown]; ok {
			return actual
		}
	}
	return shown
}

func (t *Tenant) actualPath(shown string) string {
	if about, uri := cutAbout(shown); about != "" {
		return about + t.actualPath(uri)
	}
	k, object := kindOf(shown)
	actual := t.actualURI(object)
	if (k.path == usersPath || k.path == certificatesPath) && object != "" && t.lent[actual].loan == 0 {
		actual = k.path + "/" + t.prefix + path.Base(object)
	}
	return actual + strings.TrimPrefix(shown, object)
}

// prefixNames gives a new object the prefix even if it has no name, so that a sweep finds it.
func (t *Tenant) prefixNames(r request) {
	if strings.HasPrefix(r.path, labelsPath) {
		for _, label := range objectsAt(r.body, "labels") {
			label["name"] = t.labelPrefix() + label.String("name")
		}
	}
	k, _ := kindOf(r.path)
	for i, name := range k.names {
		keys := strings.Split(name, ".")
		last := keys[len(keys)-1]
		for _, holder := range objectsAt(r.body, keys[:len(keys)-1]...) {
			if holder.String(last) != "" || i == 0 && r.creates() && k.device == "" {
				holder[last] = t.prefix + holder.String(last)
			}
			if value, isText := holder["value"].(string); isText && r.method == http.MethodPatch && holder.String("path") == "/"+name {
				holder["value"] = t.prefix + value
			}
		}
	}
}

// objectsAt follows the keys, and enters every array on the way.
func objectsAt(value jsondoc.Value, keys ...string) (found []jsondoc.Object) {
	switch value := value.(type) {
	case jsondoc.Array:
		for _, element := range value {
			found = append(found, objectsAt(element, keys...)...)
		}
	case jsondoc.Object:
		if len(keys) == 0 {
			return []jsondoc.Object{value}
		}
		return objectsAt(value[keys[0]], keys[1:]...)
	}
	return found
}

// mapStrings changes the value in place. The edit is also given the nearest key.
func mapStrings(value jsondoc.Value, key string, edit func(key, text string) string) jsondoc.Value {
	switch value := value.(type) {
	case string:
		return edit(key, value)
	case jsondoc.Array:
		for i := range value {
			value[i] = mapStrings(value[i], key, edit)
		}
	case jsondoc.Object:
		for key := range value {
			value[key] = mapStrings(value[key], key, edit)
		}
	}
	return value
}

// linksIn errs on the safe side: an appliance may take a URI with a host, or in capitals.
func linksIn(value jsondoc.Value) (links []string) {
	mapStrings(value, "", func(key, text string) string {
		isLink := strings.HasPrefix(text, "/rest/") || strings.Contains(strings.ToLower(text), "/rest/") && !slices.Contains([]string{"description", "message"}, key)
		if isLink {
			links = append(links, text)
		}
		return text
	})
	return links
}
