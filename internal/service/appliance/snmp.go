package appliance

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/lookup"
	"terraform-provider-oneview/internal/oneview"
)

type v1Model struct {
	lifecycle.Base
	DestinationID types.String `tfsdk:"destination_id"   ov:"-,fixed"`
	Destination   types.String `tfsdk:"destination"      ov:"destination"`
	Port          types.Int64  `tfsdk:"port"             ov:"port"`
	Community     types.String `tfsdk:"community_string" ov:"communityString,echoed"`
}

var trapPort = attrs.Int("UDP port to which traps are sent, usually 162.", int64validator.Between(1, 65535))

type (
	v1Input       = lifecycle.Input[*v1Model]
	v3Input       = lifecycle.Input[*v3Model]
	snmpUserInput = lifecycle.Input[*snmpUserModel]
)

func v1Destination() lifecycle.Resource[*v1Model] {
	community := attrs.Secret("")
	community.MarkdownDescription = "Community string that is sent with each trap. A create needs it."
	return lifecycle.Resource[*v1Model]{
		Name: "appliance_snmp_v1_trap_destinations", Kind: oneview.SNMPv1Destinations,
		Identity: lifecycle.Identity[*v1Model]{ID: client.LastPart},
		Build:    lifecycle.Build[*v1Model]{Review: reviewV1Destination},
		Store: lifecycle.Store[*v1Model]{
			Create: postV1Destination,
			// Two creates in one run must not choose the same number.
			Lock: func(lifecycle.Input[*v1Model]) []string { return []string{oneview.SNMPv1Destinations.Collection} },
		},
		Read: func(_ context.Context, _ lifecycle.Reading[*v1Model], live *v1Model) (*v1Model, error) {
			live.ID = types.StringValue(client.LastPart(jsondoc.Object{"uri": live.URI.ValueString()}))
			live.DestinationID = live.ID
			return live, nil
		},
		Schema: schema.Schema{
			MarkdownDescription: "A host to which the appliance forwards events as SNMPv1 traps.",
			Attributes: attrs.Map{
				"destination":      attrs.Caseless("Host name or IP address that receives the traps. A create needs it."),
				"destination_id":   attrs.Digits("Number of the destination, from 1. Unset, it is the lowest that is free. Changing it replaces the destination."),
				"port":             trapPort,
				"community_string": community,
			},
		},
	}
}

func v1DestinationDataSource() func() datasource.DataSource {
	d := v1Destination()
	d.Identity.Name = func(m *v1Model) types.String { return cmp.Or(m.Destination, m.DestinationID) }
	return lookup.OneBy(d, func(ctx context.Context, c *client.Client, m *v1Model) (jsondoc.Object, error) {
		id := idArgument(d.Kind, "destination_id", m.DestinationID)
		return findBy(ctx, c, d.Kind, id, argument{"destination", m.Destination})
	}, lookup.Differences{
		Description: "Looks up an SNMPv1 trap destination, by `destination_id` or `destination`.",
		Arguments:   []string{"destination_id", "destination"},
		Attributes: attrs.Map{
			"destination":      attrs.String("Host name or IP address that receives the traps."),
			"destination_id":   attrs.String("Number of the destination."),
			"community_string": attrs.ReadOnlySecret("Community string that is sent with each trap."),
		},
	})
}

func reviewV1Destination(_ context.Context, in v1Input, req lifecycle.Request, _ *diag.Diagnostics) error {
	return errors.Join(
		needs(in.Change, req, "destination", "destination"), needs(in.Change, req, "community_string", "communityString"))
}

// postV1Destination posts to the new destination's own URI, which the client chooses.
func postV1Destination(ctx context.Context, in v1Input, req lifecycle.Request) (client.Result, error) {
	uri, err := freeDestinationURI(ctx, in.Client, in.Declared.DestinationID.ValueString())
	if err != nil {
		return client.Result{}, err
	}
	doc := req.Doc
	check := jsondoc.Object{"uri": uri, "destination": doc["destination"], "communityString": doc["communityString"]}
	return postValidated(ctx, in.Call, oneview.SNMPv1Destinations, uri, check, doc)
}

