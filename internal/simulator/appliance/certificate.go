package appliance

import (
	"cmp"
	"crypto/ed25519"
	"crypto/sha1" //nolint:gosec // The appliance reports this fingerprint.
	"crypto/sha256"
	"crypto/sha512"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"fmt"
	"math/big"
	"net"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"terraform-provider-oneview/internal/simulator/core"
	"terraform-provider-oneview/internal/simulator/devices"
	"terraform-provider-oneview/internal/simulator/rest"
)

const (
	remoteCertificatesPath = "/rest/certificates/https/remote"
	certificateDetailType  = "CertificateDetailV2"
)

var certificateShape = core.Record(core.ResourceFields,
	core.Section("certificateStatus", core.Texts("chainStatus"), core.Flags("selfsigned trusted")),
	core.Sections("certificateDetails", core.ResourceFields, core.TextLists("crlDistributionEndPoints"),
		core.Fields{"certPath": {}},
		core.Texts(
			`aliasName alternativeName base64Data basicConstraints commonName contactPerson country
			dnQualifier email enhancedKeyUsage expiresInDays givenName initials issuer keyUsage locality
			locationState organization organizationalUnit publicKey serialNumber
			sha1Fingerprint sha256Fingerprint sha384Fingerprint signatureAlgorithm surname validFrom validUntil version`)))

func (s *Family) serveCertificates() {
	store := &core.CRUD{
		Kind: core.Kind{
			Path: rest.ServerCertificatesPath, Shape: certificateShape, Types: map[int]string{0: "CertificateInfoV2"},
		},
	}
	s.ServeCRUD(store)
	// There is no list: a certificate is reached by its alias.
	s.Handle(http.MethodGet, store.Path, func(*core.Call) (core.Reply, error) {
		return core.Reply{}, s.NotFound(store.Path)
	})
	write := func(c *core.Call) (core.Reply, error) { return s.writeCertificate(c, &store.Kind) }
	s.Handle(http.MethodPost, store.Path, write)
	s.Handle(http.MethodPut, store.Path+"/{id}", write)
	s.Handle(http.MethodGet, remoteCertificatesPath+"/{any}", s.fetchCertificate)
}

func (s *Family) writeCertificate(c *core.Call, k *core.Kind) (core.Reply, error) {
	doc, err := s.DecodeResource(c, k)
	if err != nil {
		return core.Reply{}, err
	}
	details := doc.Objects("certificateDetails")
	if len(details) == 0 || strings.TrimSpace(details[0].Text("aliasName")) == "" ||
		strings.Contains(details[0].Text("aliasName"), "/") {
		return core.Reply{}, core.Invalid("INVALID_ALIAS_NAME",
			"The first of the certificateDetails needs an aliasName, with no slash in it.")
	}
	alias := details[0].Text("aliasName")
	doc.Set(core.Object{
		"uri": k.Path + "/" + alias, "name": cmp.Or(doc.Name(), alias), "description": nil, "state": "Trusted",
		"status": "OK",
	})
	if c.Doc != nil && doc.URI() != c.URI {
		return core.Reply{}, core.Invalid("INVALID_ALIAS_NAME", "The aliasName cannot be changed.")
	}
	if err := describeChain(doc, true); err != nil {
		return core.Reply{}, err
	}
	if err := s.checkIssuer(c, details); err != nil {
		return core.Reply{}, err
	}
	checkFree := func() error {
		if c.Doc == nil && s.Docs[doc.URI()] != nil {
			return core.Refusal(http.StatusConflict, "DUPLICATE_ALIAS_NAME", "A certificate with the alias %s already exists.",
				alias)
		}
		return nil
	}
	return s.Start(c, core.Job{Name: core.WriteName(c.Doc), Resource: doc, Check: checkFree, Apply: func() error {
		return core.FirstError(checkFree, func() error { s.Put(doc.URI(), doc); return nil })
	}})
}

// checkIssuer refuses a leaf whose authority is neither trusted nor sent along, unless the request forces it.
func (s *Family) checkIssuer(c *core.Call, chain []core.Object) error {
	leaf, err := parseCertificate(chain[0])
	if err != nil || strings.EqualFold(c.Header.Get("Forcesaveleaf"), "true") {
		return err
	}
	for _, detail := range chain {
		if issuer, err := parseCertificate(detail); err == nil && slices.Equal(issuer.RawSubject, leaf.RawIssuer) {
			return nil
		}
	}
	return core.Invalid("CERTIFICATE_CHAIN_INCOMPLETE", "The authority that issued the certificate, %q, is not trusted.",
		leaf.Issuer.CommonName)
}

// fetchCertificate makes no connection: every host that answers has a certificate that is made up for it.
func (s *Family) fetchCertificate(c *core.Call) (core.Reply, error) {
	host, port, err := net.SplitHostPort(core.IDOf(c.Path))
	if err != nil {
		host, port = core.IDOf(c.Path), "443"
	}
	if net.ParseIP(host) == nil && !devices.DNSName.MatchString(host) {
		return core.Reply{}, core.Invalid("INVALID_ADDR", "%q is not a host name or an IP address.", host)
	}
	if err := s.devices.CheckReachable(host); err != nil {
		return core.Reply{}, err
	}
	doc := core.Object{}.Set(core.Object{
		"type": "CertificateInfoV2", "uri": remoteCertificatesPath + "/" + net.JoinHostPort(host, port),
		"category": "appliance",
		"name":     "", "description": "", "state": "Untrusted", "status": "OK", "created": core.Timestamp(),
		"modified": core.Timestamp(), "eTag": core.Timestamp(),
		"certificateDetails": []core.Object{{
			"type": certificateDetailType, "aliasName": "", "base64Data": s.presentedBy(host),
		}},
	})
	if err := describeChain(doc, s.Trusts(host)); err != nil {
		return core.Reply{}, err
	}
	return core.ReplyOK(doc)
}

