package client

import (
	"bytes"
	"context"
	"crypto/x509"
	"net"
	"net/http"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-log/tflogtest"
)

var outages = map[string]http.HandlerFunc{
	"dropped":        hangUp,
	"cut off":        cutOff(200),
	"truncated JSON": answer(200, `{"name":"on`),
	"429":            answer(429, "", "Retry-After", "1"),
	"502":            webPage(502),
	"503":            refuse(503, "UNAVAILABLE", "Starting."),
	"504":            webPage(504),
}

func TestReadRidesOutAnOutage(t *testing.T) {
	t.Parallel()
	forEach(t, outages, func(t *testing.T, a *appliance, outage http.HandlerFunc) {
		a.on(getThing, outage, outage, outage, aThing)
		thing, err := a.client().Get(t.Context(), thingURI)
		succeed(t, err)
		expectEqual(t, "the name", thing.String("name"), "one")
	})
}

func TestReadGivesUp(t *testing.T) {
	t.Parallel()
	forEach(t, outages, func(t *testing.T, a *appliance, outage http.HandlerFunc) {
		a.on(getThing, outage)
		expectError(t, errorOf(a.client().Get(t.Context(), thingURI)), nil)
	})
}

func TestSilenceIsNotTheCallersTimeout(t *testing.T) {
	t.Parallel()
	a := newAppliance(t)
	a.on(getThing, stall(func() {}))
	c := a.client()
	succeed(t, errorOf(c.APIVersion(t.Context())))
	succeed(t, errorOf(c.token(t.Context())))
	c.timeout = 20 * time.Millisecond
	expectError(t, errorOf(c.Get(t.Context(), thingURI)), nil, "did not answer GET /rest/things/1 within 20ms")
}

func TestBackOff(t *testing.T) {
	t.Parallel()
	c := newAppliance(t).clientWith(Config{Patience: DefaultPatience})
	whenAsked := func(seconds string) time.Duration {
		return c.backOff(1, &http.Response{StatusCode: http.StatusTooManyRequests, Header: http.Header{"Retry-After": {seconds}}})
	}
	expectEqual(t, "the first pause", c.backOff(0, nil), 225*time.Millisecond)
	expectEqual(t, "a late pause", c.backOff(5000, nil), 9*time.Second)
	expectEqual(t, "the pause asked for", whenAsked("30"), 30*time.Second)
	expectEqual(t, "the pause when none is asked for", whenAsked("0"), 450*time.Millisecond)
}

func TestRetryAfterBeyondPatienceEndsAtOnce(t *testing.T) {
	t.Parallel()
	a := newAppliance(t)
	a.on(getThing, answer(429, "", "Retry-After", "600"))
	expectError(t, errorOf(a.clientWith(Config{Patience: DefaultPatience}).Get(t.Context(), thingURI)), nil, "HTTP 429")
	a.expectCount(getThing, 1)
}

func attemptsLogged(log *bytes.Buffer) int { return strings.Count(log.String(), `"attempt"`) }

// refuseConnections fails the next dials of a transport as a closed port does.
func refuseConnections(transport *http.Transport, count int) {
	dial := transport.DialContext
	transport.DialContext = func(ctx context.Context, network, address string) (net.Conn, error) {
		if count--; count >= 0 {
			return nil, &net.OpError{Op: "dial", Net: network, Err: syscall.ECONNREFUSED}
		}
		return dial(ctx, network, address)
	}
}

func TestRefusedConnectionGivesUpEarly(t *testing.T) {
	t.Parallel()
	var log bytes.Buffer
	c := newAppliance(t).client()
	refuseConnections(c.pooled, 100)
	_, err := c.Get(tflogtest.RootLogger(t.Context(), &log), thingURI)
	expectError(t, err, nil, "cannot connect to OneView at "+c.Endpoint(), "connection refused", "ov_endpoint")
	expectEqual(t, "the number of attempts", attemptsLogged(&log), 5)
}

