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
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const (
	maxCertificateFileBytes = 4 << 20
	maxShownPathBytes       = 300
)

func newTLSConfig(config Config, host string) (*tls.Config, error) {
	trusted, err := loadCertificates(config.CACertificate)
	if err != nil {
		return nil, fmt.Errorf("ov_ca_certificate %w", err)
	}
	// The built-in check cannot accept a certificate that lacks the host's
	// name, so verify takes its place. It runs before anything is sent.
	settings := &tls.Config{MinVersion: tls.VersionTLS12, InsecureSkipVerify: true}
	if !config.SkipVerify {
		settings.VerifyConnection = func(state tls.ConnectionState) error {
			// ServerName is empty for an IP address.
			return verify(state.PeerCertificates, trusted, cmp.Or(state.ServerName, host))
		}
	}
	return settings, nil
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
		return parseCertificates(source)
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
	return parseCertificates(string(text))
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

func parseCertificates(text string) ([]*x509.Certificate, error) {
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
