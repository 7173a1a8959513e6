// Package redfish is a small client of an iLO's Redfish API. OneView signs it on,
// so it needs no iLO password, and it never sees OneView's own token.
package redfish

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"time"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
)

const (
	sessionsPath = "/redfish/v1/SessionService/Sessions"
	closeLimit   = 15 * time.Second
)

// Link is what OneView's console link holds.
type Link struct {
	// Address is a host, and perhaps a port, as in a URL.
	Address string
	Key     string
}

// ParseLink reads "hplocons://addr=…&sessionkey=…". Its errors never quote the key.
func ParseLink(text string) (Link, error) {
	var link Link
	_, fields, _ := strings.Cut(text, "://")
	for field := range strings.SplitSeq(fields, "&") {
		switch name, value, _ := strings.Cut(field, "="); strings.ToLower(name) {
		case "addr":
			link.Address = value
		case "sessionkey":
			link.Key = value
		}
	}
	if ip, err := netip.ParseAddr(link.Address); err == nil && ip.Is6() {
		link.Address = "[" + ip.String() + "]"
	}
	parsed, err := url.Parse("https://" + link.Address)
	switch {
	case err != nil, parsed.Hostname() == "", parsed.Host != link.Address:
		return Link{}, errors.New("OneView's remoteConsoleUrl has no usable address")
	case link.Key == "":
		return Link{}, errors.New("OneView's remoteConsoleUrl has no session key")
	}
	return link, nil
}

// Session is one session at a server's iLO, for one goroutine. An iLO has room
// for few, so it must be closed.
type Session struct {
	oneview   *client.Client
	serverURI string
	server    jsondoc.Object
	link      Link
	trusted   stored
	// failed is true if the last request did not reach the iLO.
	failed bool
	http   *http.Client
}

// Open has OneView sign on to the iLO of a server. It does not contact the iLO yet.
func Open(ctx context.Context, oneview *client.Client, serverURI string) (*Session, error) {
	s, err := Resume(ctx, oneview, serverURI, Link{})
	if err != nil {
		return nil, err
	}
	if err := s.signOn(ctx); err != nil {
		return nil, err
	}
	return s, nil
}

// Resume takes up a session that OneView has opened already.
func Resume(ctx context.Context, oneview *client.Client, serverURI string, link Link) (*Session, error) {
	server, err := oneview.Get(ctx, serverURI)
	if err != nil {
		return nil, client.Aside(err)
	}
	s := &Session{oneview: oneview, serverURI: serverURI, server: server, link: link}
	s.trusted, s.http = storedCertificates(ctx, oneview, server), s.newHTTPClient()
	return s, nil
}

func (s *Session) signOn(ctx context.Context) error {
	reply, err := s.oneview.Get(ctx, s.serverURI+"/remoteConsoleUrl")
	if err != nil {
		return fmt.Errorf("signing on to the iLO: %w", client.Aside(err))
	}
	link, err := ParseLink(reply.String("remoteConsoleUrl"))
	if err != nil {
		return err
	}
	s.oneview.KeepSecret(link.Key)
	s.link = link
	return nil
}

// Close ends the session, also after ctx has ended.
func (s *Session) Close(ctx context.Context) error {
	defer s.http.CloseIdleConnections()
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), closeLimit)
	defer cancel()
	own, err := s.ownPath(ctx)
	if err == nil {
		_, err = s.once(ctx, http.MethodDelete, own, nil)
	}
	if hasExpired(err) {
		return nil
	}
	return err
}

// ownPath finds the session, whose path does not come with its key.
func (s *Session) ownPath(ctx context.Context) (string, error) {
	sessions, err := s.once(ctx, http.MethodGet, sessionsPath, nil)
	if err != nil {
		return "", err
	}
	if own := PathOf(oem(sessions).Object("Links").Object("MySession")); own != "" {
		return own, nil
	}
	for _, member := range sessions.Objects("Members") {
		// Other users' sessions may not be readable.
		session, _ := s.once(ctx, http.MethodGet, PathOf(member), nil)
		if oem(session).Bool("MySession") {
			return PathOf(member), nil
		}
	}
	return "", fmt.Errorf("the iLO at %s does not say which session is this one", s.link.Address)
}

// PathOf returns where a link, or a member of a collection, leads.
func PathOf(link jsondoc.Object) string { return link.String("@odata.id") }

// oem returns HPE's own part of a document, which iLO 4 has under another name.
func oem(doc jsondoc.Object) jsondoc.Object {
	if hpe := doc.Object("Oem").Object("Hpe"); hpe != nil {
		return hpe
	}
	return doc.Object("Oem").Object("Hp")
}
