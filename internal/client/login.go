package client

import "strings"

// LogsInAs reports whether the Client's login is the local user of that name.
// With a session token, that is not known.
func (c *Client) LogsInAs(user string) (is, known bool) {
	// With no domain the appliance may choose a directory, but it may as well not.
	local := c.config.Domain == "" || strings.EqualFold(c.config.Domain, "local")
	known = c.config.SessionToken == ""
	return known && local && sameName(c.config.Username, user), known
}

// LogsInWith reports whether the Client logs in with that password.
func (c *Client) LogsInWith(password string) bool {
	return c.config.SessionToken == "" && c.config.Password == password
}

// HoldsCredential reports whether a text is the Client's password, or has its
// session token in it.
func (c *Client) HoldsCredential(text string) bool {
	token, _ := c.session.current()
	return c.LogsInWith(text) || token != "" && strings.Contains(text, token)
}
