package tenant

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"path"
	"slices"
	"strings"
	"time"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/simulator"
)

// What cannot be found by a name of ours is known by the task that added it. A
// receipt keeps that on the appliance for a sweep: it is an empty scope, named
// with the prefix, this word and the task's id.
const receiptWord = "added-by-"

const taskPollInterval = 200 * time.Millisecond

// An addition is a task that adds such a thing.
type addition struct {
	task    string
	role    *role // nil for a certificate
	settled bool
}

func (t *Tenant) expect(ctx context.Context, task string, played *role) {
	t.adding.Lock()
	defer t.adding.Unlock()
	if task == "" {
		t.receiptErr = errors.New("the appliance added a device or certificate with no task, so it must be removed by hand")
		return
	}
	t.additions = append(t.additions, &addition{task: task, role: played})
	_, err := t.client.Write(ctx, client.Request{
		Method: http.MethodPost, URI: simulator.ScopesPath, Body: jsondoc.Object{"type": "ScopeV3", "name": t.prefix + receiptWord + path.Base(task)},
	})
	if err != nil {
		t.receiptErr = fmt.Errorf("a sweep would not have found what %s added: %w", task, err)
	}
}

// settle claims what has been added since the last request.
func (t *Tenant) settle(ctx context.Context) error {
	t.adding.Lock()
	defer t.adding.Unlock()
	for _, added := range t.additions {
		if added.settled {
			continue
		}
		task, err := t.client.Get(ctx, added.task)
		if err != nil {
			return err
		} else if !hasEnded(task) {
			continue
		}
		doc, err := t.madeBy(ctx, task)
		if err != nil {
			return err
		}
		if added.settled = true; doc != nil {
			t.claimDevice(doc, added.role)
		}
	}
	return nil
}

func (t *Tenant) claimDevice(doc jsondoc.Object, played *role) {
	if t.claim(doc.String("uri")); played != nil {
		t.cast.enter(played, doc)
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.discovered[doc.String("serverHardwareTypeUri")] = true
}

func hasEnded(task jsondoc.Object) bool {
	return slices.Contains([]string{"Completed", "Warning", "Error", "Terminated", "Killed", "Cancelled", "Expired"}, task.String("taskState"))
}

func (a *Appliance) awaitTask(ctx context.Context, uri string) (jsondoc.Object, error) {
	for ; ; time.Sleep(taskPollInterval) {
		if task, err := a.client.Get(ctx, uri); err != nil || hasEnded(task) {
			return task, err
		}
	}
}

// madeBy returns the object that a task has left, or nil. It must have been created
// while the task ran: an add that is refused may name a device that was there
// already, and one that was removed may since have been added by its owner.
func (a *Appliance) madeBy(ctx context.Context, task jsondoc.Object) (jsondoc.Object, error) {
	uri := task.Object("associatedResource").String("resourceUri")
	if k, object := kindOf(uri); !k.needsReceipt() && k.path != simulator.FirmwarePath || object != uri {
		return nil, nil
	}
	doc, err := a.client.Get(ctx, uri)
	if errors.Is(err, client.ErrNotFound) {
		return nil, nil
	}
	var moments [3]time.Time
	for i, text := range []string{task.String("created"), doc.String("created"), task.String("modified")} {
		if err == nil {
			moments[i], err = time.Parse(time.RFC3339, text)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("cannot tell whether %s added %s: %w", task.String("uri"), uri, err)
	}
	if !slices.IsSortedFunc(moments[:], time.Time.Compare) {
		return nil, nil
	}
	return doc, nil
}

// taskOfReceipt returns "" for a scope that is no receipt.
func (a *Appliance) taskOfReceipt(scope jsondoc.Object) string {
	name := scope.String("name")
	id, found := strings.CutPrefix(a.anyTenant.ReplaceAllString(name, ""), receiptWord)
	if !found || !a.anyTenant.MatchString(name) {
		return ""
	}
	return simulator.TasksPath + "/" + id
}

// addedBy waits for the tasks, and returns what is left of all that they added.
func (a *Appliance) addedBy(ctx context.Context, tasks []string) (added []jsondoc.Object, _ error) {
	var errs []error
	for _, uri := range tasks {
		task, err := a.awaitTask(ctx, uri)
		var doc jsondoc.Object
		if err == nil {
			doc, err = a.madeBy(ctx, task)
		}
		if doc != nil {
			added = append(added, doc)
		}
		errs = append(errs, err)
	}
	return added, errors.Join(errs...)
}
