package appliance_test

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/simulator"
)

const certificateRequest = `
	common_name  = "oneview.example.com"
	organization = "Example"
	locality     = "Leeds"
	province     = "Yorkshire"
	country      = "gb"
`

func certificate(text string) string { return fmt.Sprintf("certificate_pem = %q", text) }

func TestNewCertificateEndsNoRunAndSaysWhatToChange(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	request, installed, root := env.Resource("oneview_appliance_certificate_request"), env.Resource("oneview_appliance_certificate"), env.NewAuthority("Site Root")
	const named = certificateRequest + `alternative_names = ["oneview.example.com", "127.0.0.1 "]`
	request.Converge(named)
	signed := certificate(strings.ReplaceAll(root.Sign(request.State().String("request_pem"), time.Hour)+root.PEM, "\n", "\r\n"))

	plan := installed.Plan(signed)
	env.ExpectWarning(plan.Diagnostics, "change ov_ca_certificate before the next run", "CN=Site Root")
	said := env.Together(1, func(int) acctest.Diagnostics {
		// Every write opens a new connection, and so meets the new certificate.
		return append(plan.Apply(), env.Resource("oneview_scope").Apply(`name = "afterwards"`)...)
	})
	env.ExpectSuccess(said)
	env.ExpectWarning(said, "change ov_ca_certificate before the next run")
	env.Expect(installed.State(), want{"issuer": "Site Root"})
	env.LosesLogins = true // The runs before the change cannot log out.
	env.ExpectError(installed.Refresh(), "its certificate is not trusted")

	root.AddToProvider()
	installed.ExpectNoChanges(signed)
	request.ExpectNoChanges(named)

	earlier := request.State().String("request_pem")
	env.ExpectSuccess(request.PlanReplace(named).Apply())
	env.ExpectError(installed.Apply(certificate(root.Sign(earlier, time.Hour))), "does not answer the latest certificate request")
	if warnings := installed.Converge(certificate(root.Sign(request.State().String("request_pem"), time.Hour))).Warnings(); warnings != "" {
		t.Errorf("a renewal by a trusted authority warns:\n%s", warnings)
	}
}

func TestCertificateThatWouldNotDo(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	request, installed, root := env.Resource("oneview_appliance_certificate_request"), env.Resource("oneview_appliance_certificate"), env.NewAuthority("Site Root")
	root.AddToProvider()
	env.ExpectError(request.Plan(`common_name = "oneview"`).Diagnostics, "A request needs organization")
	request.Converge(certificateRequest)
	text, writes := request.State().String("request_pem"), env.Writes()
	leaf := root.Sign(text, time.Hour)

	env.ExpectError(installed.Apply(certificate(root.Sign(text, -time.Minute))), "is valid only from", "lock later runs out")
	env.ExpectError(installed.Apply(certificate(text)), "holds no complete certificate")
	env.ExpectError(installed.Apply(certificate(leaf+"-----BEGIN PRIVATE KEY-----")), "holds a private key")
	env.ExpectWarning(installed.Plan(certificate(leaf)).Diagnostics, "put one of its names in ov_endpoint")
	env.ExpectError(env.Resource("oneview_certificate_authority").Apply("alias_name = \"both\"\n"+certificate(root.PEM+leaf)), "several certificates")
	acctest.ExpectWrites(t, writes())
}

func TestExampleInstallsACertificateInTwoApplies(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	root := env.NewAuthority("Site Root")
	root.AddToProvider()
	example := acctest.ReadFile(t, "../../../examples/resources/oneview_appliance_certificate/resource.tf")
	cli := env.CLI(t, strings.Replace(example, strconv.Quote("198.51.100.10"), strconv.Quote("127.0.0.1"), 1))
	env.ExpectSuccess(cli.Apply())
	cli.Write("terraform.tfvars", "signed_pem = "+strconv.Quote(root.Sign(cli.Output("request_pem"), time.Hour)))
	env.ExpectSuccess(cli.Apply())
	cli.ExpectNoChanges()
	env.Expect(env.Get(simulator.OwnCertificatePath), want{"issuer": "Site Root", "state": "West Yorkshire"})
	env.Expect(env.LastBody(http.MethodPost, simulator.CertificateRequestPath), want{"alternativeName": "127.0.0.1,oneview.example.com"})
}
