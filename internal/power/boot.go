package power

import (
	"context"
	"errors"
	"fmt"
	"net"
	"strconv"
	"strings"
	"time"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/clock"
	"terraform-provider-oneview/internal/redfish"
)

// lookLimit bounds one look at a server that boots.
const lookLimit = 15 * time.Second

// CheckReadyAddress says what is wrong with a ready_address.
func CheckReadyAddress(address string) error {
	host, port, err := net.SplitHostPort(strings.TrimSpace(address))
	number, portErr := strconv.ParseUint(port, 10, 16)
	if err != nil || portErr != nil || number == 0 || host == "" || strings.ContainsAny(host, "/@ \t") {
		return fmt.Errorf("%q is not a host and a port, such as esx-01.example.com:443 or [2001:db8::1]:22", address)
	}
	return nil
}

func (t *Turn) readyAddress() string {
	if t.operator.Turns.config.SkipProbes {
		return ""
	}
	return strings.TrimSpace(t.purpose.ReadyAddress)
}

// Answers reports whether a ready address accepts a connection now. A rehearsal does not try.
func (o Operator) Answers(ctx context.Context, address string) bool {
	const limit = 2 * time.Second
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	return !o.Turns.config.SkipProbes && probe(ctx, strings.TrimSpace(address)) == nil
}

// AwaitAnswer returns when a ready address accepts a connection. A rehearsal does not wait.
func (o Operator) AwaitAnswer(ctx context.Context, address string) error {
	if o.Turns.config.SkipProbes {
		return nil
	}
	return Poll(ctx, func(ctx context.Context) error { return probe(ctx, strings.TrimSpace(address)) })
}

// awaitBoot returns when a server is back, or when nothing but the next turn need wait for that.
func (t *Turn) awaitBoot(ctx context.Context, out *outage, since time.Time) error {
	t.operator.Progress(fmt.Sprintf("Waiting for %q to boot", out.name))
	if address := t.readyAddress(); address != "" {
		return t.operator.AwaitAnswer(ctx, address)
	}
	config := t.operator.Turns.config
	booted := since.Add(config.BootTime)
	unasked, err := t.operator.awaitPost(ctx, out, booted)
	if unasked == nil || err != nil {
		return err
	}
	t.operator.Warn("its server's boot cannot be watched", fmt.Sprintf(
		"The iLO of %q cannot be asked, so the boot is taken to last for ov_boot_time, %s. "+
			"Set ready_address, or let this machine reach the iLO.\n\nThe cause: %v.", out.name, config.BootTime, unasked))
	if len(config.Hooks.AfterStart) == 0 {
		t.freeAt = booted
		return nil
	}
	return clock.Untimed(ctx, func(ctx context.Context) error { return sleep(ctx, time.Until(booted)) })
}

func probe(ctx context.Context, address string) error {
	connection, err := new(net.Dialer).DialContext(ctx, "tcp", address)
	if err != nil {
		return fmt.Errorf("ready_address accepts no connection (%s)", err.Error())
	}
	_ = connection.Close() // It has answered.
	return nil
}

// iloBefore is what a server's iLO said before the stop.
type iloBefore struct {
	state string
	// problem is why it could not be asked. It is then not tried again, since each
	// try opens a session that cannot be closed.
	problem error
}

func (o Operator) askBefore(ctx context.Context, serverURI string) iloBefore {
	ctx, cancel := context.WithTimeout(ctx, lookLimit)
	defer cancel()
	session, err := redfish.Open(ctx, o.Client, serverURI)
	if err != nil {
		return iloBefore{}
	}
	state, _ := session.PostState(ctx)
	if err := session.Close(ctx); err != nil && state == "" {
		return iloBefore{problem: err}
	}
	return iloBefore{state: state}
}

// isBack also takes a server that had nothing to boot before, and has come as far again.
func (b iloBefore) isBack(state string) bool {
	return state == redfish.FinishedPost || (state == redfish.DiscoveryComplete && b.state == redfish.DiscoveryComplete)
}

// awaitPost waits for the end of the self-test, or says why the iLO cannot be asked.
// One that has answered may be restarting, and is tried again until giveUp.
func (o Operator) awaitPost(ctx context.Context, out *outage, giveUp time.Time) (unasked, err error) {
	if out.ilo.problem != nil {
		return out.ilo.problem, nil
	}
	var session *redfish.Session
	answered := out.ilo.state != ""
	err = Poll(ctx, func(ctx context.Context) (err error) {
		state := ""
		if session == nil {
			session, err = redfish.Open(ctx, o.Client, out.uri)
		}
		if err == nil {
			state, err = session.PostState(ctx)
		}
		switch {
		case err != nil && answered && time.Now().Before(giveUp):
			return errors.New(err.Error()) // The look's own time limit is not the resource's.
		case err != nil:
			unasked = err
			return nil //nolint:nilerr // It ends the looking, and is returned as unasked.
		case out.ilo.isBack(state):
			return nil
		}
		// If the iLO falls silent now, the whole boot may be still to come.
		answered, giveUp = true, time.Now().Add(o.Turns.config.BootTime)
		return fmt.Errorf("its iLO reports %s, and not %s", state, redfish.FinishedPost)
	})
	if session != nil {
		if closeErr := session.Close(ctx); closeErr != nil && unasked == nil {
			o.Warn("a session at its server's iLO was left open",
				fmt.Sprintf("It lasts until the iLO's idle time has passed: %v.", closeErr))
		}
	}
	return unasked, err
}

// Poll looks until that succeeds. It looks once even if ctx has ended.
func Poll(ctx context.Context, look func(context.Context) error) error {
	for pause := 50 * time.Millisecond; ; pause = min(pause*3/2, client.MaxPollInterval) {
		limited, cancel := context.WithTimeout(context.WithoutCancel(ctx), lookLimit)
		notYet := look(limited)
		cancel()
		if notYet == nil {
			return nil
		}
		if err := sleep(ctx, pause); err != nil {
			return fmt.Errorf("%w. The wait has ended: %w", notYet, err)
		}
	}
}

func sleep(ctx context.Context, duration time.Duration) error {
	if duration <= 0 {
		return nil
	}
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(duration):
		return nil
	}
}
