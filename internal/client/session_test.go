package client

import (
	"context"
	"net/http"
	"sync"
	"testing"
)

var expired = refuse(401, "AUTHORIZATION", "Invalid session.")

func TestLoginIsLazyAndShared(t *testing.T) {
	t.Parallel()
	a := newAppliance(t)
	a.on(getThing, aThing)
	c := a.clientWith(Config{Domain: "corp", UserAgent: "agent/1"})
	succeed(t, c.Close(t.Context()))
	a.expectCount(getVersion, 0)
	a.expectCount(deleteLogin, 0)

	inParallel(30, func() { expectEqual(t, "the error", errorOf(c.Get(t.Context(), thingURI)), nil) })
	a.expectCount(getVersion, 1)
	a.expectCount(postLogin, 1)
	expectEqual(t, "the login", a.got(postLogin)[0].body,
		`{"userName":"operator","password":"c0rrect h0rse","authLoginDomain":"corp","loginMsgAck":true}`)
	for header, want := range map[string]string{"Auth": "session-1", "X-API-Version": "4600", "User-Agent": "agent/1"} {
		expectEqual(t, header, a.got(getThing)[0].Header.Get(header), want)
	}
}

func TestCloseLogsOutOnce(t *testing.T) {
	t.Parallel()
	a := newAppliance(t)
	a.on(getThing, aThing)
	c := a.client()
	succeed(t, errorOf(c.Get(t.Context(), thingURI)))
	succeed(t, c.Close(t.Context()))
	succeed(t, c.Close(t.Context()))
	a.expectCount(deleteLogin, 1)

	succeed(t, errorOf(c.Get(t.Context(), thingURI)))
	expectEqual(t, "the session after Close", a.got(getThing)[1].Header.Get("Auth"), "session-2")
	a.on(deleteLogin, refuse(500, "INTERNAL", "Broken."))
	expectError(t, c.Close(t.Context()), nil, "cannot log out")
}

func TestExpiredSessionIsRenewedOnceForAll(t *testing.T) {
	t.Parallel()
	const callers = 20
	a := newAppliance(t)
	var arrived sync.WaitGroup
	arrived.Add(callers)
	a.on(putThing, func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Auth") != "session-1" {
			aThing(w, r)
			return
		}
		arrived.Done()
		arrived.Wait()
		expired(w, r)
	})
	c := a.client()
	inParallel(callers, func() { expectEqual(t, "the error", errorOf(c.Write(t.Context(), updateThing)), nil) })
	a.expectCount(postLogin, 2)

	a.on(deleteLogin, answer(204, ""), refuse(400, "AUTHN_LOGOUT_FAILED", "No such session."))
	succeed(t, c.Close(t.Context()))
	a.expectCount(deleteLogin, 2)
}

func TestLastingRefusalDoesNotLoop(t *testing.T) {
	t.Parallel()
	type test struct {
		answer http.HandlerFunc
		logins int
	}
	forEach(t, map[string]test{
		"privilege by code":    {refuse(401, "INSUFFICIENT_PRIVILEGES", "No."), 1},
		"privilege by wording": {answer(401, `{"errorCode":"AUTHORIZATION","message":"Insufficient privilege."}`), 1},
		"privilege by details": {answer(401, `{"errorCode":"AUTHORIZATION","details":"User not authorized for this operation"}`), 1},
		"every session":        {expired, 2},
	}, func(t *testing.T, a *appliance, test test) {
		a.on(getThing, test.answer)
		expectError(t, errorOf(a.client().Get(t.Context(), thingURI)), nil, "HTTP 401")
		a.expectCount(postLogin, test.logins)
	})
}

func TestWrongPasswordIsTriedOnce(t *testing.T) {
	t.Parallel()
	a := newAppliance(t)
	a.on(postLogin, refuse(400, "AUTHN_AUTH_FAIL", "Invalid username or password."))
	c := a.client()
	for range 2 {
		inParallel(10, func() {
			expectError(t, errorOf(c.Find(t.Context(), things, "one")), nil, `as "operator"`, "ov_password", "AUTHN_AUTH_FAIL")
		})
		succeed(t, c.Close(t.Context()))
	}
	a.expectCount(postLogin, 1)
}

