package ilo

import (
	"net/http"

	"terraform-provider-oneview/internal/simulator/core"
	"terraform-provider-oneview/internal/simulator/rest"
)

// IndexEntries lists the certificates that OneView stored when it discovered each iLO.
func (s *Family) IndexEntries() (entries []core.Object) {
	for _, server := range s.Members(rest.HardwarePath) {
		entries = append(entries, core.Object{
			"type": "IndexResourceV300", "category": "certificates", "name": server.Text("uuid"),
			"uri":             rest.ServerCertificatesPath + "/" + core.IDOf(server.URI()),
			"attributes":      core.Object{"cert_aliasName": server.Text("uuid")},
			"multiAttributes": core.Object{"cert_altNames": []string{server.Name()}},
		})
	}
	return entries
}

// serveCertificates answers for the iLOs, and leaves other aliases to the trust store.
func (s *Family) serveCertificates() {
	readStored := s.Routes[http.MethodGet+" "+rest.ServerCertificatesPath+"/{id}"]
	s.Handle(http.MethodGet, rest.ServerCertificatesPath+"/{any}", func(c *core.Call) (core.Reply, error) {
		c.URI, c.Doc = c.Path, s.Docs[c.Path]
		alias := core.IDOf(c.Path)
		switch {
		case s.Docs[rest.HardwarePath+"/"+alias] != nil:
			return s.certificate(c.Path, alias)
		case c.Doc == nil:
			return core.Reply{}, s.NotFound(c.Path)
		}
		return readStored(c)
	})
}

func (s *Family) certificate(uri, alias string) (core.Reply, error) {
	listener, err := s.listen()
	if err != nil {
		return core.Reply{}, err
	}
	return core.ReplyOK(core.Object{
		"type": "CertificateInfoV2", "uri": uri, "name": alias, "state": "Trusted", "status": "OK",
		"certificateDetails": []core.Object{{
			"type": "CertificateDetailV2", "aliasName": alias, "base64Data": string(listener.Certificate),
		}},
	})
}
