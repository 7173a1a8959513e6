package acctest

import (
	"sync"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/provider"
)

var kinds = sync.OnceValue(func() map[string]client.Kind {
	all := map[string]client.Kind{}
	for _, factory := range provider.Resources() {
		if r, ok := factory().(interface{ Manages() client.Kind }); ok {
			all[r.Manages().Collection] = r.Manages()
		}
	}
	return all
})

// KindAt tells how the objects of a collection are named.
func KindAt(collection string) client.Kind {
	kind := kinds()[collection]
	kind.Collection = collection
	return kind
}
