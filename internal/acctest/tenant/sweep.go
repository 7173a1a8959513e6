package tenant

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/simulator"
)

// Sweep removes all that any run with the prefix has left, and reports each object.
func (a *Appliance) Sweep(ctx context.Context, report func(removed string)) error {
	defer a.logOut(ctx)
	return a.remove(ctx, func(doc jsondoc.Object) bool { return isNamed(doc, a.anyTenant.MatchString) }, report)
}

// remove goes on after a failure, so that one stuck object does not keep the rest.
func (a *Appliance) remove(ctx context.Context, isOurs func(jsondoc.Object) bool, report func(string)) error {
	var errs []error
	for _, k := range kinds {
		docs, err := a.leftovers(ctx, k, isOurs)
		errs = append(errs, err)
		for _, doc := range docs {
			what := fmt.Sprintf("%s %q", doc.String("uri"), nameOf(doc))
			if err := a.delete(ctx, k, doc); err != nil {
				errs = append(errs, fmt.Errorf("cannot remove %s: %w", what, err))
			} else {
				report(what)
			}
		}
	}
	return errors.Join(errs...)
}

func (a *Appliance) leftovers(ctx context.Context, k kind, isOurs func(jsondoc.Object) bool) (ours []jsondoc.Object, err error) {
	if k.path == rangesPath {
		return a.leftoverRanges(ctx, isOurs)
	}
	all, err := a.client.ListAll(ctx, k.path, nil)
	if refused, ok := errors.AsType[*client.APIError](err); ok && isWithheld(refused) {
		return nil, nil
	}
	for _, doc := range all {
		// An SNMPv3 destination has no name, and goes with its user.
		if isOurs(doc) || k.path == v3TrapsPath && isOurs(a.linked(ctx, snmpUsersPath+"/"+doc.String("userId"))) {
			ours = append(ours, doc)
		}
	}
	return ours, err
}

// isWithheld is true of a collection that the appliance lacks, or the account may not read.
func isWithheld(refused *client.APIError) bool {
	return refused.Status == http.StatusNotFound || refused.Status == http.StatusForbidden || refused.Code == "INSUFFICIENT_PRIVILEGES"
}

func (a *Appliance) linked(ctx context.Context, uri string) jsondoc.Object {
	doc, _ := a.client.Get(ctx, uri) // What cannot be read is not known to be ours.
	return doc
}

// leftoverRanges goes through the subnets, since ranges have no list.
func (a *Appliance) leftoverRanges(ctx context.Context, isOurs func(jsondoc.Object) bool) (ours []jsondoc.Object, err error) {
	subnets, err := a.leftovers(ctx, kind{path: subnetsPath}, isOurs)
	for _, subnet := range subnets {
		for _, uri := range subnet.Strings("rangeUris") {
			if doc := a.linked(ctx, uri); isOurs(doc) {
				ours = append(ours, doc)
			}
		}
	}
	return ours, err
}

func (a *Appliance) delete(ctx context.Context, k kind, doc jsondoc.Object) error {
	if server := doc.String("serverHardwareUri"); k.path == simulator.ProfilesPath && a.isSpare(server) {
		if err := a.cutPower(ctx, server); err != nil {
			return err
		}
	}
	_, err := a.client.Write(ctx, client.Request{Method: http.MethodDelete, URI: doc.String("uri"), ETag: "*"})
	if errors.Is(err, client.ErrNotFound) {
		return nil
	}
	return err
}
