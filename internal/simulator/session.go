package simulator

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
	loginPath       = "/rest/login-sessions"
	idleTimeoutPath = "/rest/sessions/idle-timeout"
	localDomain     = "local"
	maxSessions     = 960
	maxIdleTime     = 24 * time.Hour
)

var (
	loginShape       = record(texts("userName password authLoginDomain"), flags("loginMsgAck"))
	idleTimeoutShape = record(integers("idleTimeout"))
)

type session struct {
	id       string
	user     string // in lower case
	domain   string
	lastUsed time.Time
	idleTime time.Duration
}

func (se *session) expired() bool { return time.Since(se.lastUsed) > se.idleTime }

func (se *session) isUser(user object) bool {
	return se.domain == localDomain && strings.EqualFold(se.user, user.text("userName"))
}

// OpenSessions counts the sessions that have neither logged out nor expired.
func (s *Simulator) OpenSessions() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.liveSessions()
}

// Logins counts the successful logins.
func (s *Simulator) Logins() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.logins
}

// ExpireSessions ends every session, as a day of idleness or a restart does.
func (s *Simulator) ExpireSessions() {
	s.mu.Lock()
	defer s.mu.Unlock()
	clear(s.sessions)
}

func (s *Simulator) liveSessions() int {
	for id, se := range s.sessions {
		if se.expired() {
			delete(s.sessions, id)
		}
	}
	return len(s.sessions)
}

func (s *Simulator) serveSessions() {
	s.handle(http.MethodPost, loginPath, s.login)
	s.handle(http.MethodDelete, loginPath, s.logout)
	s.handle(http.MethodPut, loginPath, func(c *call) (reply, error) { return replyOK(object{"sessionID": c.session.id}) })
	s.handle(http.MethodGet, idleTimeoutPath, s.idleTimeout)
	s.handle(http.MethodPost, idleTimeoutPath, s.idleTimeout)
}

func (s *Simulator) authorize(c *call) error {
	if se := s.sessions[c.Header.Get("Auth")]; se != nil && !se.expired() {
		se.lastUsed = time.Now()
		c.session = se
	}
	switch {
	case c.Path == loginPath && (c.Method == http.MethodPost || c.Method == http.MethodDelete):
		return nil
	case c.session == nil:
		return refusal(http.StatusUnauthorized, "AUTHORIZATION", "The session is missing, invalid or expired.").
			advise("Log in and try again.")
	case c.Method != http.MethodGet && c.Path != loginPath && c.Path != idleTimeoutPath && !s.mayWrite(c):
		return refusal(http.StatusUnauthorized, "INSUFFICIENT_PRIVILEGES", "The user lacks the privileges for this request.").
			detail("User %s is not authorized to %s %s.", c.session.user, c.Method, c.Path).
			advise("Ask an administrator for a role that allows it.")
	}
	return nil
}

func (s *Simulator) login(c *call) (reply, error) {
	credentials, err := s.decodeObject(c, loginShape)
	if err != nil {
		return reply{}, err
	}
	user := strings.ToLower(credentials.text("userName"))
	if err := s.authenticate(user, credentials); err != nil {
		return reply{}, err
	}
	if s.liveSessions() >= maxSessions {
		return reply{}, invalid("AUTHN_SESSION_CLIENT_LIMIT_CROSSED", "The limit of %d sessions has been reached.", maxSessions).
			advise("Log out of unused sessions.")
	}
	se := &session{id: rand.Text(), user: user, domain: s.loginDomain(credentials), lastUsed: time.Now(), idleTime: maxIdleTime}
	s.sessions[se.id] = se
	s.logins++
	return replyOK(object{"sessionID": se.id, "partnerData": object{}})
}

func (s *Simulator) authenticate(user string, credentials object) error {
	refuse := func(code string) error {
		return invalid(code, "Invalid user name, password or directory.").advise("Enter correct credentials and try again.")
	}
	switch domain, password := s.loginDomain(credentials), credentials.text("password"); {
	case domain != localDomain && domain != DirectoryDomain:
		return invalid("AUTHN_AUTH_FAIL_LOGINDOMAINNOTFOUND", "The directory %q was not found.", domain)
	case domain == localDomain && !s.mayLogIn(user, password):
		return refuse("AUTHN_AUTH_FAIL")
	case domain == DirectoryDomain && (user != DirectoryUsername || password != Password):
		return refuse("AUTHN_AUTH_DIR_FAIL")
	case s.switches.LoginBanner && !credentials.flag("loginMsgAck"):
		return invalid("AUTHN_LOGIN_MESSAGE_ACKNOWLEDGMENT_REQUIRED", "The login message must be acknowledged.")
	}
	return nil
}

func (s *Simulator) loginDomain(credentials object) string {
	switch {
	case credentials.has("authLoginDomain"):
		return strings.ToLower(credentials.text("authLoginDomain"))
	case s.switches.DefaultDirectory:
		return DirectoryDomain
	}
	return localDomain
}

func (s *Simulator) logout(c *call) (reply, error) {
	if c.session == nil {
		return reply{}, invalid("AUTHN_LOGOUT_FAILED", "The session has already ended.")
	}
	delete(s.sessions, c.session.id)
	return reply{status: http.StatusNoContent}, nil
}

func (s *Simulator) idleTimeout(c *call) (reply, error) {
	if c.Header.Get("Session-ID") == "" {
		return reply{}, invalid("MISSING_HEADER", "The Session-ID header is required.")
	}
	if c.Method == http.MethodPost {
		body, err := s.decodeObject(c, idleTimeoutShape)
		if err != nil {
			return reply{}, err
		}
		milliseconds := int64(body.number("idleTimeout"))
		if milliseconds <= 0 || milliseconds > maxIdleTime.Milliseconds() {
			return reply{}, invalid("INVALID_PARAMETER", "The idleTimeout must be positive and at most 24 hours.")
		}
		c.session.idleTime = time.Duration(milliseconds) * time.Millisecond
	}
	return replyOK(object{"idleTimeout": c.session.idleTime.Milliseconds()})
}
