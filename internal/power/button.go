// Package power stops and starts servers. A stop for a change is a [Turn]: it waits for
// a free place in its group, and lasts until the server is back, whatever becomes of the change.
package power

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/HewlettPackard/oneview-golang/ov"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/oneview"
)

// switchLimit is how long a server gets to shut down, or to end a change of power.
const switchLimit = 5 * time.Minute

// ErrShutdownIgnored says that a server stayed on after a graceful stop.
var ErrShutdownIgnored = errors.New("its operating system ignored the request")

// Operator switches servers for one resource or action.
type Operator struct {
	Client *client.Client
	Turns  *Turns
	// Submit is the client's Write, with the task's warnings passed on to the user.
	Submit func(context.Context, client.Request) (client.Result, error)
	// Warn and Progress tell the user.
	Warn     func(summary, detail string)
	Progress func(message string)
}

// Start powers a server on, unless it is on.
func (o Operator) Start(ctx context.Context, uri string) error {
	server, err := o.Settled(ctx, uri)
	switch {
	case err != nil, server.On():
	case server.Switching():
		err = fmt.Errorf("it is still %s, and a press of the button could undo that", server.PowerState)
	default:
		err = o.press(ctx, uri, ov.P_ON, ov.P_MOMPRESS)
	}
	if err != nil {
		return fmt.Errorf("powering %q on: %w", server.Label(), err)
	}
	return nil
}

// Stop asks a server's operating system to shut down and, with force, cuts the
// power if that fails. It reports whether the server was running.
func (o Operator) Stop(ctx context.Context, uri string, force bool) (wasRunning bool, err error) {
	server, err := o.Settled(ctx, uri)
	if err != nil || !server.Running() {
		// A server that cannot be reached must not block a move.
		return false, err
	}
	err = ErrShutdownIgnored
	if !server.Switching() {
		err = o.shutDown(ctx, uri)
	}
	if force && errors.Is(err, ErrShutdownIgnored) {
		err = o.Cut(ctx, uri)
	}
	if err != nil {
		return true, fmt.Errorf("%q did not shut down: %w", server.Label(), err)
	}
	return true, nil
}

// Cut takes a server's power away, with no shutdown.
func (o Operator) Cut(ctx context.Context, uri string) error {
	return o.press(ctx, uri, ov.P_OFF, ov.P_PRESSANDHOLD)
}

// Reset restarts a running server with no shutdown. Control is Reset or ColdBoot.
func (o Operator) Reset(ctx context.Context, uri, control string) error {
	// The server's state cannot tell whether this was done, as it does for a press.
	_, err := o.Submit(ctx, request(uri, ov.P_ON.String(), control))
	return err
}

// Settled reads a server once any change of its power has ended, or has been
// waited for long enough. The button toggles, so a second press would undo the first.
func (o Operator) Settled(ctx context.Context, uri string) (oneview.Server, error) {
	_, err := o.Client.AwaitIdle(ctx, uri)
	if wait, ok := errors.AsType[*client.WaitError](err); ok {
		// The task is not the caller's, so it leaves no order in doubt.
		err = fmt.Errorf("waiting for the task %s: %w", wait.TaskURI, wait.Err)
	}
	if err != nil {
		return oneview.Server{URI: uri}, err
	}
	return o.await(ctx, uri, func(server oneview.Server) bool { return !server.Switching() })
}

func (o Operator) shutDown(ctx context.Context, uri string) error {
	err := o.press(ctx, uri, ov.P_OFF, ov.P_MOMPRESS)
	if refusal, ok := errors.AsType[*client.APIError](err); ok && refusal.TaskURI != "" {
		return fmt.Errorf("%w, or it could not be delivered.\n\n%w", ErrShutdownIgnored, err)
	}
	if err != nil {
		return err
	}
	server, err := o.await(ctx, uri, oneview.Server.Off)
	if err != nil {
		return fmt.Errorf("%w: %w", client.ErrUncertain, err)
	}
	if !server.Off() {
		return ErrShutdownIgnored
	}
	return nil
}

func request(uri, state, control string) client.Request {
	body := jsondoc.Object{"powerState": state, "powerControl": control}
	return client.Request{Method: http.MethodPut, URI: uri + "/powerState", Body: body}
}

// press never presses twice: if the outcome is in doubt, the server's state decides.
func (o Operator) press(ctx context.Context, uri string, state ov.PowerState, control ov.PowerControl) error {
	_, err := o.Submit(ctx, request(uri, state.String(), control.String()))
	if err == nil || ctx.Err() != nil {
		return err
	}
	if server, readErr := o.Settled(ctx, uri); readErr == nil && state.Equal(server.PowerState) {
		return nil
	}
	return err
}

// await returns the server as it is when done holds, or when the wait is given
// up. It leaves half of the operation's time for what follows.
func (o Operator) await(ctx context.Context, uri string, done func(oneview.Server) bool) (oneview.Server, error) {
	limit := switchLimit
	if deadline, ok := ctx.Deadline(); ok {
		limit = min(limit, time.Until(deadline)/2)
	}
	giveUp := time.After(limit)
	for pause := min(limit/4, 100*time.Millisecond); ; pause = min(2*pause, limit/4, client.MaxPollInterval) {
		server, err := o.read(ctx, uri)
		if err != nil || done(server) {
			return server, err
		}
		select {
		case <-ctx.Done():
			return server, ctx.Err()
		case <-giveUp:
			return server, nil
		case <-time.After(pause):
		}
	}
}

func (o Operator) read(ctx context.Context, uri string) (oneview.Server, error) {
	doc, err := o.Client.Get(ctx, uri)
	if err != nil {
		return oneview.Server{URI: uri}, err
	}
	doc["uri"] = uri
	return jsondoc.View[oneview.Server](doc)
}
