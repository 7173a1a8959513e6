package acctest

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/simulator"
)

// Authority is a certificate authority that lasts for one test.
type Authority struct {
	PEM string

	env         *Env
	key         *ecdsa.PrivateKey
	certificate *x509.Certificate
}

// NewAuthority makes a root that nobody trusts yet.
func (e *Env) NewAuthority(name string) *Authority {
	key := must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	root := &x509.Certificate{
		Subject: pkix.Name{CommonName: name}, NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().AddDate(1, 0, 0),
		IsCA: true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign,
	}
	der := must(x509.CreateCertificate(rand.Reader, root, root, &key.PublicKey, key))
	return &Authority{PEM: certificatePEM(der), env: e, key: key, certificate: must(x509.ParseCertificate(der))}
}

func certificatePEM(der []byte) string {
	return string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der}))
}

// AddToAppliance puts it in the trust store, as somebody outside Terraform, and returns its URI.
func (a *Authority) AddToAppliance() string {
	a.env.t.Helper()
	return a.env.Create(simulator.AuthoritiesPath, `{"type": "CertificateAuthorityInfoCollection", "members": [{"type": "CertificateAuthorityInfo",
		"certificateDetails": {"type": "CertificateDetailV2", "aliasName": %q, "base64Data": %q}}]}`,
		a.certificate.Subject.CommonName, a.PEM)
}

// AddToProvider adds it to ov_ca_certificate.
func (a *Authority) AddToProvider() {
	const start = `"-----BEGIN CERTIFICATE-----`
	a.env.Arguments = strings.Replace(a.env.Arguments, start, strings.TrimSuffix(strconv.Quote(a.PEM), `"`)+start[1:], 1)
}

// Sign answers a request with a certificate that lasts so long from now. The test's own client will accept it.
func (a *Authority) Sign(requestPEM string, lifetime time.Duration) string {
	a.env.t.Helper()
	block, _ := pem.Decode([]byte(requestPEM))
	if block == nil {
		a.env.t.Fatalf("%q is not a certificate request", requestPEM)
		return ""
	}
	request := must(x509.ParseCertificateRequest(block.Bytes))
	der := must(x509.CreateCertificate(rand.Reader, &x509.Certificate{
		Subject: request.Subject, DNSNames: request.DNSNames, IPAddresses: request.IPAddresses,
		NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(lifetime),
	}, a.certificate, request.PublicKey, a.key))
	a.env.rest.ExpectCertificate(must(x509.ParseCertificate(der)))
	return certificatePEM(der)
}

// CertificateRequest has the appliance make one for its loopback address, as somebody outside Terraform.
func (e *Env) CertificateRequest() string {
	e.t.Helper()
	result, err := e.rest.Write(context.Background(), client.Request{
		Method: http.MethodPost, URI: simulator.CertificateRequestPath, Body: e.JSON(`{"commonName": "oneview.example.com",
			"alternativeName": "127.0.0.1", "organization": "Example", "locality": "Leeds", "state": "Yorkshire",
			"country": "GB"}`),
	})
	if err != nil {
		e.t.Fatalf("requesting a certificate: %v", err)
	}
	return result.Body.String("base64Data")
}

// LogInAs changes the login in [Env.Arguments]. Every account of the simulator has the same password.
func (e *Env) LogInAs(user, domain string) {
	for argument, value := range map[string]string{"ov_username": user, "ov_domain": domain} {
		e.Arguments = regexp.MustCompile(argument+` *= ".*"`).ReplaceAllLiteralString(e.Arguments,
			argument+" = "+strconv.Quote(value))
	}
}
