package client

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

var loopback = []net.IP{net.IPv4(127, 0, 0, 1)}

// issue signs template with issuer, or with its own key if there is none.
func issue(t *testing.T, name string, template x509.Certificate, issuer *tls.Certificate) *tls.Certificate {
	t.Helper()
	public, private, err := ed25519.GenerateKey(nil)
	succeed(t, err)
	template.Subject = pkix.Name{CommonName: name}
	template.BasicConstraintsValid = true
	if template.NotAfter.IsZero() {
		template.NotAfter = time.Now().Add(time.Hour)
	}
	if issuer == nil {
		issuer = &tls.Certificate{Leaf: &template, PrivateKey: private}
	}
	der, err := x509.CreateCertificate(rand.Reader, &template, issuer.Leaf, public, issuer.PrivateKey)
	succeed(t, err)
	leaf, err := x509.ParseCertificate(der)
	succeed(t, err)
	return &tls.Certificate{Certificate: append([][]byte{der}, issuer.Certificate...), PrivateKey: private, Leaf: leaf}
}

func pemOf(certificate *tls.Certificate) string {
	return string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate.Leaf.Raw}))
}

func applianceShowing(t *testing.T, certificate *tls.Certificate) *appliance {
	t.Helper()
	a := unstartedAppliance(t)
	a.TLS = &tls.Config{Certificates: []tls.Certificate{*certificate}}
	a.StartTLS()
	a.on(getThing, aThing)
	return a
}

func TestTrust(t *testing.T) {
	t.Parallel()
	root := issue(t, "root", x509.Certificate{IsCA: true}, nil)
	signed := issue(t, "signed", x509.Certificate{IPAddresses: loopback}, issue(t, "intermediate", x509.Certificate{IsCA: true}, root))
	misnamed := issue(t, "misnamed", x509.Certificate{DNSNames: []string{"other.test"}}, root)
	factory := issue(t, "factory", x509.Certificate{}, nil)
	expired := issue(t, "expired", x509.Certificate{NotAfter: time.Now().Add(-time.Hour)}, nil)
	impostor := issue(t, "factory", x509.Certificate{IPAddresses: loopback}, nil)
	impostor.Certificate = append(impostor.Certificate, factory.Leaf.Raw)
	file := filepath.Join(t.TempDir(), "ca.pem")
	succeed(t, os.WriteFile(file, []byte("\ufeff"+pemOf(root)), 0o600))

	for name, test := range map[string]struct {
		shown   *tls.Certificate
		config  Config
		trusted bool
	}{
		"authority":                  {signed, Config{CACertificate: pemOf(root)}, true},
		"file":                       {signed, Config{CACertificate: file}, true},
		"CRLF and indented":          {signed, Config{CACertificate: strings.ReplaceAll(pemOf(root), "\n", "\r\n  ")}, true},
		"several, run together":      {signed, Config{CACertificate: strings.TrimSpace(pemOf(factory)) + pemOf(root)}, true},
		"own leaf without names":     {factory, Config{CACertificate: pemOf(factory)}, true},
		"check turned off":           {factory, Config{SkipVerify: true}, true},
		"nothing given":              {factory, Config{}, false},
		"another authority":          {signed, Config{CACertificate: pemOf(factory)}, false},
		"signed for another host":    {misnamed, Config{CACertificate: pemOf(root)}, false},
		"own leaf, expired":          {expired, Config{CACertificate: pemOf(expired)}, false},
		"own leaf only in the chain": {impostor, Config{CACertificate: pemOf(factory)}, false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			a := applianceShowing(t, test.shown)
			_, err := a.clientWith(test.config).Get(t.Context(), thingURI)
			if test.trusted {
				succeed(t, err)
				return
			}
			sum := sha256.Sum256(test.shown.Leaf.Raw)
			expectError(t, err, nil, "Subject: "+test.shown.Leaf.Subject.String(), fmt.Sprintf("SHA-256: %02X:%02X:", sum[0], sum[1]),
				"ov_ca_certificate", "ov_sslverify = false")
			a.expectCount(getVersion, 0)
		})
	}
}

func TestBadCACertificateIsExplained(t *testing.T) {
	t.Parallel()
	for source, want := range map[string]string{
		filepath.Join(t.TempDir(), "absent.pem"):                       "absent.pem\" cannot be read",
		"MIIB\nMIIB":                                                   "neither a path nor PEM text",
		"-----BEGIN CERTIFICATE-----\nMIIB":                            "no complete certificate",
		"-----BEGIN PRIVATE KEY-----\nMIIB\n-----END PRIVATE KEY-----": "no complete certificate",
		"-----BEGIN CERTIFICATE-----\nMIIB\n-----END CERTIFICATE-----": "a certificate that cannot be read",
	} {
		_, err := New(Config{Endpoint: "ov.test", SessionToken: "token", CACertificate: source})
		expectError(t, err, nil, "ov_ca_certificate", want)
	}
}

// tunnelTo is a proxy that leads every CONNECT to one appliance.
func tunnelTo(a *appliance) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		far, err := net.Dial("tcp", a.Listener.Addr().String())
		if err != nil {
			a.t.Error(err)
			return
		}
		defer far.Close()
		near, _, err := http.NewResponseController(w).Hijack()
		if err != nil {
			a.t.Error(err)
			return
		}
		defer near.Close()
		fmt.Fprint(near, "HTTP/1.1 200 OK\r\n\r\n")
		go func() { _, _ = io.Copy(far, near) }()
		_, _ = io.Copy(near, far)
	}
}

func useProxy(t *testing.T, proxy http.Handler, exceptions string) {
	t.Helper()
	server := httptest.NewServer(proxy)
	t.Cleanup(server.Close)
	t.Setenv("HTTPS_PROXY", strings.Replace(server.URL, "://", "://someone:proxy-pass@", 1))
	t.Setenv("NO_PROXY", exceptions)
}

func TestProxyCarriesRequests(t *testing.T) {
	certificate := issue(t, "factory", x509.Certificate{}, nil)
	a := applianceShowing(t, certificate)
	useProxy(t, tunnelTo(a), "other.test")
	succeed(t, errorOf(a.clientWith(Config{Endpoint: "ov.test", CACertificate: pemOf(certificate)}).Get(t.Context(), thingURI)))
	expectEqual(t, "the host", a.got(getThing)[0].Host, "ov.test")
}

func TestProxyRefusalIsExplained(t *testing.T) {
	useProxy(t, webPage(http.StatusProxyAuthRequired), "other.test")
	_, err := newAppliance(t).clientWith(Config{Endpoint: "ov.test"}).Write(t.Context(), createThing)
	expectError(t, err, nil, "HTTP 407", "NO_PROXY")
	expectEqual(t, "showing the proxy's password", strings.Contains(err.Error(), "proxy-pass"), false)
}

func TestNoProxyIsObeyed(t *testing.T) {
	useProxy(t, webPage(http.StatusForbidden), "ov.test")
	proxy, err := newTransport(nil).Proxy(httptest.NewRequest(http.MethodGet, "https://ov.test/rest/version", nil))
	succeed(t, err)
	expectEqual(t, "the proxy", proxy, nil)
}
