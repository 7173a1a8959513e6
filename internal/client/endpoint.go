package client

import (
	"cmp"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

var (
	defaultPorts = map[string]uint64{"https": 443, "http": 80}
	hostName     = regexp.MustCompile(`^[a-z0-9_][a-z0-9_-]*(\.[a-z0-9_-]+)*\.?$`)
	zoneName     = regexp.MustCompile(`^[\w.-]*$`)
)

// parseEndpoint reads an address as people type it or paste it from a browser.
func parseEndpoint(typed string) (*url.URL, error) {
	typed = strings.TrimSpace(typed)
	switch {
	case typed == "":
		return nil, errors.New("ov_endpoint is not set: give the appliance's address, such as https://oneview.example.com")
	case strings.Contains(typed, "@"):
		// The text is not repeated, since it may hold a password.
		return nil, errors.New("ov_endpoint must not hold a user name or password: use ov_username and ov_password")
	}
	endpoint, err := splitEndpoint(typed)
	if err != nil {
		return nil, fmt.Errorf("ov_endpoint %q is not an address such as https://oneview.example.com: %w", typed, err)
	}
	if endpoint.Scheme == "http" && !isLoopback(endpoint.Hostname()) {
		return nil, fmt.Errorf("ov_endpoint %q would send the password unencrypted: use https", typed)
	}
	return endpoint, nil
}

func splitEndpoint(typed string) (*url.URL, error) {
	address, _, _ := strings.Cut(typed, "#")
	scheme, rest, found := strings.Cut(address, "://")
	if !found {
		scheme, rest = "https", address
	}
	scheme = strings.ToLower(scheme)
	if defaultPorts[scheme] == 0 {
		return nil, errors.New("its scheme is not https")
	}
	authority, path, _ := strings.Cut(rest, "/")
	path = strings.Trim(path, "/")
	if path != "" && !strings.EqualFold(path, "rest") {
		return nil, errors.New("it has a path")
	}
	host, err := normalAuthority(authority, defaultPorts[scheme])
	return &url.URL{Scheme: scheme, Host: host}, err
}

func normalAuthority(authority string, defaultPort uint64) (string, error) {
	host, port, err := net.SplitHostPort(authority)
	if err != nil {
		host, port = strings.TrimSuffix(strings.TrimPrefix(authority, "["), "]"), ""
	}
	host, err = normalHost(host)
	if err != nil || port == "" {
		return host, err
	}
	number, err := strconv.ParseUint(port, 10, 16)
	switch {
	case err != nil || number == 0:
		return "", errors.New("its port is not a number from 1 to 65535")
	case number == defaultPort:
		return host, nil
	}
	return host + ":" + strconv.FormatUint(number, 10), nil
}

func normalHost(host string) (string, error) {
	// In a URL, the % before an IPv6 zone is itself escaped.
	ip, err := netip.ParseAddr(strings.Replace(host, "%25", "%", 1))
	if err == nil && ip.Is6() && zoneName.MatchString(ip.Zone()) {
		return "[" + ip.String() + "]", nil
	}
	host = strings.ToLower(host)
	if !hostName.MatchString(host) {
		return "", errors.New("its host is not a name or an IP address")
	}
	return strings.TrimSuffix(host, "."), nil
}

func isLoopback(host string) bool {
	ip, err := netip.ParseAddr(host)
	return host == "localhost" || (err == nil && ip.IsLoopback())
}

const (
	maxCertificateFileBytes = 4 << 20
	maxShownPathBytes       = 300
)

// trust decides which certificates the appliance may show.
type trust struct {
	host       string
	skip       bool
	configured []*x509.Certificate
	// installed has, by their bytes, those from [Client.ExpectCertificate].
	installed sync.Map
}

func newTrust(config Config, host string) (*trust, error) {
	configured, err := loadCertificates(config.CACertificate)
	if err != nil {
		return nil, fmt.Errorf("ov_ca_certificate %w", err)
	}
	return &trust{host: host, skip: config.SkipVerify, configured: configured}, nil
}

func (t *trust) tlsConfig() *tls.Config {
	// The built-in check cannot accept a certificate that lacks the host's
	// name, so verify takes its place. It runs before anything is sent.
	settings := &tls.Config{MinVersion: tls.VersionTLS12, InsecureSkipVerify: true}
	if !t.skip {
		settings.VerifyConnection = func(state tls.ConnectionState) error {
			// ServerName is empty for an IP address.
			host := cmp.Or(state.ServerName, t.host)
			if host == t.host && t.wasInstalled(state.PeerCertificates) {
				return nil
			}
			return verify(state.PeerCertificates, t.configured, host)
		}
	}
	return settings
}

func (t *trust) wasInstalled(chain []*x509.Certificate) (found bool) {
	if len(chain) > 0 {
		_, found = t.installed.Load(string(chain[0].Raw))
	}
	return found
}

// ExpectCertificate also trusts, from now on, one that is about to be installed on the appliance.
func (c *Client) ExpectCertificate(leaf *x509.Certificate) {
	c.trust.installed.Store(string(leaf.Raw), true)
}

// WouldDistrust says why a new Client with the same [Config] would refuse an appliance that shows the chain.
func (c *Client) WouldDistrust(chain []*x509.Certificate) error {
	if c.trust.skip {
		return nil
	}
	err := verify(chain, c.trust.configured, c.trust.host)
	if untrusted, ok := errors.AsType[*untrustedError](err); ok {
		return untrusted.reason
	}
	return err
}

func verify(chain, trusted []*x509.Certificate, host string) error {
	if len(chain) == 0 {
		return errors.New("the server showed no certificate")
	}
	leaf := chain[0]
	options := x509.VerifyOptions{DNSName: host, Intermediates: poolOf(chain[1:])}
	if len(trusted) > 0 {
		options.Roots = poolOf(trusted)
	}
	if slices.ContainsFunc(trusted, leaf.Equal) {
		// The very certificate identifies the appliance better than a name
		// does, and a factory one often lacks the name in use.
		options.DNSName = ""
	}
	if _, err := leaf.Verify(options); err != nil {
		return &untrustedError{certificate: leaf, trusted: trusted, reason: err}
	}
	return nil
}

func poolOf(certificates []*x509.Certificate) *x509.CertPool {
	pool := x509.NewCertPool()
	for _, certificate := range certificates {
		pool.AddCert(certificate)
	}
	return pool
}

type untrustedError struct {
	certificate *x509.Certificate
	trusted     []*x509.Certificate
	reason      error
}

func (e *untrustedError) Error() string {
	fingerprint := fmt.Sprintf("% X", sha256.Sum256(e.certificate.Raw))
	return fmt.Sprintf("its certificate is not trusted (%v)\n\n"+
		"  Subject: %s\n  SHA-256: %s\n\n%s"+
		"If this is the appliance's certificate, set ov_ca_certificate to it or to the authority that signed it. "+
		"To connect without any check, set ov_sslverify = false.",
		e.reason, e.certificate.Subject, strings.ReplaceAll(fingerprint, " ", ":"), e.whatIsTrusted())
}

// whatIsTrusted shows up a variable that is left over from another appliance, or from the simulator.
func (e *untrustedError) whatIsTrusted() string {
	if len(e.trusted) != 1 {
		return ""
	}
	return fmt.Sprintf("ov_ca_certificate, or else ONEVIEW_OV_CA_CERTIFICATE, trusts only %q. ", e.trusted[0].Subject)
}

// loadCertificates reads PEM text, or the file that source names. Its errors
// continue a sentence that starts with the argument's name.
func loadCertificates(source string) ([]*x509.Certificate, error) {
	source = strings.TrimSpace(source)
	switch {
	case source == "":
		return nil, nil
	case strings.Contains(source, "-----BEGIN"):
		return ParseCertificates(source)
	case strings.Contains(source, "\n") || len(source) > maxShownPathBytes:
		return nil, errors.New("is neither a path nor PEM text with a -----BEGIN CERTIFICATE----- line")
	}
	text, err := readCertificateFile(source)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	if err != nil {
		return nil, fmt.Errorf("is not PEM text, and the file %q cannot be read: %w", source, err)
	}
	// Windows and browsers export DER unless told otherwise.
	if certificates, err := x509.ParseCertificates(text); err == nil && len(certificates) > 0 {
		return certificates, nil
	}
	return ParseCertificates(string(text))
}

func readCertificateFile(path string) ([]byte, error) {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		home, err := os.UserHomeDir()
		if err != nil {
			return nil, err
		}
		path = filepath.Join(home, rest)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, maxCertificateFileBytes))
}

