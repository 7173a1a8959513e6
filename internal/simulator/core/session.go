package core

import (
	"crypto/rand"
	"net/http"
	"strings"
	"time"
)

// The built-in accounts. All of them start with the same password.
const (
	Username = "administrator"
	Password = "simulator-secret"
	// ReadOnlyUsername is a local account that may not write.
	ReadOnlyUsername = "auditor"
	// DirectoryUsername logs in only with DirectoryDomain as its authLoginDomain.
	DirectoryUsername = "operator"
	DirectoryDomain   = "corp.example.com"
)

const (
	LoginPath       = "/rest/login-sessions"
	idleTimeoutPath = "/rest/sessions/idle-timeout"
	LocalDomain     = "local"
	maxSessions     = 960
	maxIdleTime     = 24 * time.Hour
)

var (
	loginShape       = Record(Texts("userName password authLoginDomain"), Flags("loginMsgAck"))
	idleTimeoutShape = Record(Integers("idleTimeout"))
)

// LoginRules are the settings that decide a login.
type LoginRules struct {
	// DefaultDomain is in lower case.
	DefaultDomain                    string
	RefuseLocal, NeedsAcknowledgment bool
}

type Session struct {
	id       string
	User     string // in lower case
	Domain   string
	lastUsed time.Time
	idleTime time.Duration
}

func (se *Session) expired() bool { return time.Since(se.lastUsed) > se.idleTime }

func (se *Session) IsUser(user Object) bool {
	return se.Domain == LocalDomain && strings.EqualFold(se.User, user.Text("userName"))
}

// OpenSessions counts the sessions that have neither logged out nor expired.
func (s *Engine) OpenSessions() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.liveSessions()
}

// Logins counts the successful logins.
func (s *Engine) Logins() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.logins
}

// ExpireSessions ends every session, as a day of idleness or a restart does.
func (s *Engine) ExpireSessions() {
	s.mu.Lock()
	defer s.mu.Unlock()
	clear(s.Sessions)
}

func (s *Engine) liveSessions() int {
	for id, se := range s.Sessions {
		if se.expired() {
			delete(s.Sessions, id)
		}
	}
	return len(s.Sessions)
}

func (s *Engine) serveSessions() {
	s.Handle(http.MethodPost, LoginPath, s.login)
	s.Handle(http.MethodDelete, LoginPath, s.logout)
	s.Handle(http.MethodPut, LoginPath, func(c *Call) (Reply, error) { return ReplyOK(Object{"sessionID": c.Session.id}) })
	s.Handle(http.MethodGet, idleTimeoutPath, s.idleTimeout)
	s.Handle(http.MethodPost, idleTimeoutPath, s.idleTimeout)
}

func (s *Engine) authorize(c *Call) error {
	se := s.Sessions[c.Header.Get("Auth")]
	if se != nil && !se.expired() {
		se.lastUsed = time.Now()
		c.Session = se
	}
	postsOrDeletes := c.Method == http.MethodPost || c.Method == http.MethodDelete
	switch {
	case c.Path == LoginPath && postsOrDeletes:
		return nil
	case c.Session == nil:
		return Refusal(http.StatusUnauthorized, "AUTHORIZATION", "The session is missing, invalid or expired.").
			Advise("Log in and try again.")
	case c.Method != http.MethodGet && c.Path != LoginPath && c.Path != idleTimeoutPath && !s.MayWrite(c):
		return Refusal(http.StatusUnauthorized, "INSUFFICIENT_PRIVILEGES", "The user lacks the privileges for this request.").
			Detail("User %s is not authorized to %s %s.", c.Session.User, c.Method, c.Path).
			Advise("Ask an administrator for a role that allows it.")
	}
	return nil
}

func (s *Engine) login(c *Call) (Reply, error) {
	credentials, err := s.DecodeObject(c, loginShape)
	if err != nil {
		return Reply{}, err
	}
	user := strings.ToLower(credentials.Text("userName"))
	if err := s.authenticate(user, credentials); err != nil {
		return Reply{}, err
	}
	if s.liveSessions() >= maxSessions {
		return Reply{}, Invalid("AUTHN_SESSION_CLIENT_LIMIT_CROSSED", "The limit of %d sessions has been reached.",
			maxSessions).
			Advise("Log out of unused sessions.")
	}
	se := &Session{
		id: rand.Text(), User: user, Domain: s.loginDomain(credentials), lastUsed: time.Now(), idleTime: maxIdleTime,
	}
	s.Sessions[se.id] = se
	s.logins++
	return ReplyOK(Object{"sessionID": se.id, "partnerData": Object{}})
}

func (s *Engine) authenticate(user string, credentials Object) error {
	refuse := func(code string) error {
		return Invalid(code, "Invalid user name, password or directory.").Advise("Enter correct credentials and try again.")
	}
	domain, password := s.loginDomain(credentials), credentials.Text("password")
	rules := s.LoginRules()
	admitted, exists := s.DirectoryAdmits(domain, user, password)
	if !exists && domain == DirectoryDomain {
		admitted, exists = isDirectoryUser(user, password), true
	}
	switch {
	case domain != LocalDomain && !exists:
		return Invalid("AUTHN_AUTH_FAIL_LOGINDOMAINNOTFOUND", "The directory %q was not found.", domain)
	case domain == LocalDomain && (rules.RefuseLocal || !s.MayLogIn(user, password)):
		return refuse("AUTHN_AUTH_FAIL")
	case domain != LocalDomain && !admitted:
		return refuse("AUTHN_AUTH_DIR_FAIL")
	case (s.Switches.LoginBanner || rules.NeedsAcknowledgment) && !credentials.Flag("loginMsgAck"):
		return Invalid("AUTHN_LOGIN_MESSAGE_ACKNOWLEDGMENT_REQUIRED", "The login message must be acknowledged.")
	}
	return nil
}

func isDirectoryUser(user, password string) bool {
	return user == DirectoryUsername && password == Password
}

func (s *Engine) loginDomain(credentials Object) string {
	switch {
	case credentials.Has("authLoginDomain"):
		return strings.ToLower(credentials.Text("authLoginDomain"))
	case s.Switches.DefaultDirectory:
		return DirectoryDomain
	}
	return s.LoginRules().DefaultDomain
}

func (s *Engine) logout(c *Call) (Reply, error) {
	if c.Session == nil {
		return Reply{}, Invalid("AUTHN_LOGOUT_FAILED", "The session has already ended.")
	}
	delete(s.Sessions, c.Session.id)
	return Reply{Status: http.StatusNoContent}, nil
}

func (s *Engine) idleTimeout(c *Call) (Reply, error) {
	if c.Header.Get("Session-ID") == "" {
		return Reply{}, Invalid("MISSING_HEADER", "The Session-ID header is required.")
	}
	if c.Method == http.MethodPost {
		body, err := s.DecodeObject(c, idleTimeoutShape)
		if err != nil {
			return Reply{}, err
		}
		milliseconds := int64(body.Number("idleTimeout"))
		if milliseconds <= 0 || milliseconds > maxIdleTime.Milliseconds() {
			return Reply{}, Invalid("INVALID_PARAMETER", "The idleTimeout must be positive and at most 24 hours.")
		}
		c.Session.idleTime = time.Duration(milliseconds) * time.Millisecond
	}
	return ReplyOK(Object{"idleTimeout": c.Session.idleTime.Milliseconds()})
}