func freeDestinationURI(ctx context.Context, c *client.Client, wanted string) (string, error) {
	members, err := c.Members(ctx, oneview.SNMPv1Destinations)
	if err != nil {
		return "", err
	}
	taken := map[string]jsondoc.Object{}
	for _, member := range members {
		taken[client.LastPart(member)] = member
	}
	id := strings.TrimSpace(wanted)
	if n, err := strconv.Atoi(id); err == nil {
		id = strconv.Itoa(n)
	}
	if other := taken[id]; other != nil && id != "" {
		return "", &lifecycle.ArgumentError{Argument: "destination_id", Err: fmt.Errorf(
			"the destination %q has the number %s. Choose another, or leave destination_id out", other.String("destination"), id)}
	}
	for n := 1; id == "" || taken[id] != nil; n++ {
		id = strconv.Itoa(n)
	}
	return oneview.SNMPv1Destinations.MemberURI(id), nil
}

// postValidated has the appliance check a destination before it is created, as HPE's SDKs do.
func postValidated(
	ctx context.Context, call lifecycle.Call, kind client.Kind, uri string, check, doc jsondoc.Object,
) (client.Result, error) {
	validation := client.Request{Method: http.MethodPost, URI: kind.Collection + "/validation", Body: check}
	if err := call.Write(ctx, validation); err != nil {
		return client.Result{}, err
	}
	return call.Submit(ctx, client.Request{Method: http.MethodPost, URI: uri, Body: doc})
}

type v3Model struct {
	lifecycle.Base
	OwnID    types.String `tfsdk:"id_field"            ov:"id,readonly"`
	Address  types.String `tfsdk:"destination_address" ov:"destinationAddress"`
	Port     types.Int64  `tfsdk:"port"                ov:"port"`
	UserID   types.String `tfsdk:"user_id"             ov:"userId"`
	UserURI  types.String `tfsdk:"user_uri"            ov:"userUri,readonly,follows=user_id"`
	EngineID types.String `tfsdk:"engine_id"           ov:"engineId,readonly,volatile"`
	TrapType types.String `tfsdk:"trap_type"           ov:"trapType,readonly"`
}

func v3Destination() lifecycle.Resource[*v3Model] {
	return lifecycle.Resource[*v3Model]{
		Name: "appliance_snmpv3_trap_destinations", Kind: oneview.SNMPv3Destinations,
		Identity: lifecycle.Identity[*v3Model]{ID: client.LastPart},
		Build:    lifecycle.Build[*v3Model]{Complete: checkTrapUser, Review: reviewV3Destination},
		Store:    lifecycle.Store[*v3Model]{Create: postV3Destination},
		Schema: schema.Schema{
			MarkdownDescription: "A host to which the appliance forwards events as SNMPv3 traps.",
			Attributes: attrs.Join(stamps(), attrs.Map{
				"destination_address": attrs.Caseless("Host name or IP address that receives the traps. A create needs it."),
				"user_id":             attrs.Trimmed("ID of the SNMPv3 user as whom traps are sent. A create needs it. Use the `user_id` of an `oneview_appliance_snmpv3_user`, not its `id`."),
				"port":                trapPort,
				"id_field":            attrs.IgnoredString("ID of the destination."),
				"user_uri":            attrs.ReadOnlyString("URI of the SNMPv3 user."),
				"engine_id":           attrs.ReadOnlyString("SNMP engine ID of the destination."),
				"trap_type":           attrs.ReadOnlyString("Kind of notification that is sent."),
			}),
		},
	}
}

