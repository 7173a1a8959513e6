package power

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"terraform-provider-oneview/internal/oneview"
)

const (
	// RestartLimit is the time for an interrupted change to end, and its server to start.
	RestartLimit = 45 * time.Minute
	// lateHookLimit is for a hook that starts after a signal or a time-out.
	lateHookLimit = 5 * time.Minute
)

var (
	// ErrLeftOff says that a turn could not start a server again.
	ErrLeftOff = errors.New("the server was stopped for this change, and may still be off. Power it on in OneView")
	// ErrUnfinished says that a server was started, and was not seen to be back in service.
	ErrUnfinished = errors.New("no other server of its group is stopped until it is back in service")
)

// End is [Turn.Finish] and [Turn.Release].
func (t *Turn) End(ctx context.Context, changeErr error) error {
	err := t.Finish(ctx, changeErr)
	t.Release(err)
	return err
}

// Finish brings the servers back, and returns the change's error with its own. After
// either, the group stops no more servers. After a signal or a time-out the servers
// are still started, but not waited for: their marks leave that to the next run.
func (t *Turn) Finish(ctx context.Context, changeErr error) error {
	if !t.held {
		return changeErr
	}
	t.haltAfter(changeErr)
	errs := []error{changeErr}
	var started []*outage
	for _, out := range slices.Backward(t.outages) {
		wanted, err := t.restart(ctx, out)
		switch {
		case err != nil:
			t.haltFor(out)
			errs = append(errs, err)
		case wanted:
			started = append(started, out)
		default:
			t.unmark(ctx, out)
		}
	}
	since := time.Now()
	for _, out := range started {
		errs = append(errs, t.returnToService(ctx, out, since))
	}
	return joinParagraphs(errs)
}

// Release frees the turn's places. It takes the outcome of all that followed the stop.
func (t *Turn) Release(outcome error) {
	if !t.held {
		return
	}
	t.held = false
	t.haltAfter(outcome)
	turns, group, places := t.operator.Turns, t.group, t.places
	if wait := time.Until(t.freeAt); wait > 0 {
		time.AfterFunc(wait, func() { turns.release(group, places) })
		return
	}
	turns.release(group, places)
}

func (t *Turn) haltAfter(changeErr error) {
	if changeErr != nil && len(t.outages) > 0 {
		t.operator.Turns.halt(t.group, fmt.Sprintf("a change failed on %q, which was stopped for it", t.outages[0].name))
	}
}

func (t *Turn) haltFor(out *outage) {
	t.operator.Turns.halt(t.group, fmt.Sprintf("%q did not come back after it was stopped", out.name))
}

// restart reports whether the server is meant to run.
func (t *Turn) restart(ctx context.Context, out *outage) (wanted bool, _ error) {
	if out.staysOff {
		return false, nil
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), RestartLimit)
	defer cancel()
	// An interrupted shutdown or change goes on at the appliance. If these waits
	// fail, the start says why.
	server, err := t.operator.Settled(ctx, out.uri)
	if server.ProfileURI != "" {
		if waited, _ := t.operator.Client.AwaitIdle(ctx, server.ProfileURI); waited {
			server, err = t.operator.read(ctx, out.uri)
		}
	}
	if err == nil && out.needsProfile && server.ProfileURI == "" {
		return false, nil
	}
	if err := t.operator.Start(ctx, out.uri); err != nil {
		return true, fmt.Errorf("%w.\n\n%w", ErrLeftOff, err)
	}
	return true, nil
}

func (t *Turn) returnToService(ctx context.Context, out *outage, since time.Time) error {
	if err := t.awaitBoot(ctx, out, since); err != nil {
		t.haltFor(out)
		return unfinished(out, fmt.Errorf("%q was started, and is not back: %w", out.name, err))
	}
	if err := t.verify(ctx, out); err != nil {
		t.operator.Turns.halt(t.group, fmt.Sprintf("%s failed for %q", afterStart, out.name))
		return unfinished(out, fmt.Errorf("%q is back, and %w", out.name, err))
	}
	t.unmark(ctx, out)
	return nil
}

func (t *Turn) verify(ctx context.Context, out *outage) (err error) {
	hook := t.operator.Turns.config.Hooks.AfterStart
	if len(hook) == 0 {
		return nil
	}
	if ctx.Err() != nil {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(context.WithoutCancel(ctx), lateHookLimit)
		defer cancel()
	}
	if out.profileName == "" {
		var server oneview.Server
		if server, err = t.operator.read(ctx, out.uri); err == nil {
			out.profileName, err = t.profileName(ctx, server)
		}
	}
	if err != nil {
		return fmt.Errorf("%s was not run, since its profile cannot be read: %w", afterStart, err)
	}
	return t.runHook(ctx, afterStart, hook, out)
}

func unfinished(out *outage, err error) error {
	if !out.marked {
		return fmt.Errorf("%w\n\n%w", err, ErrUnfinished)
	}
	const text = "%w\n\n%w. It keeps the label %s, and the next apply of its profile takes its turn up again"
	return fmt.Errorf(text, err, ErrUnfinished, MarkLabel)
}

// joinParagraphs is [errors.Join] with an empty line between the errors.
func joinParagraphs(errs []error) (joined error) {
	for _, err := range errs {
		switch {
		case joined == nil:
			joined = err
		case err != nil:
			joined = fmt.Errorf("%w\n\n%w", joined, err)
		}
	}
	return joined
}
