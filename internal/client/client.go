// Package client speaks the HPE OneView REST API. It has no Terraform types.
//
// A Client logs in on first use, renews an expired session and is safe for
// concurrent use. Writes wait for their task; cancelling the context ends the
// wait, while the task carries on at the appliance.
//
// Only [ErrNotFound] means that an object is gone. Any other error says
// nothing about whether it exists. A write that fails with [ErrUncertain] may
// have happened all the same.
//
// Every request goes to the endpoint, whatever a reply says, and no error or
// log line holds a secret that the Client has seen.
package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"runtime/debug"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/HewlettPackard/oneview-golang/ov"
	"golang.org/x/net/http/httpguts"
	"golang.org/x/sync/semaphore"
	"golang.org/x/sync/singleflight"
)

// Config says which appliance to reach, and as whom.
type Config struct {
	Endpoint string
	Username string
	Password string
	Domain   string

	// SessionToken is a session made elsewhere. It is used in place of the
	// user name and password, and is neither renewed nor closed.
	SessionToken string

	// CACertificate is PEM text, or the path of a file that holds it. It
	// replaces the system's authorities.
	CACertificate string
	SkipVerify    bool

	// ReadOnly refuses every write. A session is still opened and closed.
	ReadOnly bool
	// Gated refuses a write that has not passed [OpenGate].
	Gated bool

	UserAgent string

	// APIVersion is the appliance's newest when zero.
	APIVersion int

	// Patience is how long a request is retried: [DefaultPatience] when zero.
	// Every pause between attempts scales with it.
	Patience time.Duration
}

// Client is a connection to one appliance.
type Client struct {
	config   Config
	endpoint *url.URL
	trust    *trust
	timeout  time.Duration

	// Reads share connections. Each write gets a new one, because net/http
	// may replay a request that fails on a connection it has used before.
	pooled, singleUse *http.Transport

	flights singleflight.Group
	version atomic.Int64
	session *session
	secrets secrets
	shared  sharedDocuments
	polls   sharedPolls
	locks   sync.Map // of semaphores, by key

	// largeListing lets one listing at a time pass [MaxObjectMemory].
	largeListing *semaphore.Weighted
}

// New checks the configuration. It does not contact the appliance.
func New(config Config) (*Client, error) {
	config.Username, config.Domain = strings.TrimSpace(config.Username), strings.TrimSpace(config.Domain)
	config.SessionToken = strings.TrimSpace(config.SessionToken)
	config.Patience = cmp.Or(max(config.Patience, 0), DefaultPatience)
	endpoint, err := parseEndpoint(config.Endpoint)
	if err != nil {
		return nil, err
	}
	if err := config.check(); err != nil {
		return nil, err
	}
	trust, err := newTrust(config, endpoint.Hostname())
	if err != nil {
		return nil, err
	}
	c := &Client{
		config:    config,
		endpoint:  endpoint,
		trust:     trust,
		timeout:   RequestTimeout + max(config.Patience-DefaultPatience, 0),
		pooled:    newTransport(trust.tlsConfig()),
		singleUse: newTransport(trust.tlsConfig()),
		session:   &session{turn: semaphore.NewWeighted(1), token: config.SessionToken},
		secrets:   secrets{spellings: map[string]bool{}},
		shared:    sharedDocuments{caches: map[string]*cache{}, indexes: map[string]*nameIndex{}},

		largeListing: semaphore.NewWeighted(1),
	}
	c.singleUse.DisableKeepAlives = true
	c.KeepSecret(config.Password, config.SessionToken)
	return c, nil
}

func (config Config) check() error {
	switch {
	case config.APIVersion < 0:
		return errors.New("ov_apiversion is negative: leave it out to use the appliance's newest version")
	case !httpguts.ValidHeaderFieldValue(config.SessionToken):
		return errors.New("ov_session_token holds a line break or another control character")
	case config.SessionToken != "":
		return nil
	case config.Username == "":
		return errors.New("ov_username is not set: give ov_username and ov_password, or ov_session_token")
	case config.Password == "":
		return errors.New("ov_password is not set: give ov_username and ov_password, or ov_session_token")
	}
	return nil
}

