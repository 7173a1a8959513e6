package client

import "context"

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