func TestWrongSettingsAreNotRetried(t *testing.T) {
	t.Parallel()
	plain, secure := newAppliance(t), applianceShowing(t, issue(t, "factory", x509.Certificate{}, nil))
	for _, endpoint := range []string{secure.URL, strings.TrimPrefix(plain.URL, "http://")} {
		var log bytes.Buffer
		_, err := plain.clientWith(Config{Endpoint: endpoint}).Get(tflogtest.RootLogger(t.Context(), &log), thingURI)
		expectError(t, err, nil, "cannot connect")
		expectEqual(t, "the number of attempts", attemptsLogged(&log), 1)
	}
}

func TestWriteIsNotRepeatedWithoutProof(t *testing.T) {
	t.Parallel()
	forEach(t, map[string]http.HandlerFunc{
		"dropped":          hangUp,
		"cut off":          cutOff(200),
		"cut-off 202":      cutOff(202),
		"web page":         webPage(200),
		"null":             answer(201, `null`),
		"303":              answer(303, "", "Location", thingURI),
		"408":              webPage(408),
		"500":              refuse(500, "INTERNAL", "Broken."),
		"502":              webPage(502),
		"503":              refuse(503, "UNAVAILABLE", "Starting."),
		"504":              webPage(504),
		"task with no URI": answer(202, `{"taskState":"Running"}`),
		"bad task header":  answer(202, "", "Location", "/rest/tasks/"),
	}, func(t *testing.T, a *appliance, fault http.HandlerFunc) {
		// The first write leaves a connection that could be reused.
		a.on(postThing, aThing, fault)
		c := a.client()
		succeed(t, errorOf(c.Write(t.Context(), createThing)))
		expectError(t, errorOf(c.Write(t.Context(), createThing)), ErrUncertain)
		a.expectCount(postThing, 2)
	})
}

func TestDeclinedWriteIsRepeated(t *testing.T) {
	t.Parallel()
	forEach(t, map[string]http.HandlerFunc{
		"429":                  answer(429, ""),
		"503 with Retry-After": answer(503, "", "Retry-After", "1"),
	}, func(t *testing.T, a *appliance, fault http.HandlerFunc) {
		a.on(postThing, fault, aThing, fault)
		c := a.client()
		succeed(t, errorOf(c.Write(t.Context(), Request{Method: http.MethodPost, URI: things.Collection, Body: "same"})))
		expectEqual(t, "the repeated body", a.got(postThing)[1].body, `"same"`)
		expectError(t, errorOf(c.Write(t.Context(), createThing)), nil)
	})
}

func TestUnsentWriteIsRepeatedAndCertain(t *testing.T) {
	t.Parallel()
	a := newAppliance(t)
	a.on(postThing, aThing)
	c := a.client()
	refuseConnections(c.singleUse, 7)
	expectError(t, errorOf(c.Write(t.Context(), createThing)), nil, "cannot connect")
	succeed(t, errorOf(c.Write(t.Context(), createThing)))
	a.expectCount(postThing, 1)
}

func TestInterruptedWrite(t *testing.T) {
	t.Parallel()
	a := newAppliance(t)
	ctx, cancel := context.WithCancel(t.Context())
	a.on(postThing, stall(cancel))
	c := a.client()
	expectError(t, errorOf(c.Write(ctx, createThing)), uncertain(context.Canceled), "interrupted")
	expectError(t, errorOf(c.Write(ctx, createThing)), context.Canceled)
	a.expectCount(postThing, 1)
}

func TestRedirectIsNotFollowed(t *testing.T) {
	t.Parallel()
	forEach(t, map[string]string{"login": postLogin, "read": getThing}, func(t *testing.T, a *appliance, route string) {
		elsewhere := newAppliance(t)
		a.on(route, answer(307, "", "Location", elsewhere.URL+"/unscripted"))
		expectError(t, errorOf(a.client().Get(t.Context(), thingURI)), nil, "redirected", elsewhere.URL, "ov_endpoint")
	})
}
