package redfish

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
)

const (
	requestLimit = 30 * time.Second
	maxRedirects = 3
)

// stored is what OneView's trust store has for an iLO.
type stored struct {
	certificates []*x509.Certificate
	// problem is why some may be missing. An authority can still vouch for the iLO.
	problem error
}

// storedCertificates goes through the index, since the store cannot be listed.
func storedCertificates(ctx context.Context, oneview *client.Client, server jsondoc.Object) (found stored) {
	entries, err := oneview.ListAll(ctx, "/rest/index/resources", url.Values{"category": {"certificates"}})
	found.problem = err
	for _, entry := range entries {
		if !isFor(entry, server) {
			continue
		}
		doc, err := oneview.Get(ctx, entry.String("uri"))
		found.problem = errors.Join(found.problem, err)
		for _, detail := range doc.Objects("certificateDetails") {
			block, _ := pem.Decode([]byte(detail.String("base64Data")))
			if block == nil {
				continue
			}
			if certificate, err := x509.ParseCertificate(block.Bytes); err == nil {
				found.certificates = append(found.certificates, certificate)
			}
		}
	}
	return found
}

func isFor(entry, server jsondoc.Object) bool {
	alias := strings.ToLower(entry.Object("attributes").String("cert_aliasName"))
	uuid := strings.ToLower(server.String("uuid"))
	if uuid != "" && strings.Contains(alias, uuid) {
		return true
	}
	return slices.Contains(entry.Object("multiAttributes").Strings("cert_altNames"), server.String("name"))
}

func (s *Session) newHTTPClient() *http.Client {
	// A factory certificate names neither a known issuer nor the address, so the
	// built-in check cannot pass. This one runs before anything is sent.
	settings := &tls.Config{
		MinVersion: tls.VersionTLS12, InsecureSkipVerify: true,
		VerifyConnection: func(state tls.ConnectionState) error { return s.verify(state.PeerCertificates) },
	}
	return &http.Client{
		Timeout:       requestLimit,
		CheckRedirect: staysAtILO,
		Transport: &http.Transport{
			Proxy: http.ProxyFromEnvironment, TLSClientConfig: settings, IdleConnTimeout: requestLimit,
		},
	}
}

func (s *Session) verify(chain []*x509.Certificate) error {
	trusted := s.trusted
	if len(chain) > 0 && slices.ContainsFunc(trusted.certificates, chain[0].Equal) {
		return nil
	}
	address := url.URL{Host: s.link.Address}
	reason := s.oneview.VerifyDevice(chain, address.Hostname())
	if reason == nil {
		return nil
	}
	return fmt.Errorf("its certificate is not the one that OneView has stored for it, and no trusted authority "+
		"vouches for it (%s). Add it, or its authority, to ov_ca_certificate", errors.Join(reason, trusted.problem).Error())
}

// staysAtILO keeps the key from following a redirect elsewhere.
func staysAtILO(next *http.Request, earlier []*http.Request) error {
	first := earlier[0]
	sameOrigin := next.URL.Scheme == first.URL.Scheme && next.URL.Host == first.URL.Host
	if !sameOrigin || next.Method != first.Method || len(earlier) > maxRedirects {
		return http.ErrUseLastResponse
	}
	return nil
}
