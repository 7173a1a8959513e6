package client

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/HewlettPackard/oneview-golang/ov"
	"golang.org/x/net/http/httpguts"
	"golang.org/x/sync/semaphore"
)

var (
	loginSessions = target{path: "/rest/login-sessions"}

	// OneView answers these with 401, as it does an expired session.
	privilegeCodes = []string{"INSUFFICIENT_PRIVILEGES", "AlertAuthorizationException", "INVALID_REPOSITORY_CREDENTIALS"}
	notAuthorized  = regexp.MustCompile(`(?i)not authori[sz]ed|insufficient privilege`)
)

type session struct {
	// turn keeps a logout from overtaking a login.
	turn *semaphore.Weighted

	mu    sync.Mutex
	token string
	// opened includes replaced sessions, since a 401 does not prove one dead.
	opened []string
	// rejection is kept for good: more tries would lock the account.
	rejection error
}

func (s *session) current() (string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.token, s.rejection
}

func (s *session) open(token string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.token, s.opened = token, append(s.opened, token)
}

func (s *session) reject(err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.rejection = err
}

// expire forgets token, unless another call has already replaced it.
func (s *session) expire(token string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.token == token {
		s.token = ""
	}
}

// end forgets the sessions that were opened and returns them, newest first.
func (s *session) end() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	opened := s.opened
	if len(opened) > 0 {
		s.token, s.opened = "", nil
	}
	slices.Reverse(opened)
	return opened
}

// do sends a call within the session, and returns a reply only if its status
// is a success.
func (c *Client) do(ctx context.Context, call call) (*reply, error) {
	reply, err := c.sendInSession(ctx, &call)
	if err == nil && reply.showsExpiry() {
		if c.config.SessionToken != "" {
			refusal := c.refusal(call, reply)
			return nil, fmt.Errorf("the session in ov_session_token has ended or is not valid; get a new token: %w", refusal)
		}
		c.session.expire(call.token)
		reply, err = c.sendInSession(ctx, &call)
	}
	if err != nil {
		return nil, err
	}
	if !reply.ok() {
		return nil, classify(call, reply, c.refusal(call, reply))
	}
	return reply, nil
}

func (c *Client) sendInSession(ctx context.Context, call *call) (_ *reply, err error) {
	if call.version, err = c.APIVersion(ctx); err != nil {
		return nil, err
	}
	if call.token, err = c.token(ctx); err != nil {
		return nil, err
	}
	return c.send(ctx, *call)
}

func (r *reply) showsExpiry() bool {
	return r.status == http.StatusUnauthorized &&
		!slices.Contains(privilegeCodes, r.object().String("errorCode")) &&
		!notAuthorized.MatchString(r.object().String("message")+" "+r.object().String("details"))
}

func (c *Client) token(ctx context.Context) (string, error) {
	if token, err := c.session.current(); token != "" || err != nil {
		return token, err
	}
	return share(ctx, c, "login", func(ctx context.Context) (string, error) {
		if err := c.session.turn.Acquire(ctx, 1); err != nil {
			return "", err
		}
		defer c.session.turn.Release(1)
		if token, err := c.session.current(); token != "" || err != nil {
			return token, err
		}
		token, err := c.logIn(ctx)
		if err == nil {
			c.session.open(token)
		}
		return token, err
	})
}

func (c *Client) logIn(ctx context.Context) (string, error) {
	login := ov.Auth{UserName: c.config.Username, Password: c.config.Password, Domain: c.config.Domain, MsgAck: true}
	body, _ := json.Marshal(login) // Strings and booleans always encode.
	call := call{method: http.MethodPost, target: loginSessions, body: body, version: int(c.version.Load())}
	reply, err := c.send(ctx, call)
	if err != nil {
		return "", err
	}
	if !reply.ok() {
		return "", c.loginRefused(call, reply)
	}
	document, err := c.document(call, reply)
	if err != nil {
		return "", err
	}
	token := strings.TrimSpace(document.String("sessionID"))
	if token == "" || !httpguts.ValidHeaderFieldValue(token) {
		return "", fmt.Errorf("the reply to %s has no usable sessionID", call)
	}
	return token, nil
}