func v3DestinationDataSource() func() datasource.DataSource {
	d := v3Destination()
	d.Identity.Name = func(m *v3Model) types.String { return cmp.Or(m.Address, m.OwnID) }
	return lookup.OneBy(d, func(ctx context.Context, c *client.Client, m *v3Model) (jsondoc.Object, error) {
		return findBy(ctx, c, d.Kind, idArgument(d.Kind, "id_field", m.OwnID), argument{"destination_address", m.Address})
	}, lookup.Differences{
		Description: "Looks up an SNMPv3 trap destination, by `id_field` or `destination_address`.",
		Arguments:   []string{"id_field", "destination_address"},
		Attributes: attrs.Map{
			"id_field":            attrs.String("ID of the destination."),
			"destination_address": attrs.String("Host name or IP address that receives the traps."),
		},
	})
}

func reviewV3Destination(_ context.Context, in v3Input, req lifecycle.Request, _ *diag.Diagnostics) error {
	return errors.Join(
		needs(in.Change, req, "destination_address", "destinationAddress"), needs(in.Change, req, "user_id", "userId"))
}

func postV3Destination(ctx context.Context, in v3Input, req lifecycle.Request) (client.Result, error) {
	kind, check := oneview.SNMPv3Destinations, jsondoc.Object{"destinationAddress": req.Doc["destinationAddress"]}
	return postValidated(ctx, in.Call, kind, kind.Collection, check, req.Doc)
}

// checkTrapUser catches a user's id, which is its name, in place of its user_id.
func checkTrapUser(ctx context.Context, in v3Input, req lifecycle.Request) (lifecycle.Request, error) {
	id, unchanged := req.Doc.String("userId"), in.Prior != nil && in.Prior.UserID.Equal(in.Plan.UserID)
	if in.Planning || unchanged || id == in.Before.String("userId") {
		return req, nil
	}
	found, err := in.Client.FindShared(ctx, oneview.SNMPv3Users, id)
	if err == nil && client.LastPart(found) != id {
		err = fmt.Errorf("that is not the ID of the SNMPv3 user %q. Use its user_id, which is %q",
			oneview.SNMPv3Users.Name(found), client.LastPart(found))
	}
	if err != nil {
		return req, &lifecycle.ArgumentError{Argument: "user_id", Err: fmt.Errorf("user_id = %q: %w", id, client.Aside(err))}
	}
	return req, nil
}

const (
	levelNone           = "None"
	levelAuthentication = "Authentication"
	levelPrivacy        = "Authentication and privacy"
)

var (
	// A protocol and a passphrase serve each purpose, and are named after it.
	purposesNeeded = map[string][]string{
		levelAuthentication: {"authentication"}, levelPrivacy: {"authentication", "privacy"},
	}
	purposesUnused = map[string][]string{levelNone: {"authentication", "privacy"}, levelAuthentication: {"privacy"}}
)

type snmpUserModel struct {
	lifecycle.Base
	UserName      types.String `tfsdk:"user_name"      ov:"userName"`
	UserID        types.String `tfsdk:"user_id"        ov:"id,readonly"`
	SecurityLevel types.String `tfsdk:"security_level" ov:"securityLevel"`

	AuthenticationProtocol   types.String `tfsdk:"authentication_protocol"   ov:"authenticationProtocol,follows=security_level,unless=security_level:None"`
	AuthenticationPassphrase types.String `tfsdk:"authentication_passphrase" ov:"authenticationPassphrase,unless=security_level:None"`
	PrivacyProtocol          types.String `tfsdk:"privacy_protocol"          ov:"privacyProtocol,follows=security_level,unless=security_level:None|security_level:Authentication"`
	PrivacyPassphrase        types.String `tfsdk:"privacy_passphrase"        ov:"privacyPassphrase,unless=security_level:None|security_level:Authentication"`
}

