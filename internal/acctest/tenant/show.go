package tenant

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"terraform-provider-oneview/internal/jsondoc"
)

// restore undoes [Tenant.show] wherever a write sends back what was read.
func (t *Tenant) restore(sent, live jsondoc.Value, key string) jsondoc.Value {
	switch sent := sent.(type) {
	case string:
		if text, ok := live.(string); ok && t.shownText(key, text) == sent {
			return text
		}
	case jsondoc.Array:
		elements, _ := live.(jsondoc.Array)
		for i := range min(len(sent), len(elements)) {
			sent[i] = t.restore(sent[i], elements[i], key)
		}
	case jsondoc.Object:
		members, _ := live.(jsondoc.Object)
		for key := range sent {
			sent[key] = t.restore(sent[key], members[key], key)
		}
	}
	return sent
}

// show puts the test's names and URIs in place of the appliance's.
func (t *Tenant) show(answer reply) (int, http.Header, []byte) {
	if location := answer.header.Get("Location"); location != "" {
		answer.header.Set("Location", t.shownText("", location))
	}
	if answer.body == nil {
		return answer.status, answer.header, []byte(t.client.Redact(string(answer.raw)))
	}
	for _, doc := range append(objectsAt(answer.body), objectsAt(answer.body, "members")...) {
		t.showBays(doc)
		t.showLostAddress(doc)
		t.devices.showDevice(doc)
	}
	return answer.status, answer.header, encode(mapStrings(answer.body, "", t.shownText))
}

func (t *Tenant) shownText(key, text string) string {
	if original, isStandIn := t.secrets.original(text); isStandIn {
		return original
	}
	shown := strings.ReplaceAll(strings.ReplaceAll(text, t.prefix, ""), t.labelPrefix(), "")
	switch {
	case strings.HasPrefix(text, "/rest/"):
		return t.shownURI(text, t.devices.shownText(shown))
	case slices.Contains([]string{"name", "userName", "resourceName", "enclosureName"}, key):
		for _, object := range t.lent {
			if object.name == text {
				return object.shownAs
			}
		}
	case strings.Contains(shown, " "): // A sentence may quote a lent password.
		shown = t.client.Redact(shown)
	case key == "address", key == "iloSsoUrl": // The console link is followed, so it keeps its real address.
		shown = ipv4Address.ReplaceAllStringFunc(shown, func(address string) string {
			return cmp.Or(t.shownAddresses[address], address)
		})
	}
	return t.devices.shownText(shown)
}

func (t *Tenant) shownURI(actual, bare string) string {
	for simulated, lent := range t.actualURIs {
		if lent == actual {
			return simulated
		}
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if about, uri := cutAbout(actual); t.pinned[uri] != "" {
		bare = about + t.pinned[uri]
	}
	if bare != actual {
		t.aliases[bare] = actual
	}
	return bare
}
