package appliance

import (
	"bytes"
	"crypto/x509"
	"net/http"
	"slices"
	"strings"

	"terraform-provider-oneview/internal/simulator/core"
	"terraform-provider-oneview/internal/simulator/rest"
)

const authorityType = "CertificateAuthorityInfo"

func (s *Family) serveAuthorities() {
	store := &core.CRUD{Kind: core.Kind{
		Path: rest.AuthoritiesPath, Types: map[int]string{0: authorityType}, DeleteNeedsETag: true,
	}}
	s.ServeReads(&store.Kind)
	s.Handle(http.MethodPost, store.Path, s.addAuthority)
	s.Handle(http.MethodDelete, store.Path+"/{id}", func(c *core.Call) (core.Reply, error) { return s.Delete(c, store) })
}

func (s *Family) addAuthority(c *core.Call) (core.Reply, error) {
	body, err := s.DecodeObject(c, core.Record(core.Texts("type"), core.Sections("members", core.Texts("type"),
		core.Section("certificateDetails", core.Texts("type aliasName base64Data")))))
	if err != nil {
		return core.Reply{}, err
	}
	members := body.Objects("members")
	if len(members) != 1 {
		return core.Reply{}, core.Invalid("INVALID_PARAMETER", "The simulator adds one authority at a time.")
	}
	detail := members[0].Child("certificateDetails")
	alias := detail.Text("aliasName")
	parsed, err := parseCertificate(detail)
	switch {
	case err != nil:
		return core.Reply{}, err
	case body.Text("type") != authorityType+"Collection", members[0].Text("type") != authorityType, detail.Text("type") != certificateDetailType:
		return core.Reply{}, core.Invalid("INVALID_RESOURCE_TYPE", "The types must be %sCollection, %[1]s and %s.", authorityType, certificateDetailType)
	case strings.TrimSpace(alias) == "" || strings.Contains(alias, "/"):
		return core.Reply{}, core.Invalid("INVALID_ALIAS_NAME", "The certificateDetails need an aliasName, with no slash in it.")
	case !parsed.IsCA:
		return core.Reply{}, core.Invalid("INVALID_CERTIFICATE", "The certificate is not that of an authority.")
	}
	doc := core.Object{
		"uri": rest.AuthoritiesPath + "/" + alias, "certificateDetails": detail.Set(describeCertificate(parsed)),
	}
	checkFree := func() error {
		if s.Docs[doc.URI()] != nil || slices.ContainsFunc(s.authorities(), parsed.Equal) {
			return core.Refusal(http.StatusConflict, "DUPLICATE_CERTIFICATE", "The certificate, or the alias %s, already exists.", alias)
		}
		return nil
	}
	return s.Start(c, core.Job{Name: core.TaskCreate, Resource: doc, Check: checkFree, Apply: func() error {
		return core.FirstError(checkFree, func() error { s.Put(doc.URI(), doc); return nil })
	}})
}

func (s *Family) authorities() (trusted []*x509.Certificate) {
	for _, authority := range s.Members(rest.AuthoritiesPath) {
		if parsed, err := parseCertificate(authority.Child("certificateDetails")); err == nil {
			trusted = append(trusted, parsed)
		}
	}
	return trusted
}

// meetIssuer takes the newest authority to have signed the certificate of a host that is not trusted yet.
func (s *Family) meetIssuer(host string) {
	if trusted := s.authorities(); len(trusted) > 0 && !s.trustsDirectoryServer(host) {
		s.issuers[strings.ToLower(host)] = trusted[len(trusted)-1].RawSubject
	}
}

func (s *Family) trustsDirectoryServer(host string) bool {
	return s.Trusts(host) || slices.ContainsFunc(s.authorities(), func(authority *x509.Certificate) bool {
		return bytes.Equal(authority.RawSubject, s.issuers[strings.ToLower(host)])
	})
}
