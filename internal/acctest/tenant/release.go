package tenant

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
)

// Release removes what the test left, and puts the spares and settings back. It
// waits for the requests in flight, and no later one reaches the appliance.
func (t *Tenant) Release(ctx context.Context) error {
	t.lease.Lock()
	defer t.lease.Unlock()
	defer t.logOut(ctx)
	if t.released = true; !t.wrote {
		return nil
	}
	var tasks []string
	for _, added := range t.additions {
		tasks = append(tasks, added.task)
	}
	errs := []error{t.untracked, t.wipeAll(ctx), t.remove(ctx, t.isOwn, tasks, func(string) {})}
	for uri, before := range t.spares {
		errs = append(errs, t.putBack(ctx, uri, before))
	}
	for uri, settings := range t.before {
		delete(settings, "eTag")
		_, err := t.client.Write(ctx, client.Request{Method: settingsWrittenBy[uri], URI: uri, Body: settings, ETag: "*"})
		errs = append(errs, err)
	}
	return errors.Join(errs...)
}

// putBack matters to later tests: no profile is placed on a server that is on or
// in maintenance. It leaves a spare alone that somebody has taken meanwhile.
func (t *Tenant) putBack(ctx context.Context, uri string, before jsondoc.Object) error {
	if err := t.checkFree(ctx, uri); err != nil {
		return err
	}
	now, err := t.client.Get(ctx, uri)
	if err == nil && t.powered[uri] {
		err = t.cutPower(ctx, uri)
	}
	for _, key := range []string{"maintenanceMode", "uidState", "oneTimeBoot"} {
		if err == nil && before[key] != nil && before[key] != now[key] {
			_, err = t.client.Write(ctx, client.Request{
				Method: http.MethodPatch, URI: uri, Body: jsondoc.Array{client.Replace("/"+key, fmt.Sprint(before[key]))},
				ETag: "*",
			})
		}
	}
	return err
}