func snmpUser() lifecycle.Resource[*snmpUserModel] {
	return lifecycle.Resource[*snmpUserModel]{
		Name: "appliance_snmpv3_user", Kind: oneview.SNMPv3Users,
		Build:    lifecycle.Build[*snmpUserModel]{Complete: dropUnusedPurposes, Review: reviewPurposes},
		Remedies: []lifecycle.Remedy[*snmpUserModel]{{Try: explainUserInUse}},
		Schema: schema.Schema{
			MarkdownDescription: "An SNMPv3 user, as whom the appliance sends traps to a destination.",
			Attributes: attrs.Join(stamps(), lifecycle.Metadata("type"), attrs.Map{
				"user_name":                 attrs.Name("Name of the user."),
				"security_level":            attrs.Enum("How traps are protected.", levelNone, levelAuthentication, levelPrivacy),
				"authentication_protocol":   attrs.Enum("Hash with which traps are signed. Every level but `None` needs it.", "MD5", "SHA1", "SHA256", "SHA384", "SHA512"),
				"authentication_passphrase": attrs.Secret("Passphrase with which traps are signed."),
				"privacy_protocol":          attrs.Enum("Cipher with which traps are encrypted. The level `"+levelPrivacy+"` needs it.", "AES-128", "AES-192", "AES-256", "DES", "3DES"),
				"privacy_passphrase":        attrs.Secret("Passphrase with which traps are encrypted."),
				"user_id":                   attrs.IgnoredString("ID of the user, which a trap destination refers to."),
				"category":                  attrs.IgnoredString("OneView's category of the object."),
			}),
		},
	}
}

func snmpUserDataSource() func() datasource.DataSource {
	d := snmpUser()
	d.Identity.Name = func(m *snmpUserModel) types.String { return cmp.Or(m.UserName, m.UserID) }
	return lookup.OneBy(d, func(ctx context.Context, c *client.Client, m *snmpUserModel) (jsondoc.Object, error) {
		return findBy(ctx, c, d.Kind, argument{"user_name", m.UserName}, idArgument(d.Kind, "user_id", m.UserID))
	}, lookup.Differences{
		Description: "Looks up an SNMPv3 user, by `user_name` or `user_id`.",
		Arguments:   []string{"user_name", "user_id"},
		Attributes: attrs.Map{
			"user_name":                 attrs.String("Name or URI of the user."),
			"user_id":                   attrs.String("ID of the user, which a trap destination refers to."),
			"authentication_passphrase": attrs.ReadOnlySecret("Passphrase with which traps are signed."),
			"privacy_passphrase":        attrs.ReadOnlySecret("Passphrase with which traps are encrypted."),
		},
	})
}

// dropUnusedPurposes takes out what a higher security level has left in the document.
func dropUnusedPurposes(_ context.Context, in snmpUserInput, req lifecycle.Request) (lifecycle.Request, error) {
	if level := req.Doc.String("securityLevel"); level != in.Before.String("securityLevel") {
		for _, purpose := range purposesUnused[level] {
			delete(req.Doc, purpose+"Protocol")
			delete(req.Doc, purpose+"Passphrase")
		}
	}
	return req, nil
}

func reviewPurposes(_ context.Context, in snmpUserInput, req lifecycle.Request, _ *diag.Diagnostics) (err error) {
	for _, purpose := range purposesNeeded[req.Doc.String("securityLevel")] {
		err = errors.Join(err, needs(in.Change, req, purpose+"_protocol", purpose+"Protocol"),
			needs(in.Change, req, purpose+"_passphrase", purpose+"Passphrase"))
	}
	return err
}

// explainUserInUse adds the cause to the refusal of a delete, which only calls the user's ID invalid.
func explainUserInUse(ctx context.Context, in snmpUserInput, failure lifecycle.Failure) error {
	err := failure.Err
	if _, refused := errors.AsType[*client.APIError](err); !refused || in.Plan != nil {
		return err
	}
	destinations, _ := in.Client.Members(ctx, oneview.SNMPv3Destinations) // Without them, the refusal stands alone.
	var using []string
	for _, destination := range destinations {
		if oneview.SNMPv3Users.MemberURI(destination.String("userId")) == in.URI {
			using = append(using, oneview.SNMPv3Destinations.Name(destination))
		}
	}
	if len(using) == 0 {
		return err
	}
	return fmt.Errorf("these trap destinations use it:\n\n%s\n\nRemove them first, or give them another user.\n\n%w",
		lifecycle.Bullets(using), err)
}