// ParseCertificates reads PEM text. Its errors continue a sentence that starts with an argument's name.
func ParseCertificates(text string) ([]*x509.Certificate, error) {
	var certificates []*x509.Certificate
	for block, rest := pem.Decode(tidyPEM(text)); block != nil; block, rest = pem.Decode(rest) {
		if block.Type != "CERTIFICATE" {
			continue
		}
		certificate, err := x509.ParseCertificate(block.Bytes)
		if err != nil {
			return nil, fmt.Errorf("holds a certificate that cannot be read: %w", err)
		}
		certificates = append(certificates, certificate)
	}
	if len(certificates) == 0 {
		return nil, errors.New("holds no complete certificate in PEM form, from -----BEGIN CERTIFICATE----- to -----END CERTIFICATE-----")
	}
	return certificates, nil
}

// pemBoundary is the line at either end of a PEM block.
var pemBoundary = regexp.MustCompile(`-----(BEGIN|END) [A-Z0-9 ]+-----`)

// tidyPEM undoes what editors, heredocs, variables and cat do to the line breaks
// of PEM text. Since that is ASCII, dropping NULs also reads PowerShell's UTF-16.
func tidyPEM(text string) []byte {
	text = strings.NewReplacer("\x00", "", "\r", "\n", `\r`, "\n", `\n`, "\n").Replace(text)
	return []byte(pemBoundary.ReplaceAllString(text, "\n$0\n"))
}
