package acctest

import (
	"crypto/sha256"
	"encoding/pem"
	"fmt"
	"strings"

	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/simulator"
)

// Trust puts a host's certificate into the appliance's trust store.
func (e *Env) Trust(host string) {
	e.t.Helper()
	e.Create(simulator.ServerCertificatesPath, `{"certificateDetails": [{"type": "CertificateDetailV2", "aliasName": %q, "base64Data": %q}], "type": "CertificateInfoV2"}`,
		host, e.presentedBy(host).String("base64Data"))
}

// Repinned puts the fingerprint of the certificate that a host presents in place
// of that of the simulator's, if the text has it.
func (e *Env) Repinned(text, host string) string {
	e.t.Helper()
	simulated, _ := pem.Decode([]byte(simulator.CertificateOf(host, 0)))
	pinned := strings.ReplaceAll(fmt.Sprintf("% x", sha256.Sum256(simulated.Bytes)), " ", ":")
	if !strings.Contains(text, pinned) {
		return text
	}
	return strings.ReplaceAll(text, pinned, e.presentedBy(host).String("sha256Fingerprint"))
}

func (e *Env) presentedBy(host string) jsondoc.Object {
	e.t.Helper()
	return e.Get("/rest/certificates/https/remote/" + host).Objects("certificateDetails")[0]
}

// ClusterProfile makes a hypervisor manager and a template, and returns the
// body of a cluster profile that uses them.
func (e *Env) ClusterProfile(name, host string) string {
	e.t.Helper()
	e.Trust(host)
	manager := e.Create(simulator.HypervisorManagersPath, `{"name": %q, "username": "oneview", "password": "open-sesame", "type": "HypervisorManagerV2"}`, host)
	template := e.Resource("oneview_server_profile_template")
	e.ExpectSuccess(template.Apply(`name = "esx"` + Blade))
	return fmt.Sprintf("name = %q\nhypervisor_type = \"Vmware\"\nhypervisor_manager_uri = %q", name, manager) +
		Block("hypervisor_host_profile_template", fmt.Sprintf("server_profile_template_uri = %q", template.URI()),
			`host_prefix = "esx"`)
}