// CertificateOf returns, in PEM form, the self-signed certificate that a host
// has after so many renewals. Its key is no secret.
func CertificateOf(host string, renewals int) string { return certificateOf(host, renewals, nil) }

// presentedBy names the issuer of a directory server's certificate. The simulator has no authority's key to
// sign it with.
func (s *Family) presentedBy(host string) string {
	return certificateOf(host, 0, s.issuers[strings.ToLower(host)])
}

func certificateOf(host string, renewals int, issuer []byte) string {
	seed := sha256.Sum256(fmt.Appendf(nil, "%s %d", strings.ToLower(host), renewals))
	key := ed25519.NewKeyFromSeed(seed[:])
	issued := time.Date(2025, time.January, 1+renewals, 0, 0, 0, 0, time.UTC)
	template := &x509.Certificate{
		SerialNumber: new(big.Int).SetBytes(seed[:8]),
		Subject:      pkix.Name{CommonName: strings.ToLower(host), Organization: []string{"Simulator"}},
		NotBefore:    issued, NotAfter: issued.AddDate(100, 0, 0),
	}
	parent := template
	if issuer != nil {
		parent = &x509.Certificate{RawSubject: issuer}
	}
	der, _ := x509.CreateCertificate(nil, template, parent, key.Public(), key) // Ed25519 needs no randomness.
	return string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der}))
}

func parseCertificate(detail core.Object) (*x509.Certificate, error) {
	block, _ := pem.Decode([]byte(detail.Text("base64Data")))
	if block != nil {
		if parsed, err := x509.ParseCertificate(block.Bytes); err == nil {
			return parsed, nil
		}
	}
	return nil, core.Invalid("INVALID_CERTIFICATE", "The base64Data is not a certificate in PEM form.")
}

// describeChain adds what the appliance reads from each certificate.
func describeChain(doc core.Object, trusted bool) error {
	for i, detail := range doc.Objects("certificateDetails") {
		detail.Fill(core.Object{"type": certificateDetailType})
		if detail.Text("type") != certificateDetailType {
			return core.Invalid("INVALID_RESOURCE_TYPE", "The type of each of the certificateDetails must be %q.",
				certificateDetailType)
		}
		parsed, err := parseCertificate(detail)
		if err != nil {
			return err
		}
		detail.Set(describeCertificate(parsed))
		if i == 0 {
			doc.Set(core.Object{
				"certificateStatus": core.Object{
					"chainStatus": "VALID", "selfsigned": slices.Equal(parsed.RawIssuer, parsed.RawSubject), "trusted": trusted,
				},
			})
		}
	}
	return nil
}

func describeCertificate(parsed *x509.Certificate) core.Object {
	const layout = "2006-01-02T15:04:05.000Z"
	pairs := func(bytes []byte) string { return strings.ReplaceAll(fmt.Sprintf("% x", bytes), " ", ":") }
	joined := func(texts []string) any { return core.OrNull(strings.Join(texts, ",")) }
	sum1, sum256, sum384 := sha1.Sum(parsed.Raw), sha256.Sum256(parsed.Raw), sha512.Sum384(
		parsed.Raw) //nolint:gosec // See the import.
	subject := parsed.Subject
	return core.Object{
		"category": "appliance", "state": "OK", "status": "OK", "certPath": nil,
		"crlDistributionEndPoints": append([]string{}, parsed.CRLDistributionPoints...),
		"commonName":               subject.CommonName, "alternativeName": joined(parsed.DNSNames),
		"issuer":       parsed.Issuer.CommonName,
		"organization": joined(subject.Organization), "organizationalUnit": joined(subject.OrganizationalUnit),
		"country": joined(subject.Country), "locationState": joined(subject.Province), "locality": joined(subject.Locality),
		"serialNumber": pairs(parsed.SerialNumber.Bytes()), "version": strconv.Itoa(parsed.Version),
		"signatureAlgorithm": parsed.SignatureAlgorithm.String(),
		"sha1Fingerprint":    pairs(sum1[:]), "sha256Fingerprint": pairs(sum256[:]), "sha384Fingerprint": pairs(sum384[:]),
		"validFrom": parsed.NotBefore.Format(layout), "validUntil": parsed.NotAfter.Format(layout),
		"expiresInDays": strconv.Itoa(int(time.Until(parsed.NotAfter).Hours() / 24)),
	}
}

// Trusts takes any certificate that names the host for the host's own, so that a
// configuration can hold a real one.
func (s *Family) Trusts(host string) bool {
	for _, entry := range s.Members(rest.ServerCertificatesPath) {
		for _, detail := range entry.Objects("certificateDetails") {
			parsed, err := parseCertificate(detail)
			if err != nil {
				continue
			}
			if strings.EqualFold(parsed.Subject.CommonName, host) || parsed.VerifyHostname(host) == nil {
				return true
			}
		}
	}
	return false
}
