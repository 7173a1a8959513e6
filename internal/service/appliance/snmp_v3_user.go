package appliance

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
)

const (
	levelNone           = "None"
	levelAuthentication = "Authentication"
	levelPrivacy        = "Authentication and privacy"
)

var (
	snmpUsers = client.Kind{Noun: "SNMPv3 user", Collection: "/rest/appliance/snmpv3-trap-forwarding/users", NameKey: "userName", Aliases: lastPartAsAlias}

	// A protocol and a passphrase serve each purpose, and are named after it.
	purposesNeeded = map[string][]string{levelAuthentication: {"authentication"}, levelPrivacy: {"authentication", "privacy"}}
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

func snmpUser() *lifecycle.Definition[snmpUserModel] {
	return &lifecycle.Definition[snmpUserModel]{
		Name: "appliance_snmpv3_user", Kind: snmpUsers, WireType: wireType("Users"),
		Validate: warnOfUnusedPurposes, Complete: dropUnusedPurposes, Review: reviewPurposes, Destroy: explainUserInUse,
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
	d.NameIn = func(m *snmpUserModel) types.String { return cmp.Or(m.UserName, m.UserID) }
	d.Lookup = func(ctx context.Context, c *client.Client, config *snmpUserModel) (jsondoc.Object, error) {
		return findBy(ctx, c, snmpUsers, argument{"user_name", config.UserName}, idArgument(snmpUsers, "user_id", config.UserID))
	}
	return lifecycle.NewDataSource(d, lifecycle.Differences{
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

func warnOfUnusedPurposes(config *snmpUserModel, diags *diag.Diagnostics) {
	level := attrs.Canonical(config.SecurityLevel.ValueString(), levelNone, levelAuthentication)
	for _, a := range []argument{
		{"authentication_protocol", config.AuthenticationProtocol}, {"authentication_passphrase", config.AuthenticationPassphrase},
		{"privacy_protocol", config.PrivacyProtocol}, {"privacy_passphrase", config.PrivacyPassphrase},
	} {
		for _, purpose := range purposesUnused[level] {
			if strings.HasPrefix(a.name, purpose) && a.value.ValueString() != "" {
				diags.AddAttributeWarning(path.Root(a.name), a.name+" has no effect", fmt.Sprintf("It is not sent while security_level is %q.", level))
			}
		}
	}
}

// dropUnusedPurposes takes out what a higher security level has left in the document.
func dropUnusedPurposes(_ context.Context, change *lifecycle.Change[snmpUserModel]) error {
	level := change.Doc.String("securityLevel")
	if level == change.Before.String("securityLevel") {
		return nil
	}
	for _, purpose := range purposesUnused[level] {
		delete(change.Doc, purpose+"Protocol")
		delete(change.Doc, purpose+"Passphrase")
	}
	return nil
}

func reviewPurposes(_ context.Context, change *lifecycle.Change[snmpUserModel], _ *diag.Diagnostics) error {
	var lacking []error
	for _, purpose := range purposesNeeded[change.Doc.String("securityLevel")] {
		lacking = append(lacking, needs(change, purpose+"_protocol", purpose+"Protocol"), needs(change, purpose+"_passphrase", purpose+"Passphrase"))
	}
	return errors.Join(lacking...)
}

// explainUserInUse adds the cause to a refusal that only calls the user's ID invalid.
func explainUserInUse(ctx context.Context, change *lifecycle.Change[snmpUserModel], remove lifecycle.Step) error {
	err := remove(ctx)
	if _, refused := errors.AsType[*client.APIError](err); !refused {
		return err
	}
	destinations, _ := change.Client.Members(ctx, v3Destinations) // Without them, the refusal stands alone.
	var using []string
	for _, destination := range destinations {
		if snmpUsers.MemberURI(destination.String("userId")) == change.URI {
			using = append(using, v3Destinations.Name(destination))
		}
	}
	if len(using) == 0 {
		return err
	}
	return fmt.Errorf("these trap destinations use it:\n\n%s\n\nRemove them first, or give them another user.\n\n%w", lifecycle.Bullets(using), err)
}
