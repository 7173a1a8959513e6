package hardware

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/HewlettPackard/oneview-golang/ov"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
)

// shutdownPatience is how long an operating system gets to shut down.
const shutdownPatience = 5 * time.Minute

// ErrShutdownIgnored says that a server stayed on after a graceful stop.
var ErrShutdownIgnored = errors.New("its operating system ignored the request")

// IsOff reports whether a server is known to be off.
func IsOff(server jsondoc.Object) bool { return ov.P_OFF.Equal(server.String("powerState")) }

// IsOn reports whether a server is known to be on.
func IsOn(server jsondoc.Object) bool { return ov.P_ON.Equal(server.String("powerState")) }

// Start powers a server on, unless it is on.
func Start(ctx context.Context, c *client.Client, uri string) error {
	server, err := c.Get(ctx, uri)
	if err == nil && !IsOn(server) {
		err = press(ctx, c, uri, ov.P_ON, ov.P_MOMPRESS)
	}
	if err != nil {
		return fmt.Errorf("powering %q on: %w", Name(server), err)
	}
	return nil
}

// Stop asks a server's operating system to shut down and, with force, cuts the
// power if that fails. It reports whether it sent any request.
func Stop(ctx context.Context, c *client.Client, uri string, force bool) (asked bool, err error) {
	server, err := c.Get(ctx, uri)
	if err != nil || IsOff(server) || ov.P_UKNOWN.Equal(server.String("powerState")) {
		// A server in an unknown state cannot be reached, and must not block a move.
		return false, err
	}
	err = press(ctx, c, uri, ov.P_OFF, ov.P_MOMPRESS)
	if refusal, ok := errors.AsType[*client.APIError](err); ok && refusal.TaskURI != "" {
		err = fmt.Errorf("%w, or it could not be delivered.\n\n%w", ErrShutdownIgnored, err)
	} else if err == nil {
		err = awaitOff(ctx, c, uri)
	}
	if force && errors.Is(err, ErrShutdownIgnored) {
		err = press(ctx, c, uri, ov.P_OFF, ov.P_PRESSANDHOLD)
	}
	if err != nil {
		return true, fmt.Errorf("%q did not shut down: %w", Name(server), err)
	}
	return true, nil
}

func powerRequest(uri, state, control string) client.Request {
	return client.Request{Method: http.MethodPut, URI: uri + "/powerState", Body: jsondoc.Object{"powerState": state, "powerControl": control}}
}

// press sends one power request. The button toggles, so it is never pressed
// twice: if the outcome is in doubt, the server's state decides.
func press(ctx context.Context, c *client.Client, uri string, state ov.PowerState, control ov.PowerControl) error {
	_, err := c.Write(ctx, powerRequest(uri, state.String(), control.String()))
	if err == nil || ctx.Err() != nil {
		return err
	}
	if _, waitErr := c.AwaitIdle(ctx, uri); waitErr == nil {
		if server, _ := c.Get(ctx, uri); state.Equal(server.String("powerState")) {
			return nil
		}
	}
	return err
}

// awaitOff leaves half of the operation's time for what follows the shutdown.
func awaitOff(ctx context.Context, c *client.Client, uri string) error {
	patience := shutdownPatience
	if deadline, ok := ctx.Deadline(); ok {
		patience = min(patience, time.Until(deadline)/2)
	}
	for giveUp := time.After(patience); ; {
		if server, err := c.Get(ctx, uri); err != nil || IsOff(server) {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-giveUp:
			return ErrShutdownIgnored
		case <-time.After(min(client.MaxPollInterval, patience/4)):
		}
	}
}
