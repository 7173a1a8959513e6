package appliance

import (
	"context"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/mapper"
	"terraform-provider-oneview/internal/oneview"
)

type certificateModel struct {
	lifecycle.Base
	PEM        types.String `tfsdk:"certificate_pem" ov:"base64Data"`
	CommonName types.String `tfsdk:"common_name"     ov:"commonName,readonly,follows=certificate_pem"`
	Issuer     types.String `tfsdk:"issuer"          ov:"issuer,readonly,follows=certificate_pem"`
	ValidUntil types.String `tfsdk:"valid_until"     ov:"validUntil,readonly,follows=certificate_pem"`
}

type certificateInput = lifecycle.Input[*certificateModel]

func ownCertificate() lifecycle.Resource[*certificateModel] {
	return lifecycle.Resource[*certificateModel]{
		Name: "appliance_certificate", Kind: oneview.OwnCertificate,
		Validate: func(config *certificateModel, diags *diag.Diagnostics) {
			_, err := chainIn(config.PEM)
			reportCertificate(err, diags)
		},
		Build: lifecycle.Build[*certificateModel]{Review: reviewCertificate},
		Store: lifecycle.Store[*certificateModel]{Update: installCertificate},
		Schema: schema.Schema{
			MarkdownDescription: "The certificate of the appliance's web server, signed for an `oneview_appliance_certificate_request`.\n\n" +
				"The run that installs it also trusts it, and so finishes. If later runs would not, a warning says what to put in `ov_ca_certificate`.",
			Attributes: attrs.Map{
				"certificate_pem": certificateAttribute("The certificate in PEM form, followed by any intermediate authorities. It must answer the appliance's latest request."),
				"common_name":     attrs.ReadOnlyString("Common name of the certificate."),
				"issuer":          attrs.ReadOnlyString("Who signed it."),
				"valid_until":     attrs.ReadOnlyString("When it expires."),
			},
		},
	}
}

// certificateAttribute is sent as clean PEM text. A reply need only start with the same certificate.
func certificateAttribute(description string) schema.StringAttribute {
	first := func(text string) string {
		certificate, _, _ := strings.Cut(text, "-----END")
		return certificate
	}
	return attrs.Required(attrs.Spelt(description, cleanPEM, func(a, b string) bool { return first(a) == first(b) }))
}

func cleanPEM(typed string) string {
	chain, err := client.ParseCertificates(typed)
	if err != nil {
		return typed
	}
	var text []byte
	for _, certificate := range chain {
		text = append(text, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate.Raw})...)
	}
	return string(text)
}

// chainIn returns nothing for text that is not known yet.
func chainIn(text types.String) ([]*x509.Certificate, error) {
	switch {
	case !mapper.Known(text):
		return nil, nil
	case strings.Contains(text.ValueString(), "PRIVATE KEY"):
		return nil, errors.New("holds a private key. Give only the certificate")
	}
	return client.ParseCertificates(text.ValueString())
}

func reportCertificate(err error, diags *diag.Diagnostics) {
	if err != nil {
		diags.AddAttributeError(path.Root("certificate_pem"), "Invalid certificate_pem", "certificate_pem "+err.Error()+".")
	}
}

func reviewCertificate(_ context.Context, in certificateInput, req lifecycle.Request, _ *diag.Diagnostics) error {
	if in.Undecided("certificate_pem") {
		in.Warn("the provider may not trust the new one", "This run will finish. Later ones need ov_ca_certificate, or else the system, "+
			"to have the authority that signs it, and need it to name the host in ov_endpoint. The apply warns if they would fail.")
		return nil
	}
	if !in.Writes(req) {
		return nil
	}
	chain, err := validChain(req)
	if err == nil {
		warnOfDistrust(in.Call, chain)
	}
	return err
}

// validChain refuses a certificate that no setting of ov_ca_certificate would make the provider accept.
func validChain(req lifecycle.Request) ([]*x509.Certificate, error) {
	chain, err := client.ParseCertificates(req.Doc.String("base64Data"))
	if err != nil {
		return nil, blame("certificate_pem", fmt.Errorf("certificate_pem %w", err))
	}
	// A certificate that has just been signed may be ahead of this machine's clock.
	const skew = 5 * time.Minute
	if leaf, now := chain[0], time.Now(); now.After(leaf.NotAfter) || now.Add(skew).Before(leaf.NotBefore) {
		return nil, blame("certificate_pem", fmt.Errorf("it is valid only from %s to %s, so installing it now would lock later runs out",
			leaf.NotBefore.Format(time.RFC3339), leaf.NotAfter.Format(time.RFC3339)))
	}
	return chain, nil
}

func warnOfDistrust(call lifecycle.Call, chain []*x509.Certificate) {
	reason := call.Client.WouldDistrust(chain)
	if reason == nil {
		return
	}
	advice := fmt.Sprintf("Add the certificate itself, or that of the authority %q, to ov_ca_certificate.", chain[len(chain)-1].Issuer)
	if _, wrongName := errors.AsType[x509.HostnameError](reason); wrongName {
		advice = "Add the certificate itself to ov_ca_certificate, or have that trust its authority and put one of its names in ov_endpoint."
	}
	call.Warn("change ov_ca_certificate before the next run",
		fmt.Sprintf("This run trusts the new certificate, and will finish. Later ones would refuse it (%v).\n\n%s", reason, advice))
}

func installCertificate(ctx context.Context, in certificateInput, req lifecycle.Request) error {
	chain, err := validChain(req)
	if err != nil {
		return err
	}
	in.Client.ExpectCertificate(chain[0])
	result, err := in.Submit(ctx, client.Request{
		Method: http.MethodPut, URI: certificateRequestURI,
		Body: jsondoc.Object{"type": "CertificateDataV2", "base64Data": req.Doc["base64Data"]},
	})
	if err == nil || result.TaskURI != "" || client.InDoubt(err) {
		warnOfDistrust(in.Call, chain)
	}
	return err
}