func (c *Client) loginRefused(call call, reply *reply) error {
	refusal := c.refusal(call, reply)
	refusal.kinds = nil // They would be taken for those of the request that needed the login.
	attempt := c.Redact(fmt.Sprintf("cannot log in to OneView at %s as %q", c.Endpoint(), c.config.Username))
	aboutAccount := []int{http.StatusBadRequest, http.StatusUnauthorized, http.StatusForbidden}
	if !slices.Contains(aboutAccount, reply.status) || refusal.isSessionLimit() {
		return fmt.Errorf("%s: %w", attempt, refusal)
	}
	err := fmt.Errorf("%s; check ov_username, ov_password and ov_domain: %w", attempt, refusal)
	c.session.reject(err)
	return err
}

// isSessionLimit reports a login that may succeed once other sessions end.
func (e *APIError) isSessionLimit() bool { return strings.HasSuffix(e.Code, "_LIMIT_CROSSED") }

// Close logs out of the sessions that the Client opened. A later call logs in again.
func (c *Client) Close(ctx context.Context) error {
	if err := c.session.turn.Acquire(ctx, 1); err != nil {
		return err
	}
	defer c.session.turn.Release(1)
	defer c.pooled.CloseIdleConnections()
	var errs []error
	for _, token := range c.session.end() {
		errs = append(errs, c.logOut(ctx, token))
	}
	return errors.Join(errs...)
}

func (c *Client) logOut(ctx context.Context, token string) error {
	call := call{method: http.MethodDelete, target: loginSessions, token: token, version: int(c.version.Load())}
	reply, err := c.send(ctx, call)
	if err != nil {
		return err
	}
	alreadyEnded := reply.status == http.StatusBadRequest || reply.status == http.StatusUnauthorized
	if !reply.ok() && !alreadyEnded {
		return fmt.Errorf("cannot log out of OneView at %s: %w", c.Endpoint(), c.refusal(call, reply))
	}
	return nil
}

// LendSession opens a session for another program, apart from the Client's own.
// A Client that was given a token has no password, so it lends that token.
func (c *Client) LendSession(ctx context.Context) (token string, err error) {
	if _, err := c.APIVersion(ctx); err != nil || c.config.SessionToken != "" {
		return c.config.SessionToken, err
	}
	// The Client's own login goes first, so that a wrong password is tried only once.
	if _, err := c.token(ctx); err != nil {
		return "", err
	}
	token, err = c.logIn(ctx)
	c.KeepSecret(token)
	return token, err
}

// EndSession ends a session from [Client.LendSession].
func (c *Client) EndSession(ctx context.Context, token string) error {
	if token == c.config.SessionToken {
		return nil
	}
	return c.logOut(ctx, token)
}

// LogsInAs reports whether the Client's login is the local user of that name.
// With a session token, that is not known.
func (c *Client) LogsInAs(user string) (is, known bool) {
	// With no domain the appliance may choose a directory, but it may as well not.
	local := c.config.Domain == "" || strings.EqualFold(c.config.Domain, "local")
	known = c.config.SessionToken == ""
	return known && local && sameName(c.config.Username, user), known
}

// LoginDomain returns the directory that the Client names when it logs in, or "" if it
// leaves that to the appliance. With a session token, it is not known.
func (c *Client) LoginDomain() (domain string, known bool) {
	return c.config.Domain, c.config.SessionToken == ""
}

// LogsInWith reports whether the Client logs in with that password.
func (c *Client) LogsInWith(password string) bool {
	return c.config.SessionToken == "" && c.config.Password == password
}

// HoldsCredential reports whether a text is the Client's password, or has its
// session token in it.
func (c *Client) HoldsCredential(text string) bool {
	token, _ := c.session.current()
	return c.LogsInWith(text) || (token != "" && strings.Contains(text, token))
}
