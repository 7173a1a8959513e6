package simulator

import (
	"testing"

	"terraform-provider-oneview/internal/simulator/core"
)

// These are the ways in which the examples of oneview-python and oneview-ansible-collection differ from a reply.
func TestLooseWritesAreAccepted(t *testing.T) {
	t.Parallel()
	r := newRig(t, Switches{})

	lan := r.create(EthernetNetworksPath, `{"name":"lan","vlanId":"10","smartLink":"true"}`)
	equal(t, "a number in a string", r.read(lan).Number("vlanId"), 10)
	equal(t, "a boolean in a string", r.read(lan).Flag("smartLink"), true)
	profile := r.create(ProfilesPath, profileOn(blade1, connections(`{"requestedMbps":2000}`)))
	connection := r.read(profile).Child("connectionSettings").Objects("connections")[0]
	equal(t, "a number for a string", connection.Text("requestedMbps"), "2000")

	labelled := r.must(r.send("POST", "/rest/labels/resources", `{"resourceUri":"`+lan+`","labels":["blue"]}`))
	equal(t, "a plain label", labelled.body.Objects("labels")[0].Name(), "blue")

	scope := r.create(ScopesPath, `{"name":"team"}`)
	r.create(ScopesPath, `{"name":"taken"}`)
	r.must(r.patch(scope, "/name", "crew"))
	equal(t, "a scope's new name", r.read(scope).Name(), "crew")
	r.expect(r.patch(scope, "/name", "taken"), "DUPLICATE_NAME")

	user := r.must(r.send("POST", SNMPv3UsersPath, `{"type":"Users","userName":"watcher"}`))
	equal(t, "no security level", user.body.Text("securityLevel"), "None")

	details := []core.Object{{"aliasName": "vc", "base64Data": CertificateOf("vc.example.com", 0)}}
	r.must(r.send("POST", ServerCertificatesPath, r.json(core.Object{"certificateDetails": details})))
}
