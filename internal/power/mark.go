package power

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/oneview"
)

// A killed run saves nothing, so a turn is recorded on the appliance, as labels on the
// server. A profile would not do, since a replacement deletes it. Later releases must
// find these labels, so their form never changes.
const (
	// MarkLabel is on a server from before its drain until it is back in service.
	MarkLabel = "StoppedByTerraform"
	// groupPrefix starts a second label, for a server that is in a stop_group.
	groupPrefix = MarkLabel + "In"

	unmarkLimit = time.Minute
)

// groupLabel stands for a group, whose own name a label may not be able to hold.
func groupLabel(group string) string {
	group = strings.ToLower(strings.TrimSpace(group))
	if group == "" {
		return ""
	}
	return fmt.Sprintf("%s%.6x", groupPrefix, sha256.Sum256([]byte(group)))
}

// mark is a turn that another run has not ended.
type mark struct {
	serverURI, serverName, group string
	// lastActive is when it was found, or when OneView last worked on the server.
	lastActive time.Time
}

func (m mark) refusal() error {
	const text = "its server was left running and unchanged, because another run has stopped %q, of the same group, " +
		"and has not brought it back.\n\nIf this apply has that server's profile too, apply again, with -target if need be. " +
		"Otherwise apply the configuration that has it, or see to the server yourself and take its label %s off in OneView"
	return fmt.Errorf(text, m.serverName, MarkLabel)
}

// markSearch is a run's one search for marks. It comes before the run sets any.
type markSearch struct {
	mu   sync.Mutex
	done bool
	err  error
}

// Unfinished returns those of the servers whose turn another run has not ended.
// If the appliance cannot say, the run gets one warning.
func (o Operator) Unfinished(ctx context.Context, serverURIs ...string) (marked []string) {
	if cmp.Or(serverURIs...) == "" {
		return nil
	}
	search := &o.Turns.marks
	search.mu.Lock()
	defer search.mu.Unlock()
	if !search.done {
		search.done, search.err = true, o.searchMarks(ctx)
		o.warnOfSearch(search.err)
	}
	for _, uri := range serverURIs {
		if _, found := o.Turns.findMark(uri); found && !slices.Contains(marked, uri) {
			marked = append(marked, uri)
		}
	}
	return marked
}

// requireMarks comes before a stop, which must not go ahead on a search that might succeed later.
func (o Operator) requireMarks(ctx context.Context) error {
	search := &o.Turns.marks
	search.mu.Lock()
	defer search.mu.Unlock()
	if search.done && (search.err == nil || isRefusal(search.err)) {
		return nil
	}
	search.done, search.err = true, o.searchMarks(ctx)
	if search.err == nil || isRefusal(search.err) {
		o.warnOfSearch(search.err)
		return nil
	}
	const text = "its server was left running, since OneView did not say whether an earlier run has left another stopped: %w"
	return fmt.Errorf(text, client.Aside(search.err))
}

func (o Operator) warnOfSearch(err error) {
	if err != nil {
		o.Warn("a server that an earlier run left stopped would not be noticed",
			fmt.Sprintf("The search for the label %s failed: %v", MarkLabel, err))
	}
}

// isRefusal reports whether this appliance, or this user, will never be served.
func isRefusal(err error) bool {
	refusal, ok := errors.AsType[*client.APIError](err)
	lasting := []int{http.StatusBadRequest, http.StatusForbidden, http.StatusNotFound}
	return ok && slices.Contains(lasting, refusal.Status)
}

func (o Operator) searchMarks(ctx context.Context) error {
	query := url.Values{"category": {"server-hardware"}, "query": {"labels:" + MarkLabel}}
	entries, err := o.Client.List(ctx, "/rest/index/resources", query)
	if err != nil {
		return err
	}
	var marks []mark
	for _, entry := range entries {
		uri, isServer := oneview.Servers.URI(entry.String("uri"))
		if !isServer {
			continue
		}
		// The index lags behind, and does not have the group.
		group, marked, err := o.readMark(ctx, uri)
		if err != nil {
			return err
		}
		if marked {
			marks = append(marks, mark{uri, cmp.Or(entry.String("name"), uri), group, time.Now()})
		}
	}
	o.Turns.update(func() { o.Turns.unfinished = marks })
	return nil
}

func (o Operator) readMark(ctx context.Context, serverURI string) (group string, marked bool, _ error) {
	doc, err := o.Client.Get(ctx, oneview.LabelSets.Collection+serverURI)
	if errors.Is(err, client.ErrNotFound) {
		return "", false, nil
	}
	for _, label := range doc.Objects("labels") {
		name := label.String("name")
		marked = marked || strings.EqualFold(name, MarkLabel)
		if strings.HasPrefix(name, groupPrefix) {
			group = name
		}
	}
	return group, marked, err
}

// mayBeInUse reports whether a mark has gone, or its run may still be at work: OneView
// is changing the server, or it is on and has not had its time to boot.
func (o Operator) mayBeInUse(ctx context.Context, m mark) bool {
	if _, marked, err := o.readMark(ctx, m.serverURI); err == nil && !marked {
		o.Turns.dropMark(m.serverURI, m.group, 0)
		return true
	}
	server, _ := o.read(ctx, m.serverURI) // One that cannot be read shows no sign of work.
	if server.ProfileURI != "" {
		if waited, err := o.Client.AwaitIdle(ctx, server.ProfileURI); waited && err == nil {
			o.Turns.renewMark(m.serverURI)
			return true
		}
	}
	return !server.Off() && time.Since(m.lastActive) < o.Turns.config.BootTime
}

// setMark reports whether the server may have the mark now.
func (o Operator) setMark(ctx context.Context, server oneview.Server, group string) (marked bool, _ error) {
	err := o.relabel(ctx, server.URI, MarkLabel, group)
	switch {
	case err == nil:
		return true, nil
	case isRefusal(err):
		const text = "If this run is killed, the next will not know that %q is to be started again. OneView refused the label: %v"
		o.Warn("its server's stop is not recorded", fmt.Sprintf(text, server.Label(), err))
		return false, nil
	}
	return true, fmt.Errorf("giving %q the label %s, which records its stop: %w", server.Label(), MarkLabel, client.Aside(err))
}

// unmark only warns, since the next run deals with a mark that stays.
func (t *Turn) unmark(ctx context.Context, out *outage) {
	if !out.marked {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), unmarkLimit)
	defer cancel()
	if err := t.operator.relabel(ctx, out.uri); err != nil {
		const text = "Take it off %q in OneView. Otherwise the next apply starts that server if it is off, and verifies it: %v"
		t.operator.Warn("its server keeps the label "+MarkLabel, fmt.Sprintf(text, out.name, err))
	}
	out.marked = false
}

func (o Operator) relabel(ctx context.Context, serverURI string, ours ...string) error {
	return oneview.Relabel(ctx, o.Client, serverURI, isOurs, ours...)
}

func isOurs(label string) bool {
	return strings.EqualFold(label, MarkLabel) || strings.HasPrefix(label, groupPrefix)
}
