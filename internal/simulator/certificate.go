package simulator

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
)

// ServerCertificatesPath is the trust store, whose members are at their aliases.
const ServerCertificatesPath = "/rest/certificates/servers"

const (
	remoteCertificatesPath = "/rest/certificates/https/remote"
	certificateDetailType  = "CertificateDetailV2"
)

var certificateShape = record(resourceFields, section("certificateStatus", texts("chainStatus"), flags("selfsigned trusted")),
	sections("certificateDetails", resourceFields, textLists("crlDistributionEndPoints"), fields{"certPath": {}},
		texts(`aliasName alternativeName base64Data basicConstraints commonName contactPerson country dnQualifier email enhancedKeyUsage
			expiresInDays givenName initials issuer keyUsage locality locationState organization organizationalUnit publicKey serialNumber
			sha1Fingerprint sha256Fingerprint sha384Fingerprint signatureAlgorithm surname validFrom validUntil version`)))

func (s *Simulator) serveCertificates() {
	store := &crud{kind: kind{path: ServerCertificatesPath, shape: certificateShape, types: map[int]string{0: "CertificateInfoV2"}}}
	s.serveCRUD(store)
	// There is no list: a certificate is reached by its alias.
	s.handle(http.MethodGet, store.path, func(*call) (reply, error) { return reply{}, s.notFound(store.path) })
	write := func(c *call) (reply, error) { return s.writeCertificate(c, &store.kind) }
	s.handle(http.MethodPost, store.path, write)
	s.handle(http.MethodPut, store.path+"/{id}", write)
	s.handle(http.MethodGet, remoteCertificatesPath+"/{any}", s.fetchCertificate)
}

func (s *Simulator) writeCertificate(c *call, k *kind) (reply, error) {
	doc, err := s.decodeResource(c, k)
	if err != nil {
		return reply{}, err
	}
	details := doc.objects("certificateDetails")
	if len(details) == 0 || strings.TrimSpace(details[0].text("aliasName")) == "" || strings.Contains(details[0].text("aliasName"), "/") {
		return reply{}, invalid("INVALID_ALIAS_NAME", "The first of the certificateDetails needs an aliasName, with no slash in it.")
	}
	alias := details[0].text("aliasName")
	doc.set(object{"uri": k.path + "/" + alias, "name": cmp.Or(doc.name(), alias), "description": nil, "state": "Trusted", "status": "OK"})
	if c.doc != nil && doc.uri() != c.uri {
		return reply{}, invalid("INVALID_ALIAS_NAME", "The aliasName cannot be changed.")
	}
	if err := describeChain(doc, true); err != nil {
		return reply{}, err
	}
	checkFree := func() error {
		if c.doc == nil && s.docs[doc.uri()] != nil {
			return refusal(http.StatusConflict, "DUPLICATE_ALIAS_NAME", "A certificate with the alias %s already exists.", alias)
		}
		return nil
	}
	return s.start(c, job{name: writeName(c.doc), resource: doc, check: checkFree, apply: func() error {
		return firstError(checkFree, func() error { s.put(doc.uri(), doc); return nil })
	}})
}

// fetchCertificate makes no connection: every host that answers has a certificate that is made up for it.
func (s *Simulator) fetchCertificate(c *call) (reply, error) {
	host, port, err := net.SplitHostPort(idOf(c.Path))
	if err != nil {
		host, port = idOf(c.Path), "443"
	}
	if net.ParseIP(host) == nil && !dnsName.MatchString(host) {
		return reply{}, invalid("INVALID_ADDR", "%q is not a host name or an IP address.", host)
	}
	if err := s.checkReachable(host); err != nil {
		return reply{}, err
	}
	doc := object{}.set(object{
		"type": "CertificateInfoV2", "uri": remoteCertificatesPath + "/" + net.JoinHostPort(host, port), "category": "appliance",
		"name": "", "description": "", "state": "Untrusted", "status": "OK", "created": timestamp(), "modified": timestamp(), "eTag": timestamp(),
		"certificateDetails": []object{{"type": certificateDetailType, "aliasName": "", "base64Data": CertificateOf(host, 0)}},
	})
	if err := describeChain(doc, s.trusts(host)); err != nil {
		return reply{}, err
	}
	return replyOK(doc)
}

