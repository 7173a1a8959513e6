package lifecycle

import (
	"reflect"
	"sync"

	"terraform-provider-oneview/internal/client"
)

// Run is what the resources of one configured provider share, for as long as
// one Terraform command lasts.
type Run struct {
	Client *client.Client
	shared sync.Map
}

// Shared returns the run's one T, which starts as the zero value.
func Shared[T any](run *Run) *T {
	value, _ := run.shared.LoadOrStore(reflect.TypeFor[T](), new(T))
	shared, _ := value.(*T)
	return shared
}

// configure takes the provider's data, which is nil while its configuration is unknown.
func (e *engine[M]) configure(providerData any) {
	if run, ok := providerData.(*Run); ok {
		e.run, e.client = run, run.Client
	}
}
