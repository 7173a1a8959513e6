package client

import (
	"context"
	"crypto/tls"
	"errors"
	"math"
	"net"
	"net/http"
	"net/http/httptrace"
	"slices"
	"sync/atomic"
	"time"

	"github.com/hashicorp/go-retryablehttp"
	"github.com/hashicorp/terraform-plugin-log/tflog"
)

// attempts follows one call through its retries.
type attempts struct {
	client *Client
	call   call

	count         int
	pause, paused time.Duration

	// The outcome of the latest attempt.
	connected atomic.Bool
	reply     *reply
	err       error
}

// retryWindow is the retry policy: for how long in all the latest outcome is
// worth waiting out.
func (a *attempts) retryWindow() time.Duration {
	full := a.client.config.Patience
	switch {
	case a.call.changes && a.mayHaveActed():
		return 0
	case a.readCutOff(), a.reply != nil && isOutage(a.reply.status):
		return full
	case a.reply != nil, isPermanent(a.err):
		return 0
	case isUnreachable(a.err):
		return full / 10
	}
	return full
}

func (a *attempts) readCutOff() bool { return a.reply != nil && a.reply.cutOff() && !a.call.changes }

// mayHaveActed is false only with proof that the latest attempt did nothing.
func (a *attempts) mayHaveActed() bool {
	if a.reply != nil {
		return !a.reply.declined()
	}
	return a.connected.Load()
}

func isOutage(status int) bool { return slices.Contains(outageStatuses, status) }

var outageStatuses = []int{
	http.StatusTooManyRequests, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout,
}

// isPermanent reports a failure to connect that only a change of settings cures.
func isPermanent(err error) bool {
	if tunnel, ok := errors.AsType[*tunnelError](err); ok {
		return !isOutage(tunnel.status)
	}
	alert, ok := errors.AsType[*net.OpError](err)
	refusedByTLS := ok && alert.Op == "remote error"
	return refusedByTLS ||
		is[*untrustedError](err) || is[tls.RecordHeaderError](err) || errors.Is(err, http.ErrSchemeMismatch)
}

// isUnreachable reports that nothing is at the address, which is usually a typo.
func isUnreachable(err error) bool {
	failure, ok := errors.AsType[*net.OpError](err)
	return ok && !failure.Timeout() && (failure.Op == "dial" || failure.Op == "proxyconnect")
}

// backOff is the pause after the given number of earlier failures.
func (c *Client) backOff(failures int, response *http.Response) time.Duration {
	const first, longest = DefaultPatience / 200, DefaultPatience / 5
	scale := float64(c.config.Patience) / float64(DefaultPatience)
	own := retryablehttp.DefaultBackoff(first, longest, failures, nil)
	asked := retryablehttp.DefaultBackoff(0, 0, 0, response) // Retry-After, if any
	return max(time.Duration(float64(own)*scale), time.Duration(float64(min(asked, time.Hour))*min(scale, 1)), 1)
}

// watch returns a context under which the call's connections are noticed.
func (a *attempts) watch(ctx context.Context) context.Context {
	return httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
		GotConn: func(httptrace.GotConnInfo) { a.connected.Store(true) },
	})
}

// run sends the request for as long as the policy says, and leaves the outcome in a.
func (a *attempts) run(request *retryablehttp.Request) error {
	transport := a.client.pooled
	if a.call.changes {
		transport = a.client.singleUse
	}
	retrying := retryablehttp.Client{
		HTTPClient: &http.Client{
			Transport: transport,
			// A redirect could carry the token or the password anywhere.
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
		RetryMax:     math.MaxInt,
		CheckRetry:   a.checkRetry,
		Backoff:      func(_, _ time.Duration, _ int, _ *http.Response) time.Duration { return a.pause },
		PrepareRetry: func(*http.Request) error { a.connected.Store(false); return nil },
	}
	response, err := retrying.Do(request)
	if err != nil {
		return err
	}
	_ = response.Body.Close()
	return nil
}

// checkRetry reads the body too, because a cut-off one is a reason to try again.
func (a *attempts) checkRetry(ctx context.Context, response *http.Response, err error) (bool, error) {
	a.reply, a.err = nil, err
	if err == nil {
		a.reply = readReply(a.call, response)
		a.client.secrets.keepFromReply(a.reply.value)
	}
	a.pause = a.client.backOff(a.count, response)
	a.paused += a.pause
	a.count++
	again := ctx.Err() == nil && a.paused <= a.retryWindow()
	a.log(ctx, again)
	if a.readCutOff() {
		return again, ctx.Err() // The end of the context may be what cut it off.
	}
	return again, nil
}

func (a *attempts) log(ctx context.Context, again bool) {
	fields := map[string]any{"request": a.client.Redact(a.call.String()), "attempt": a.count}
	if a.reply != nil {
		fields["status"] = a.reply.status
	} else {
		fields["error"] = a.client.Redact(a.err.Error())
	}
	if again {
		fields["retry_in"] = a.pause.String()
	}
	tflog.Debug(ctx, "OneView request", fields)
}
