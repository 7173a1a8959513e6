package appliance

import (
	"cmp"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"net"
	"net/http"
	"strings"
	"time"

	"terraform-provider-oneview/internal/simulator/core"
	"terraform-provider-oneview/internal/simulator/rest"
)

const certificateDataType = "CertificateDataV2"

var requestShape = core.Record(core.Flags("cnsaCertRequested"), core.Texts(`type country state locality organization
	commonName organizationalUnit alternativeName contactPerson email surname givenName initials dnQualifier
	unstructuredName challengePassword`))

func (s *Family) serveOwnCertificate() {
	s.Handle(http.MethodGet, rest.OwnCertificatePath, func(*core.Call) (core.Reply, error) {
		return core.ReplyOK(s.ownCertificate())
	})
	s.Handle(http.MethodPost, rest.CertificateRequestPath, s.requestCertificate)
	s.Handle(http.MethodPut, rest.CertificateRequestPath, s.installCertificate)
}

func (s *Family) ownCertificate() core.Object {
	if s.Docs[rest.OwnCertificatePath] == nil {
		s.describeOwn(cmp.Or(s.ShownCertificate(), CertificateOf("localhost", 0)))
	}
	return s.Docs[rest.OwnCertificatePath]
}

func (s *Family) describeOwn(text string) {
	doc := core.Object{}.Set(s.Docs[rest.OwnCertificatePath]).Set(core.Object{
		"type": "CertificateDtoV3", "base64Data": text,
	})
	parsed, _ := parseCertificate(doc) // It is the simulator's own.
	described := describeCertificate(parsed)
	doc.Set(described.Pick("commonName", "alternativeName", "organization", "organizationalUnit", "country", "locality",
		"issuer", "serialNumber", "validFrom", "validUntil", "expiresInDays"))
	s.putSettings(rest.OwnCertificatePath, doc.Set(core.Object{"state": described["locationState"]}))
}

// requestCertificate makes a new key, so that no certificate for an earlier request can be installed.
func (s *Family) requestCertificate(c *core.Call) (core.Reply, error) {
	body, err := s.DecodeObject(c, requestShape)
	if err != nil {
		return core.Reply{}, err
	}
	if err := core.FirstError(
		func() error {
			return (&core.Kind{Types: map[int]string{0: "CertificateSigningRequestV2"}}).CheckType(c, body.Text("type"))
		},
		func() error {
			return core.RequireFields(body, "commonName", "country", "state", "locality", "organization")
		},
	); err != nil {
		return core.Reply{}, err
	}
	curve := elliptic.P256()
	if body.Flag("cnsaCertRequested") {
		curve = elliptic.P384()
	}
	key, err := ecdsa.GenerateKey(curve, rand.Reader)
	if err != nil {
		return core.Reply{}, err
	}
	der, err := x509.CreateCertificateRequest(rand.Reader, requestFor(body), key)
	if err != nil {
		return core.Reply{}, core.Invalid("INVALID_PARAMETER", "No request can be made of these values: %v.", err)
	}
	s.requestKey = key
	text := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE REQUEST", Bytes: der})
	return core.ReplyOK(core.Object{"type": certificateDataType, "base64Data": string(text)})
}

func requestFor(body core.Object) *x509.CertificateRequest {
	part := func(key string) []string { return core.Without([]string{body.Text(key)}, "") }
	request := &x509.CertificateRequest{Subject: pkix.Name{
		CommonName: body.Text("commonName"), Country: part("country"), Province: part("state"), Locality: part("locality"),
		Organization: part("organization"), OrganizationalUnit: part("organizationalUnit"),
	}}
	for _, name := range core.Without(strings.Split(body.Text("alternativeName"), ","), "") {
		if address := net.ParseIP(name); address != nil {
			request.IPAddresses = append(request.IPAddresses, address)
		} else {
			request.DNSNames = append(request.DNSNames, name)
		}
	}
	return request
}

// installCertificate shows the new certificate from the moment at which its task ends.
func (s *Family) installCertificate(c *core.Call) (core.Reply, error) {
	body, err := s.DecodeObject(c, core.Record(core.Texts("type base64Data")))
	if err == nil {
		err = (&core.Kind{Types: map[int]string{0: certificateDataType}}).CheckType(c, body.Text("type"))
	}
	if err != nil {
		return core.Reply{}, err
	}
	leaf, err := parseCertificate(body)
	switch {
	case err != nil:
		return core.Reply{}, err
	case s.requestKey == nil || !s.requestKey.PublicKey.Equal(leaf.PublicKey):
		return core.Reply{}, core.Invalid("CERTIFICATE_KEY_MISMATCH", "The certificate does not answer the latest certificate request.").
			Advise("Have the latest request signed, and try again.")
	case time.Now().After(leaf.NotAfter):
		return core.Reply{}, core.Invalid("INVALID_CERTIFICATE", "The certificate has expired.")
	}
	shown := &tls.Certificate{PrivateKey: s.requestKey}
	for block, more := pem.Decode([]byte(body.Text("base64Data"))); block != nil; block, more = pem.Decode(more) {
		shown.Certificate = append(shown.Certificate, block.Bytes)
	}
	return s.Start(c, core.Job{Name: core.TaskUpdate, Resource: s.ownCertificate(), Apply: func() error {
		s.ShowCertificate(shown)
		s.describeOwn(s.ShownCertificate())
		return nil
	}})
}
