package hardware

import (
	"errors"

	"golang.org/x/sync/errgroup"

	"terraform-provider-oneview/internal/lifecycle"
)

// mostAtOnce is how many servers of a range are worked on together.
const mostAtOnce = 8

// forEach goes on after a failure, and returns every error.
func forEach(items []string, work func(item string) error) error {
	var group errgroup.Group
	group.SetLimit(mostAtOnce)
	errs := make([]error, len(items))
	for i, item := range items {
		group.Go(func() error {
			defer func() {
				if recovered := recover(); recovered != nil {
					errs[i] = errors.New(lifecycle.PanicDetail(recovered))
				}
			}()
			errs[i] = work(item)
			return nil
		})
	}
	return errors.Join(append(errs, group.Wait())...)
}