// Endpoint returns the appliance's address in one spelling, however it was typed.
func (c *Client) Endpoint() string { return c.endpoint.String() }

// share runs work once for all who ask for key at the same time. The work
// outlives a caller who gives up, so that the others still get its result.
func share[T any](ctx context.Context, c *Client, key string, work func(context.Context) (T, error)) (T, error) {
	var none T
	if err := ctx.Err(); err != nil {
		return none, err
	}
	flight := c.flights.DoChan(key, func() (_ any, err error) {
		defer func() { // In this goroutine, a panic would end the process.
			if recovered := recover(); recovered != nil {
				err = fmt.Errorf("this is a bug in the provider: %v\n\n%s", recovered, debug.Stack())
			}
		}()
		return work(context.WithoutCancel(ctx))
	})
	select {
	case <-ctx.Done():
		return none, ctx.Err()
	case result := <-flight:
		value, _ := result.Val.(T)
		return value, result.Err
	}
}

var errNoVersion = errors.New("has no currentVersion")

// APIVersion returns the version that requests are made at. The first call
// asks the appliance which ones it accepts.
func (c *Client) APIVersion(ctx context.Context) (int, error) {
	if version := c.version.Load(); version != 0 {
		return int(version), nil
	}
	return share(ctx, c, "version", c.negotiate)
}

func (c *Client) negotiate(ctx context.Context) (int, error) {
	if version := c.version.Load(); version != 0 { // Another call has just finished.
		return int(version), nil
	}
	accepted, err := c.AcceptedVersions(ctx)
	if err != nil {
		return 0, err
	}
	version := cmp.Or(c.config.APIVersion, accepted.CurrentVersion)
	if version < accepted.MinimumVersion || version > accepted.CurrentVersion {
		return 0, fmt.Errorf("ov_apiversion is %d, but OneView at %s accepts %d to %d: choose one of those, or leave it out to use the newest",
			version, c.Endpoint(), accepted.MinimumVersion, accepted.CurrentVersion)
	}
	c.version.Store(int64(version))
	return version, nil
}

// AcceptedVersions asks which API versions the appliance accepts. It needs no session.
func (c *Client) AcceptedVersions(ctx context.Context) (ov.APIVersion, error) {
	call := call{method: http.MethodGet, target: target{path: "/rest/version"}}
	reply, err := c.send(ctx, call)
	if err != nil {
		return ov.APIVersion{}, err
	}
	if !reply.ok() {
		refusal := c.refusal(call, reply)
		return ov.APIVersion{}, fmt.Errorf("cannot read the API version of OneView at %s: %w", c.Endpoint(), refusal)
	}
	current := int(reply.object().Int("currentVersion"))
	if current <= 0 {
		return ov.APIVersion{}, fmt.Errorf("%s does not answer as a OneView appliance does, so check ov_endpoint: the reply to %s %w",
			c.Endpoint(), call, cmp.Or(reply.bodyErr, errNoVersion))
	}
	minimum := int(reply.object().Int("minimumVersion"))
	return ov.APIVersion{CurrentVersion: current, MinimumVersion: min(max(minimum, 1), current)}, nil
}

// Lock waits until no one else in this process holds key, usually a URI.
// Calling unlock more than once does no harm.
func (c *Client) Lock(ctx context.Context, key string) (unlock func(), err error) {
	known, _ := c.locks.LoadOrStore(key, semaphore.NewWeighted(1))
	turn, _ := known.(*semaphore.Weighted)
	if err := turn.Acquire(ctx, 1); err != nil {
		return nil, mark(c.errorf("gave up waiting for another change to %s: %v", key, err), err)
	}
	return sync.OnceFunc(func() { turn.Release(1) }), nil
}
