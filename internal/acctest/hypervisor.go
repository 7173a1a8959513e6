package acctest

import (
	"fmt"

	"terraform-provider-oneview/internal/simulator"
)

// Trust puts a host's certificate into the appliance's trust store.
func (e *Env) Trust(host string) {
	e.t.Helper()
	fetched := e.Get("/rest/certificates/https/remote/" + host).Objects("certificateDetails")[0]
	e.Create(simulator.ServerCertificatesPath, `{"certificateDetails": [{"type": "CertificateDetailV2", "aliasName": %q, "base64Data": %q}], "type": "CertificateInfoV2"}`,
		host, fetched.String("base64Data"))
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
		Block("hypervisor_host_profile_template", fmt.Sprintf("server_profile_template_uri = %q", template.URI()), `host_prefix = "esx"`)
}
