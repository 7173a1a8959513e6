package hypervisor_test

import (
	"crypto/ed25519"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"fmt"
	"math/big"
	"strings"
	"testing"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/simulator"
)

func details(alias, data string) string {
	return acctest.Block("certificate_details", fmt.Sprintf("alias_name = %q\nbase64_data = %q", alias, data))
}

func TestCertificateIsFetchedAsTyped(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	fetch := func(host string) string { return fmt.Sprintf("remote_ip = %q", host) }
	for _, typed := range []string{vCenter, " " + vCenter + "/", "https://" + vCenter + "/ui", vCenter + ":443"} {
		found, diagnostics := env.Lookup("oneview_server_certificate", fetch(typed))
		env.ExpectSuccess(diagnostics)
		env.Expect(found, want{"certificate_details.0.base64_data": simulator.CertificateOf(vCenter, 0), "certificate_status.0.trusted": "false"})
	}
	found, _ := env.Lookup("oneview_server_certificate", fetch(vCenter))
	env.Expect(found, want{"id": vCenter, "certificate_details.0.remote_ip": vCenter, "certificate_status.0.self_signed": "true"})

	for config, cause := range map[string]string{
		fetch(simulator.SilentAddress): "cannot reach", fetch("../../../version"): "Fetching the certificate of",
		`alias_name = "absent"`: `is named "absent"`, "": "Set alias_name or remote_ip",
	} {
		_, diagnostics := env.Lookup("oneview_server_certificate", config)
		env.ExpectError(diagnostics, cause)
	}
}

func TestCertificateIsRenewedInPlaceAndReplacedForItsAlias(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	it, first, renewed := env.Resource("oneview_server_certificate"), simulator.CertificateOf(vCenter, 0), simulator.CertificateOf(vCenter, 1)
	it.Converge(details("Lab vCenter ", "\ufeff"+strings.ReplaceAll(first, "\n", "\r\n")))
	env.Expect(it.State(), want{"id": "Lab vCenter"})
	it.ExpectNoChanges(details("Lab vCenter", first))

	if plan := it.Plan(details("Lab vCenter", renewed)); plan.Action != acctest.Update {
		t.Errorf("the plan of a renewal is %q", plan.Action)
	}
	it.Converge(details("Lab vCenter", renewed))
	env.Expect(it.State(), want{"certificate_details.0.valid_from": "2025-01-02T00:00:00.000Z"})
	it.Converge(details("other", renewed))
	env.ExpectNames(simulator.ServerCertificatesPath, "other")
}

func TestUnusableCertificateNamesTheCause(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	it, pem := env.Resource("oneview_server_certificate"), simulator.CertificateOf(vCenter, 0)
	expectNoWrite(t, env, func() {
		env.ExpectError(it.Apply(details("a", pem+"-----BEGIN PRIVATE KEY-----")), "Give only the certificate")
		env.ExpectError(it.Apply(details("a/b", pem)), "part of a URI")
		env.ExpectError(it.Apply(`name = "a"`), "needs a certificate_details block with alias_name")
	})
	env.ExpectError(it.Apply(details("a", "vcenter.pem")), "not a certificate in PEM form")
}

func TestLeafOfAnUnknownAuthorityIsTrustedOnlyByForce(t *testing.T) {
	t.Parallel()
	env := acctest.New(t, simulator.Options{Frames: 1})
	key := ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))
	leaf := func(serial int64) string {
		subject := &x509.Certificate{SerialNumber: big.NewInt(serial), Subject: pkix.Name{CommonName: vCenter}}
		der, err := x509.CreateCertificate(nil, subject, &x509.Certificate{Subject: pkix.Name{CommonName: "VMCA"}}, key.Public(), key)
		if err != nil {
			t.Fatal(err)
		}
		return details("vcenter", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der})))
	}
	it := env.Resource("oneview_server_certificate")
	env.ExpectError(it.Apply(leaf(1)), `"VMCA", is not trusted`)
	it.Converge("force_save_leaf = true" + leaf(1))
	it.Converge("force_save_leaf = true" + leaf(2))
	env.Expect(env.Get(it.URI()), want{"certificateDetails.0.serialNumber": "02"})
}

func TestIncompleteCreateFailsInThePlan(t *testing.T) {
	t.Parallel()
	env := acctest.New(t, simulator.Options{Frames: 1})
	env.ExpectError(env.Resource("oneview_server_certificate").Plan("").Diagnostics, "needs a certificate_details block")
	env.ExpectError(env.Resource("oneview_hypervisor_manager").Plan("name = \"vc\"\nusername = \"ov\"").Diagnostics, "needs password")
}
