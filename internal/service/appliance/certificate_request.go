package appliance

import (
	"context"
	"errors"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/mapper"
	"terraform-provider-oneview/internal/oneview"
)

const (
	certificateRequestURI = "/rest/certificates/https/certificaterequest"
	// requestNote has the request in PEM form, which the appliance gives only once.
	requestNote = "certificate_request"
)

// requestModel is about the appliance's certificate, and changes nothing in it.
type requestModel struct {
	lifecycle.Base
	CommonName       types.String `tfsdk:"common_name"         ov:"-"`
	AlternativeNames types.Set    `tfsdk:"alternative_names"   ov:"-"`
	Organization     types.String `tfsdk:"organization"        ov:"-"`
	Unit             types.String `tfsdk:"organizational_unit" ov:"-"`
	Locality         types.String `tfsdk:"locality"            ov:"-"`
	Province         types.String `tfsdk:"province"            ov:"-"`
	Country          types.String `tfsdk:"country"             ov:"-"`
	CNSA             types.Bool   `tfsdk:"cnsa"                ov:"-"`

	PEM types.String `tfsdk:"request_pem" ov:"-,follows=common_name|alternative_names|organization|organizational_unit|locality|province|country|cnsa"`
}

type requestInput = lifecycle.Input[*requestModel]

func certificateRequest() lifecycle.Resource[*requestModel] {
	kind := oneview.OwnCertificate
	kind.Noun = "certificate request"
	part := func(description string) schema.StringAttribute { return attrs.Uncomputed(attrs.String(description)) }
	arguments := attrs.Map{
		"common_name":         part("Host name of the appliance. A create needs it."),
		"alternative_names":   attrs.SetOf(part("All host names and IP addresses by which the appliance is reached, with the one in `ov_endpoint`.")),
		"organization":        part("Organization that owns the appliance. A create needs it."),
		"organizational_unit": part("Unit within that organization."),
		"locality":            part("Town. A create needs it."),
		"province":            part("State or province. A create needs it."),
		"country":             part("Country, as two letters. A create needs it."),
		"cnsa":                attrs.Switch("Asks for a key that suits the CNSA mode of cryptography."),
	}
	return lifecycle.Resource[*requestModel]{
		Name: "appliance_certificate_request", Kind: kind,
		Identity: lifecycle.Identity[*requestModel]{Unlisted: true},
		Orders: func(_ context.Context, in requestInput, _ lifecycle.Request) ([]lifecycle.Order, error) {
			return orderRequest(in, slices.Sorted(maps.Keys(arguments)))
		},
		Read: func(_ context.Context, in lifecycle.Reading[*requestModel], live *requestModel) (*requestModel, error) {
			live.PEM = mapper.StringOrNull(strings.Join(in.Notes[requestNote], ""))
			return live, nil
		},
		Schema: schema.Schema{
			MarkdownDescription: "A request to sign a new certificate for the appliance's web server. The private key never leaves the appliance. " +
				"Have `request_pem` signed, and give the result to `oneview_appliance_certificate`.\n\n" +
				"A create, a change of an argument, and the first apply after an import each make a new request, which takes the place of any earlier one. " +
				"The certificate in use is not touched.",
			Attributes: attrs.Join(arguments, attrs.Map{"request_pem": attrs.ReadOnlyString("The request, in PEM form.")}),
		},
	}
}

func (m *requestModel) body() jsondoc.Object {
	body := jsondoc.Object{"type": "CertificateSigningRequestV2", "cnsaCertRequested": m.CNSA.ValueBool()}
	names := mapper.Strings(m.AlternativeNames)
	for i, name := range names {
		names[i] = strings.TrimSpace(name)
	}
	slices.Sort(names)
	for key, value := range map[string]string{
		"commonName": m.CommonName.ValueString(), "alternativeName": strings.Join(names, ","),
		"organization": m.Organization.ValueString(), "organizationalUnit": m.Unit.ValueString(),
		"locality": m.Locality.ValueString(), "state": m.Province.ValueString(),
		"country": strings.ToUpper(m.Country.ValueString()),
	} {
		if value = strings.TrimSpace(value); value != "" {
			body[key] = value
		}
	}
	return body
}

func orderRequest(in requestInput, arguments []string) ([]lifecycle.Order, error) {
	body := in.Plan.body()
	if in.Prior != nil && body.Equal(in.Prior.body()) {
		return nil, nil
	}
	for _, needed := range []struct{ argument, key string }{
		{"common_name", "commonName"}, {"organization", "organization"}, {"locality", "locality"}, {"province", "state"},
		{"country", "country"},
	} {
		if body[needed.key] == nil && !in.Undecided(needed.argument) {
			return nil, blame(needed.argument, errors.New("a request needs "+needed.argument+", which is not set"))
		}
	}
	send := func(ctx context.Context, _ string) (lifecycle.Notes, error) {
		result, err := in.Submit(ctx, client.Request{Method: http.MethodPost, URI: certificateRequestURI, Body: body})
		text := result.Body.String("base64Data")
		switch {
		case err != nil:
			return nil, err
		case !strings.Contains(text, "CERTIFICATE REQUEST-----"):
			return nil, errors.New("the appliance's reply has no request in base64Data. Apply again for a new one")
		}
		return lifecycle.Notes{requestNote: {text}}, nil
	}
	return []lifecycle.Order{{Name: "request", Arguments: arguments, Send: send}}, nil
}
