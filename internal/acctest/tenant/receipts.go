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

const (
	taskPollInterval = 200 * time.Millisecond
	taskPatience     = time.Hour
)

// errUntracked is no reason to keep a receipt: another sweep would fare no better.
var errUntracked = errors.New("look for what it added, and remove that by hand")

// An addition is a task that adds such a thing.
type addition struct {
	task    string
	device  *borrowed // nil for a certificate
	settled bool
}

func (r request) needsReceipt() bool {
	k, _ := kindOf(r.path)
	return r.creates() && k.needsReceipt() || r.path == simulator.FirmwareUploadPath
}

// expect is told of an add that the appliance has not declined.
func (t *Tenant) expect(ctx context.Context, task string, r request) {
	t.adding.Lock()
	defer t.adding.Unlock()
	if task == "" {
		t.untracked = errors.Join(t.untracked, fmt.Errorf("no task is known for %s %s: %w", r.method, r.path, errUntracked))
		return
	}
	t.additions = append(t.additions, &addition{task: task, device: r.device})
	_, err := t.client.Write(ctx, client.Request{
		Method: http.MethodPost, URI: simulator.ScopesPath,
		Body: jsondoc.Object{"type": "ScopeV3", "name": t.prefix + receiptWord + path.Base(task)},
	})
	if err != nil {
		t.untracked = errors.Join(t.untracked, fmt.Errorf("a sweep would not have found what %s added: %w", task, err))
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
		} else if !client.TaskEnded(task) {
			continue
		}
		doc, err := t.madeBy(ctx, task)
		if err != nil && !errors.Is(err, errUntracked) { // Release reports that.
			return err
		}
		if added.settled = true; doc != nil {
			t.claimDevice(doc, added.device)
		}
	}
	return nil
}

func (t *Tenant) claimDevice(doc jsondoc.Object, device *borrowed) {
	if t.claim(doc.String("uri")); device != nil {
		t.devices.enter(device, doc)
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.discovered[doc.String("serverHardwareTypeUri")] = true
}

func (a *Appliance) awaitTask(ctx context.Context, uri string) (jsondoc.Object, error) {
	for giveUp := time.Now().Add(taskPatience); time.Now().Before(giveUp); time.Sleep(taskPollInterval) {
		if task, err := a.client.Get(ctx, uri); err != nil || client.TaskEnded(task) {
			return task, err
		}
	}
	return nil, fmt.Errorf("the task %s has not ended in %s", uri, taskPatience)
}

// madeBy returns the object that a task has left, or nil. It must have been created
// while the task ran: an add that is refused may name a device that was there
// already, and one that was removed may since have been added by its owner.
func (a *Appliance) madeBy(ctx context.Context, task jsondoc.Object) (jsondoc.Object, error) {
	uri := task.Object("associatedResource").String("resourceUri")
	if k, object := kindOf(uri); !k.needsReceipt() && k.path != simulator.FirmwarePath || object != uri {
		if state := task.String("taskState"); state == "Completed" || state == "Warning" {
			return nil, fmt.Errorf("the task %s names no device: %w", task.String("uri"), errUntracked)
		}
		return nil, nil
	}
	doc, err := a.client.Get(ctx, uri)
	if errors.Is(err, client.ErrNotFound) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	var moments [3]time.Time
	for i, text := range []string{task.String("created"), doc.String("created"), task.String("modified")} {
		if moments[i], err = time.Parse(time.RFC3339, text); err != nil {
			return nil, fmt.Errorf("no time stamp shows that %s comes from the task %s: %w", uri, task.String("uri"), errUntracked)
		}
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

// addedBy waits for a task, and returns what is left of what it added, or nil.
func (a *Appliance) addedBy(ctx context.Context, uri string) (jsondoc.Object, error) {
	task, err := a.awaitTask(ctx, uri)
	if errors.Is(err, client.ErrNotFound) {
		return nil, fmt.Errorf("the task %s is gone: %w", uri, errUntracked)
	} else if err != nil {
		return nil, err
	}
	return a.madeBy(ctx, task)
}
