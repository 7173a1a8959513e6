package acctest

import (
	"path"
	"sync"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/provider"
)

var kinds = sync.OnceValue(func() map[string]client.Kind {
	all := map[string]client.Kind{}
	for _, t := range provider.Resources() {
		all[t.Kind.Collection] = t.Kind
	}
	return all
})

// KindAt tells how the objects of a collection are named.
func KindAt(collection string) client.Kind {
	for pattern, kind := range kinds() {
		if nested, _ := path.Match(pattern, collection); nested && pattern != collection {
			return kind
		}
	}
	kind := kinds()[collection]
	kind.Collection = collection
	return kind
}
