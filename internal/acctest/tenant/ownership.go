package tenant

import (
	"path"
	"slices"
	"strings"

	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/simulator"
)

// isVisible includes what only refers to an object of the test's, as an attachment does.
func (t *Tenant) isVisible(doc jsondoc.Object) bool {
	uri := doc.String("uri")
	if t.taskOfReceipt(doc) != "" {
		return false
	}
	return t.isOwn(doc) || t.lent[uri].loan != 0 || t.hasDiscovered(uri) || isCatalogue(uri) ||
		slices.ContainsFunc(linksIn(doc), t.knowsAsOwn)
}

// isOwn also remembers the answer, for when the object has gone or is only referred to.
func (t *Tenant) isOwn(doc jsondoc.Object) bool {
	// A spare rack server takes the prefix if a profile names its iLO after itself.
	if t.lent[doc.String("uri")].loan != 0 {
		return false
	}
	isOwnPool := path.Dir(doc.String("uri")) == simulator.StoragePoolsPath && t.knowsAsOwn(doc.String("storageSystemUri"))
	hasPrefix := func(name string) bool { return strings.HasPrefix(name, t.prefix) }
	if !t.knowsAsOwn(doc.String("uri")) && !isOwnPool && !isNamed(doc, hasPrefix) {
		return false
	}
	// A network's connection template comes and goes with it.
	t.claim(doc.String("uri"), doc.String("connectionTemplateUri"))
	return true
}

func isNamed(doc jsondoc.Object, matches func(name string) bool) bool {
	return slices.ContainsFunc(nameKeys, func(key string) bool { return matches(doc.String(key)) })
}

func (t *Tenant) claim(uris ...string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, uri := range uris {
		t.own[uri] = uri != ""
	}
}

func (t *Tenant) knowsAsOwn(uri string) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.own[uri]
}

func (t *Tenant) hasDiscovered(uri string) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return uri != "" && t.discovered[uri]
}
