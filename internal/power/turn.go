package power

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"
)

// RestartLimit is the time for an interrupted change to end, and its server to start.
const RestartLimit = 45 * time.Minute

// ErrLeftOff says that a turn could not start a server again.
var ErrLeftOff = errors.New("the server was stopped for this change, and may still be off. Power it on in OneView")

// Turn is the right to have some running servers stopped. It must be ended, whether or not it was taken.
type Turn struct {
	operator Operator
	held     bool
	places   int
	stopped  []stoppedServer
	// label names the first server that the turn interrupted.
	label string
}

type stoppedServer struct {
	uri string
	// leftOffWithoutProfile is true if there is nothing to start once its profile has gone.
	leftOffWithoutProfile bool
}

// NewTurn returns a turn that has not been taken.
func (o Operator) NewTurn() *Turn { return &Turn{operator: o} }

// Take waits for places for some servers, however long that takes, unless the turn is held.
func (t *Turn) Take(ctx context.Context, servers int) error {
	if t.held {
		return nil
	}
	places, err := t.operator.Turns.take(ctx, servers)
	if err == nil {
		t.held, t.places = true, places
	}
	return err
}

// Held reports whether the turn has been taken.
func (t *Turn) Held() bool { return t.held }

// Stop shuts a server down, if it is running. With forProfile it is started
// again only while it still has a profile.
func (t *Turn) Stop(ctx context.Context, uri string, force, forProfile bool) error {
	wasRunning, err := t.operator.Stop(ctx, uri, force)
	if wasRunning {
		t.stopped = append(t.stopped, stoppedServer{uri, forProfile})
		t.Interrupt(ctx, uri)
	}
	return err
}

// Interrupt notes that the change itself takes a server down, so that its
// failure ends the run's turns.
func (t *Turn) Interrupt(ctx context.Context, uri string) {
	if t.label == "" {
		server, _ := t.operator.read(ctx, uri) // Its URI will do for a name.
		t.label = server.Label()
	}
}

// LeaveOff has the servers that were stopped stay off.
func (t *Turn) LeaveOff() { t.stopped = nil }

// End starts the servers that were stopped, also after a failure or a signal, and
// returns the change's error with its own. After either, the run stops no more servers.
func (t *Turn) End(ctx context.Context, changeErr error) error {
	if !t.held {
		return changeErr
	}
	t.held = false
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), RestartLimit)
	defer cancel()
	var startErr error
	for _, server := range slices.Backward(t.stopped) {
		startErr = errors.Join(startErr, t.restart(ctx, server))
	}
	halt := ""
	switch {
	case startErr != nil:
		halt = fmt.Sprintf("%q did not come back after it was stopped", t.label)
	case changeErr != nil && t.label != "":
		halt = fmt.Sprintf("a change failed on %q, which was stopped for it", t.label)
	}
	t.operator.Turns.release(t.places, halt)
	return errors.Join(changeErr, startErr)
}

func (t *Turn) restart(ctx context.Context, stopped stoppedServer) error {
	// An interrupted shutdown or change goes on at the appliance. If these waits
	// fail, the start says why.
	server, err := t.operator.Settled(ctx, stopped.uri)
	if server.ProfileURI != "" {
		if waited, _ := t.operator.Client.AwaitIdle(ctx, server.ProfileURI); waited {
			server, err = t.operator.read(ctx, stopped.uri)
		}
	}
	if err == nil && stopped.leftOffWithoutProfile && server.ProfileURI == "" {
		return nil
	}
	if err := t.operator.Start(ctx, stopped.uri); err != nil {
		return fmt.Errorf("%w.\n\n%w", ErrLeftOff, err)
	}
	return nil
}

// HandOver keeps the turn for the create that completes a replacement.
func (t *Turn) HandOver(successor string) {
	if t.held {
		t.operator.Turns.park(t, successor)
	}
}

// Resume takes over the turn that was handed over to a name, or that has stopped
// one of the servers. It reports whether there was one.
func (t *Turn) Resume(name string, serverURIs []string) bool {
	if t.held {
		return false
	}
	parked := t.operator.Turns.unpark(func(parked parkedTurn) bool {
		onServer := func(server stoppedServer) bool { return slices.Contains(serverURIs, server.uri) }
		return parked.successor == name || slices.ContainsFunc(parked.turn.stopped, onServer)
	})
	if parked != nil {
		t.held, t.places, t.stopped, t.label = true, parked.places, parked.stopped, parked.label
	}
	return parked != nil
}
