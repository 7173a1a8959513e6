package tenant

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"path"
	"slices"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/simulator"
)

// Sweep removes all that any run with the prefix has left, and reports each object.
func (a *Appliance) Sweep(ctx context.Context, report func(removed string)) error {
	defer a.logOut(ctx)
	isOurs := func(doc jsondoc.Object) bool { return isNamed(doc, a.anyTenant.MatchString) }
	scopes, err := a.leftovers(ctx, kind{path: simulator.ScopesPath}, isOurs)
	if err != nil {
		return err
	}
	var tasks []string
	for _, scope := range scopes {
		if task := a.taskOfReceipt(scope); task != "" {
			tasks = append(tasks, task)
		}
	}
	return a.remove(ctx, isOurs, tasks, report)
}

// remove also takes what the tasks added. It goes on after a failure, so that one
// stuck object does not keep the rest, and leaves that one's receipt for another try.
func (a *Appliance) remove(
	ctx context.Context, isOurs func(jsondoc.Object) bool, tasks []string, report func(string),
) error {
	var errs []error
	var added []jsondoc.Object
	taskOf, unfinished := map[string]string{}, map[string]bool{}
	for _, task := range tasks {
		doc, err := a.addedBy(ctx, task)
		errs, unfinished[task] = append(errs, err), err != nil && !errors.Is(err, errUntracked)
		if doc != nil {
			added, taskOf[doc.String("uri")] = append(added, doc), task
		}
	}
	mayStop := func(server string) bool { return a.isSpare(server) || taskOf[server] != "" }
	for _, k := range kinds {
		docs, err := a.leftovers(ctx, k, isOurs)
		errs = append(errs, err)
		for _, doc := range added {
			if uri := doc.String("uri"); path.Dir(uri) == k.path && !slices.ContainsFunc(docs, hasURI(uri)) {
				docs = append(docs, doc)
			}
		}
		for _, doc := range docs {
			if task := a.taskOfReceipt(doc); task != "" && unfinished[task] {
				continue
			}
			what := fmt.Sprintf("%s %q", doc.String("uri"), nameOf(doc))
			if err := a.delete(ctx, k, doc, mayStop); err != nil {
				errs, unfinished[taskOf[doc.String("uri")]] = append(errs, fmt.Errorf("cannot remove %s: %w", what, err)), true
			} else {
				report(what)
			}
		}
	}
	return errors.Join(errs...)
}

func hasURI(uri string) func(jsondoc.Object) bool {
	return func(doc jsondoc.Object) bool { return doc.String("uri") == uri }
}

func (a *Appliance) leftovers(
	ctx context.Context, k kind, isOurs func(jsondoc.Object) bool,
) (ours []jsondoc.Object, err error) {
	switch {
	case k.device != "" && k.names == nil, k.path == certificatesPath:
		return nil, nil
	case k.path == rangesPath:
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
	return refused.Status == http.StatusNotFound || refused.Status == http.StatusForbidden ||
		refused.Code == "INSUFFICIENT_PRIVILEGES"
}

func (a *Appliance) linked(ctx context.Context, uri string) jsondoc.Object {
	doc, _ := a.client.Get(ctx, uri) // What cannot be read is not known to be ours.
	return doc
}

// leftoverRanges goes through the subnets, since ranges have no list.
func (a *Appliance) leftoverRanges(
	ctx context.Context, isOurs func(jsondoc.Object) bool,
) (ours []jsondoc.Object, err error) {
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

func (a *Appliance) delete(ctx context.Context, k kind, doc jsondoc.Object, mayStop func(server string) bool) error {
	if server := doc.String("serverHardwareUri"); k.path == simulator.ProfilesPath && mayStop(server) {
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