func (s *Simulator) checkReachable(host string) error {
	// With no password to compare, all that can fail is the connection.
	return s.logInToDevice(object{"hostname": host, "password": s.devicePasswords[s.resolve(host)]})
}

// CertificateOf returns, in PEM form, the self-signed certificate that a host
// has after so many renewals. Its key is no secret.
func CertificateOf(host string, renewals int) string {
	seed := sha256.Sum256(fmt.Appendf(nil, "%s %d", strings.ToLower(host), renewals))
	key := ed25519.NewKeyFromSeed(seed[:])
	issued := time.Date(2025, time.January, 1+renewals, 0, 0, 0, 0, time.UTC)
	template := &x509.Certificate{
		SerialNumber: new(big.Int).SetBytes(seed[:8]), Subject: pkix.Name{CommonName: strings.ToLower(host), Organization: []string{"Simulator"}},
		NotBefore: issued, NotAfter: issued.AddDate(100, 0, 0),
	}
	der, _ := x509.CreateCertificate(nil, template, template, key.Public(), key) // Ed25519 needs no randomness.
	return string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der}))
}

func parseCertificate(detail object) (*x509.Certificate, error) {
	if block, _ := pem.Decode([]byte(detail.text("base64Data"))); block != nil {
		if parsed, err := x509.ParseCertificate(block.Bytes); err == nil {
			return parsed, nil
		}
	}
	return nil, invalid("INVALID_CERTIFICATE", "The base64Data is not a certificate in PEM form.")
}

// describeChain adds what the appliance reads from each certificate.
func describeChain(doc object, trusted bool) error {
	for i, detail := range doc.objects("certificateDetails") {
		if detail.text("type") != certificateDetailType {
			return invalid("INVALID_RESOURCE_TYPE", "The type of each of the certificateDetails must be %q.", certificateDetailType)
		}
		parsed, err := parseCertificate(detail)
		if err != nil {
			return err
		}
		detail.set(describeCertificate(parsed))
		if i == 0 {
			doc.set(object{"certificateStatus": object{"chainStatus": "VALID", "selfsigned": slices.Equal(parsed.RawIssuer, parsed.RawSubject), "trusted": trusted}})
		}
	}
	return nil
}

func describeCertificate(parsed *x509.Certificate) object {
	const layout = "2006-01-02T15:04:05.000Z"
	pairs := func(bytes []byte) string { return strings.ReplaceAll(fmt.Sprintf("% x", bytes), " ", ":") }
	joined := func(texts []string) any { return orNull(strings.Join(texts, ",")) }
	sum1, sum256, sum384 := sha1.Sum(parsed.Raw), sha256.Sum256(parsed.Raw), sha512.Sum384(parsed.Raw) //nolint:gosec // See the import.
	subject := parsed.Subject
	return object{
		"category": "appliance", "state": "OK", "status": "OK", "certPath": nil, "crlDistributionEndPoints": append([]string{}, parsed.CRLDistributionPoints...),
		"commonName": subject.CommonName, "alternativeName": joined(parsed.DNSNames), "issuer": parsed.Issuer.CommonName,
		"organization": joined(subject.Organization), "organizationalUnit": joined(subject.OrganizationalUnit),
		"country": joined(subject.Country), "locationState": joined(subject.Province), "locality": joined(subject.Locality),
		"serialNumber": pairs(parsed.SerialNumber.Bytes()), "version": strconv.Itoa(parsed.Version), "signatureAlgorithm": parsed.SignatureAlgorithm.String(),
		"sha1Fingerprint": pairs(sum1[:]), "sha256Fingerprint": pairs(sum256[:]), "sha384Fingerprint": pairs(sum384[:]),
		"validFrom": parsed.NotBefore.Format(layout), "validUntil": parsed.NotAfter.Format(layout),
		"expiresInDays": strconv.Itoa(int(time.Until(parsed.NotAfter).Hours() / 24)),
	}
}

// trusts takes any certificate that names the host for the host's own, so that a
// configuration can hold a real one.
func (s *Simulator) trusts(host string) bool {
	for _, entry := range s.members(ServerCertificatesPath) {
		for _, detail := range entry.objects("certificateDetails") {
			if parsed, err := parseCertificate(detail); err == nil && (strings.EqualFold(parsed.Subject.CommonName, host) || parsed.VerifyHostname(host) == nil) {
				return true
			}
		}
	}
	return false
}