func TestPassingLoginFailureIsForgotten(t *testing.T) {
	t.Parallel()
	forEach(t, map[string]http.HandlerFunc{
		"outage":          webPage(503),
		"dropped":         hangUp,
		"internal error":  refuse(500, "INTERNAL", "Broken."),
		"not found":       refuse(404, "RESOURCE_NOT_FOUND", "No such route."),
		"session limit":   refuse(400, "AUTHN_SESSION_CLIENT_LIMIT_CROSSED", "Too many."),
		"web page":        webPage(200),
		"null":            answer(200, `null`),
		"no session":      answer(200, `{}`),
		"numeric session": answer(200, `{"sessionID":7}`),
		"broken session":  answer(200, `{"sessionID":"a\nb"}`),
	}, func(t *testing.T, a *appliance, failure http.HandlerFunc) {
		a.on(postLogin, failure)
		a.on(putThing, aThing)
		c := a.client()
		expectError(t, errorOf(c.Write(t.Context(), updateThing)), nil)
		a.expectCount(putThing, 0)
		a.on(postLogin, newSessions())
		succeed(t, errorOf(c.Write(t.Context(), updateThing)))
	})
}

func TestLoginOutlivesTheCallerWhoStartedIt(t *testing.T) {
	t.Parallel()
	a := newAppliance(t)
	ctx, cancel := context.WithCancel(t.Context())
	gaveUp := make(chan struct{})
	a.on(postLogin, func(w http.ResponseWriter, r *http.Request) {
		cancel()
		<-gaveUp
		newSessions()(w, r)
	})
	a.on(getThing, aThing)
	c := a.client()
	expectError(t, errorOf(c.Get(ctx, thingURI)), context.Canceled)
	close(gaveUp)
	succeed(t, errorOf(c.Get(t.Context(), thingURI)))
	a.expectCount(postLogin, 1)
}

func TestSessionTokenIsUsedAndLeftOpen(t *testing.T) {
	t.Parallel()
	a := newAppliance(t)
	a.on(getThing, aThing, expired)
	c := a.clientWith(Config{SessionToken: "borrowed\n"})
	succeed(t, c.Close(t.Context()))
	succeed(t, errorOf(c.Get(t.Context(), thingURI)))
	expectEqual(t, "the session", a.got(getThing)[0].Header.Get("Auth"), "borrowed")
	expectError(t, errorOf(c.Get(t.Context(), thingURI)), nil, "ov_session_token")
	succeed(t, c.Close(t.Context()))
	a.expectCount(postLogin, 0)
	a.expectCount(deleteLogin, 0)
}

func TestAPIVersion(t *testing.T) {
	t.Parallel()
	a := newAppliance(t)
	for configured, want := range map[int]int{0: 4600, 120: 120, 2800: 2800} {
		got, err := a.clientWith(Config{APIVersion: configured}).APIVersion(t.Context())
		succeed(t, err)
		expectEqual(t, "the version", got, want)
	}
	for _, configured := range []int{100, 4800} {
		_, err := a.clientWith(Config{APIVersion: configured}).Get(t.Context(), thingURI)
		expectError(t, err, nil, "ov_apiversion", "accepts 120 to 4600")
	}
	a.expectCount(postLogin, 0)
}

func TestUnusableVersionReplyIsForgotten(t *testing.T) {
	t.Parallel()
	forEach(t, map[string]http.HandlerFunc{
		"web page":   webPage(200),
		"not found":  refuse(404, "GENERIC_HTTP_404", "No."),
		"null":       answer(200, `null`),
		"wrong type": answer(200, `{"currentVersion":"4600"}`),
	}, func(t *testing.T, a *appliance, failure http.HandlerFunc) {
		a.on(getVersion, failure, answer(200, `{"currentVersion":800}`))
		c := a.client()
		expectError(t, errorOf(c.Get(t.Context(), thingURI)), nil, a.URL)
		succeed(t, errorOf(c.APIVersion(t.Context())))
	})
}
