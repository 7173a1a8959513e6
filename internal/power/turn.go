package power

import (
	"context"
	"fmt"
	"slices"
	"time"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/oneview"
)

// Reason says why a server is stopped. Hooks get it, so no value changes.
type Reason string

// The reasons for a stop.
const (
	ForCreate  Reason = "create"
	ForUpdate  Reason = "update"
	ForReplace Reason = "replace"
	ForDestroy Reason = "destroy"
	ForAction  Reason = "action"
)

// Purpose is what a resource or an action says of its turn.
type Purpose struct {
	Reason Reason
	// Group is stop_group, and ReadyAddress ready_address. Either may be empty.
	Group, ReadyAddress string
}

// Turn is the right to have some running servers out of service. Its steps are:
//
//  1. [Turn.Take] waits for a place in the group.
//  2. [Turn.Stop] marks a server, drains it and shuts it down. [Turn.Interrupt] leaves the stop to the change.
//  3. The caller makes its change.
//  4. [Turn.End] starts the server, waits until it is back, verifies it, and takes the mark off.
//
// A turn must be ended, whether or not it was taken. It is for one goroutine.
type Turn struct {
	operator Operator
	purpose  Purpose
	holding
}

// holding is what the delete of a replacement hands to its create.
type holding struct {
	held bool
	// forGood is true if no server is meant to come back.
	forGood bool
	group   string
	places  int
	outages []*outage
	// freeAt, if it is set, is when a boot that cannot be watched is taken to have ended.
	freeAt time.Time
}

// outage is a server that the turn has taken out of service.
type outage struct {
	uri, name, profileName string
	reason                 Reason
	// drained is true once this run has readied it for a stop, and marked while it has the label.
	drained, marked bool
	// staysOff is true if it is not started again, and needsProfile if it is only while it has a profile.
	staysOff, needsProfile bool
	ilo                    iloBefore
}

// NewTurn returns a turn that has not been taken.
func (o Operator) NewTurn(purpose Purpose) *Turn {
	return &Turn{operator: o, purpose: purpose, holding: holding{group: groupLabel(purpose.Group)}}
}

// Take waits for places for some servers, however long that takes, unless the turn is held.
func (t *Turn) Take(ctx context.Context, servers int) error {
	if t.held {
		return nil
	}
	turns := t.operator.Turns
	places := min(servers, turns.config.Most)
	if places > 0 {
		if err := t.operator.requireMarks(ctx); err != nil {
			return err
		}
	}
	if err := turns.take(ctx, t.group, places, t.operator.mayBeInUse); err != nil {
		return err
	}
	t.held, t.places = true, places
	return nil
}

// TakeForGood is [Turn.Take] for a server that is not meant to come back. Nothing
// waits for such a server, so it needs a place only to be drained in.
func (t *Turn) TakeForGood(ctx context.Context) error {
	if t.held {
		return nil
	}
	t.forGood = true
	if len(t.operator.Turns.config.Hooks.BeforeStop) == 0 {
		return t.Take(ctx, 0)
	}
	return t.Take(ctx, 1)
}

// Held reports whether the turn has been taken.
func (t *Turn) Held() bool { return t.held }

// HasStopped reports whether the turn has itself taken any server out of service.
func (t *Turn) HasStopped() bool {
	return slices.ContainsFunc(t.outages, func(out *outage) bool { return out.drained })
}

// Stop shuts a server down, if it is running. With forProfile it is started
// again only while it still has a profile.
func (t *Turn) Stop(ctx context.Context, uri string, force, forProfile bool) error {
	if err := t.Interrupt(ctx, uri); err != nil {
		return err
	}
	out := t.outageOf(uri)
	if out == nil {
		return nil
	}
	out.needsProfile = forProfile
	_, err := t.operator.Stop(ctx, uri, force)
	return err
}

// StopForGood takes the turn and drains a server, if it is running, and then calls
// stop. None of the turn's servers is started again, unless stop fails.
func (t *Turn) StopForGood(ctx context.Context, uri string, stop func() error) error {
	server, err := t.operator.Settled(ctx, uri)
	if err == nil && server.Running() {
		if err = t.TakeForGood(ctx); err == nil {
			err = t.Interrupt(ctx, uri)
		}
	}
	if err != nil {
		return err
	}
	err = stop()
	// A shutdown that may yet happen was asked for, and is not undone.
	if err == nil || ctx.Err() != nil || client.InDoubt(err) {
		t.LeaveOff()
	}
	return err
}

// Interrupt readies a server, if it is running, for a change that takes it down.
// After an error the change must not be made.
func (t *Turn) Interrupt(ctx context.Context, uri string) error {
	out := t.outageOf(uri)
	if out != nil && out.drained {
		return nil
	}
	server, err := t.operator.Settled(ctx, uri)
	if err != nil || !server.Running() {
		return err
	}
	if out != nil {
		// It was claimed, and has been started since.
		if out.profileName, err = t.profileName(ctx, server); err != nil {
			return err
		}
		return t.drain(ctx, out)
	}
	if out, err = t.newOutage(ctx, server); err != nil {
		return err
	}
	if !t.forGood {
		out.marked, err = t.operator.setMark(ctx, server, t.group)
	}
	if err == nil {
		err = t.drain(ctx, out)
	}
	if !out.drained {
		t.unmark(ctx, out)
		return err
	}
	t.outages = append(t.outages, out)
	return err
}

func (t *Turn) drain(ctx context.Context, out *outage) error {
	turns := t.operator.Turns
	if err := turns.config.Hooks.checkAfterStart(); err != nil && !t.forGood {
		return fmt.Errorf("%q was left running, because %w", out.name, err)
	}
	if err := t.runHook(ctx, beforeStop, turns.config.Hooks.BeforeStop, out); err != nil {
		turns.halt(t.group, fmt.Sprintf("%s failed for %q", beforeStop, out.name))
		return fmt.Errorf("%q was left running, because %w", out.name, err)
	}
	out.drained = true
	if !t.forGood && t.readyAddress() == "" {
		out.ilo = t.operator.askBefore(ctx, out.uri)
	}
	// A drain takes long, and another turn of the group may have failed meanwhile.
	return turns.halted(t.group)
}

func (t *Turn) newOutage(ctx context.Context, server oneview.Server) (*outage, error) {
	profileName, err := t.profileName(ctx, server)
	return &outage{uri: server.URI, name: server.Label(), profileName: profileName, reason: t.purpose.Reason}, err
}

// profileName is only for hooks, so without any it is not read.
func (t *Turn) profileName(ctx context.Context, server oneview.Server) (string, error) {
	if server.ProfileURI == "" || !t.operator.Turns.config.Hooks.any() {
		return "", nil
	}
	profile, err := t.operator.Client.Get(ctx, server.ProfileURI)
	return profile.String("name"), err
}

func (t *Turn) outageOf(uri string) *outage {
	for _, out := range t.outages {
		if out.uri == uri {
			return out
		}
	}
	return nil
}

// Start powers a server on. If the turn has stopped another, this one takes its place, and is waited for.
func (t *Turn) Start(ctx context.Context, uri string) error {
	if err := t.operator.Start(ctx, uri); err != nil {
		return err
	}
	if len(t.outages) == 0 || t.outageOf(uri) != nil {
		return nil
	}
	server, _ := t.operator.read(ctx, uri) // Its URI will do for a name.
	left := t.outages[0]
	out := &outage{uri: uri, name: server.Label(), profileName: left.profileName, reason: left.reason}
	t.outages = append(t.outages, out)
	var err error
	out.marked, err = t.operator.setMark(ctx, server, t.group)
	return err
}

// LeaveOff has the servers that were stopped stay off.
func (t *Turn) LeaveOff() {
	for _, out := range t.outages {
		out.staysOff = true
	}
}

// Claim takes over the turns that an earlier run did not end on any of the servers,
// and reports whether there were any. With forProfile, a server is started only
// while it has a profile.
func (t *Turn) Claim(ctx context.Context, forProfile bool, serverURIs ...string) (claimed bool) {
	for _, uri := range t.operator.Unfinished(ctx, serverURIs...) {
		found, _ := t.operator.Turns.findMark(uri)
		if !t.operator.Turns.dropMark(uri, t.group, 1) {
			continue
		}
		t.held, claimed = true, true
		t.places++
		t.outages = append(t.outages, &outage{
			uri: uri, name: found.serverName, reason: t.purpose.Reason, marked: true, needsProfile: forProfile,
		})
	}
	return claimed
}

// HandOver keeps the turn for the create that completes a replacement.
func (t *Turn) HandOver(successor string) {
	if t.held {
		t.operator.Turns.park(&Turn{holding: t.holding}, successor)
		t.held = false
	}
}

// Resume takes over the turn that was handed over to a name, or that has stopped
// one of the servers. It reports whether there was one.
func (t *Turn) Resume(name string, serverURIs []string) bool {
	if t.held {
		return false
	}
	parked := t.operator.Turns.unpark(func(parked parkedTurn) bool {
		onServer := func(out *outage) bool { return slices.Contains(serverURIs, out.uri) }
		return parked.successor == name || slices.ContainsFunc(parked.turn.outages, onServer)
	})
	if parked != nil {
		t.holding = parked.holding
	}
	return parked != nil
}
