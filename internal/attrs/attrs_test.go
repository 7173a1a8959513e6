package attrs

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-oneview/internal/mapper"
)

// validate runs an attribute's validators, as the Framework does.
func validate(t *testing.T, config tfsdk.Config, name string, a schema.Attribute, value attr.Value) (all diag.Diagnostics) {
	t.Helper()
	at, expression := path.Root(name), path.MatchRoot(name)
	switch a := a.(type) {
	case schema.StringAttribute:
		request := validator.StringRequest{Path: at, PathExpression: expression, Config: config}
		request.ConfigValue, _ = value.(types.String)
		for _, v := range a.Validators {
			var response validator.StringResponse
			v.ValidateString(t.Context(), request, &response)
			all.Append(response.Diagnostics...)
		}
	case schema.Int64Attribute:
		request := validator.Int64Request{Path: at, PathExpression: expression, Config: config}
		request.ConfigValue, _ = value.(types.Int64)
		for _, v := range a.Validators {
			var response validator.Int64Response
			v.ValidateInt64(t.Context(), request, &response)
			all.Append(response.Diagnostics...)
		}
	case schema.BoolAttribute:
		var response validator.BoolResponse
		flag, _ := value.(types.Bool)
		a.Validators[0].ValidateBool(t.Context(), validator.BoolRequest{Path: at, ConfigValue: flag}, &response)
		return response.Diagnostics
	case schema.ListAttribute:
		var response validator.ListResponse
		list, _ := value.(types.List)
		a.Validators[0].ValidateList(t.Context(), validator.ListRequest{Path: at, ConfigValue: list}, &response)
		return response.Diagnostics
	case schema.SetAttribute:
		var response validator.SetResponse
		set, _ := value.(types.Set)
		a.Validators[0].ValidateSet(t.Context(), validator.SetRequest{Path: at, ConfigValue: set}, &response)
		return response.Diagnostics
	default:
		t.Fatalf("cannot validate a %T", a)
	}
	return all
}

var (
	bootMode = Enum("", "UEFI", "BIOS")
	network  = URI("", "/rest/ethernet-networks", "/rest/fc-networks")
	mac      = Address("", 6)
	speed    = Digits("", "Auto")
)

func TestSpellings(t *testing.T) {
	for _, c := range []struct {
		attribute              schema.StringAttribute
		typed, sent, same, not string
	}{
		{Name(""), " db 1 ", "db 1", "db 1", "DB 1"},
		{Trimmed(""), "a\r\n", "a", " a", "A"},
		{Caseless(""), " Ab ", "Ab", "aB", "a b"},
		{bootMode, " uefi", "UEFI", "Uefi", "BIOS"},
		{bootMode, "newer ", "newer", "Newer", "UEFI"},
		{Choice("", "never"), "NEVER", "never", "never", "always"},
		{network, " /REST/FC-networks/Ab/", "/rest/fc-networks/Ab", "/rest/fc-networks/Ab", "/rest/fc-networks/ab"},
		{URI(""), "/rest/Scopes/1/", "/rest/scopes/1", "/rest/scopes/1", "/rest/scopes/2"},
		{mac, "aa-bb-cc-00-11-22 ", "aa:bb:cc:00:11:22", "AABBCC001122", "aa:bb:cc:00:11:23"},
		{speed, " 0100", "100", "100", "1000"},
		{speed, "auto", "Auto", "AUTO", "0"},
		{PEM(""), "\ufeffA\r\nB\r\n", "A\nB\n", "A\nB", "A\nC\n"},
		{Spelt("", Capitalised, nil), " MEZZ  3:1-A", "Mezz 3:1-a", "mezz 3:1-a", "Mezz 3:1-b"},
	} {
		meaning, ok := c.attribute.Validators[0].(mapper.Meaning)
		if !ok {
			t.Fatalf("%q: the mapper would find no spelling", c.typed)
		}
		if got := meaning.Spell(c.typed); got != c.sent {
			t.Errorf("%q is sent as %q, want %q", c.typed, got, c.sent)
		}
		if !meaning.Same(c.typed, c.same) || meaning.Same(c.typed, c.not) {
			t.Errorf("%q should be the same as %q, and not as %q", c.typed, c.same, c.not)
		}
	}
}

func TestValidators(t *testing.T) {
	const ignored = "Warning: Deprecated argument with no effect"
	text := types.StringValue
	list := func(elements ...attr.Value) types.List { return types.ListValueMust(types.StringType, elements) }
	for _, c := range []struct {
		attribute schema.Attribute
		value     attr.Value
		want      string
	}{
		{Name(""), text("a"), ""},
		{Name(""), text(""), `Error: Invalid x ""`},
		{Name(""), text(" "), `Error: Invalid x " "`},
		{Name(""), types.StringUnknown(), ""},
		{bootMode, text("bios "), ""},
		{bootMode, text(""), ""},
		{bootMode, text("newer"), `Warning: Unknown x "newer"`},
		{Choice("", "never"), text("newer"), `Error: Invalid x "newer"`},
		{network, text("/rest/fc-networks/1/"), ""},
		{network, text("/rest/scopes/1"), `Error: Invalid x "/rest/scopes/1"`},
		{network, text("/rest/fc-networks/.."), `Error: Invalid x "/rest/fc-networks/.."`},
		{URI(""), text("/rest/scopes"), `Error: Invalid x "/rest/scopes"`},
		{URI(""), text("prod"), `Error: Invalid x "prod"`},
		{mac, text("AA-BB-CC-00-11-22"), ""},
		{Address("", 8), text("AA:BB:CC:00:11:22"), `Error: Invalid x "AA:BB:CC:00:11:22"`},
		{speed, text("0"), ""},
		{speed, text("AUTO"), ""},
		{speed, text("-1"), `Error: Invalid x "-1"`},
		{speed, text("1.5"), `Error: Invalid x "1.5"`},
		{Count(""), types.Int64Value(0), ""},
		{Count(""), types.Int64Value(-1), "Error: Invalid Attribute Value"},

		{ListOf(bootMode), list(text("uefi"), types.StringUnknown()), ""},
		{ListOf(bootMode), list(text("uefi"), text("newer")), `Warning: Unknown x "newer"`},
		{ListOf(String("")), list(types.StringNull()), "Error: Empty element in x"},
		{SetOf(network), mapper.StringSet([]string{""}), "Error: Empty element in x"},
		{SetOf(network), mapper.StringSet([]string{"prod"}), `Error: Invalid x "prod"`},

		{IgnoredString(""), text(""), ignored},
		{IgnoredString(""), types.StringNull(), ""},
		{IgnoredString(""), types.StringUnknown(), ""},
		{IgnoredInt(""), types.Int64Value(0), ignored},
		{UnusedString(""), text("a"), ignored},
		{UnusedBool(""), types.BoolValue(false), ignored},
		{UnusedBool(""), types.BoolNull(), ""},
		{schema.ListAttribute{Validators: []validator.List{Ignored{}}}, list(), ignored},
		{schema.SetAttribute{Validators: []validator.Set{Ignored{}}}, mapper.StringSet(nil), ignored},
	} {
		var got []string
		for _, d := range validate(t, tfsdk.Config{}, "x", c.attribute, c.value) {
			got = append(got, d.Severity().String()+": "+d.Summary())
		}
		if strings.Join(got, "; ") != c.want {
			t.Errorf("%s gives %q, want %q", c.value, got, c.want)
		}
	}
}

func TestIgnoredArgumentsAreNeverSent(t *testing.T) {
	type model struct {
		Name   types.String `tfsdk:"name"   ov:"name"`
		Status types.String `tfsdk:"status" ov:"status"`
		Size   types.Int64  `tfsdk:"size"   ov:"size"`
		Old    types.Bool   `tfsdk:"old"    ov:"old"`
	}
	m, err := mapper.Bind[*model](schema.Schema{Attributes: Map{
		"name": Name(""), "status": IgnoredString(""), "size": IgnoredInt(""), "old": UnusedBool(""),
	}})
	if err != nil {
		t.Fatal(err)
	}
	for key, want := range map[string]bool{"name": true, "status": false, "size": false, "old": false} {
		if m.Sends(key) != want {
			t.Errorf("%s is sent: %t, want %t", key, !want, want)
		}
	}
}

func TestWhichSecretsGetAWriteOnlyForm(t *testing.T) {
	given := Map{"password": Secret(""), "reported": ReadOnlySecret(""), "user": String("")}
	attributes, blocks := WithWriteOnly(given, Blocks{"list": List("", given, nil), "set": Set("", given, nil)})
	list, _ := blocks["list"].(schema.ListNestedBlock)
	set, _ := blocks["set"].(schema.SetNestedBlock)
	const with, without = "password password_wo password_wo_version reported user", "password reported user"
	for _, c := range []struct {
		where      string
		attributes Map
		want       string
	}{
		{"the root", attributes, with},
		{"a list", list.NestedObject.Attributes, with},
		{"a set", set.NestedObject.Attributes, without},
		{"what was given", given, without},
	} {
		if got := strings.Join(slices.Sorted(maps.Keys(c.attributes)), " "); got != c.want {
			t.Errorf("%s has %q, want %q", c.where, got, c.want)
		}
	}
	if a := attributes["password_wo"]; !a.IsWriteOnly() || !a.IsSensitive() {
		t.Errorf("password_wo is %+v", a)
	}
	if !strings.Contains(list.Type().TerraformType(t.Context()).String(), "password_wo_version") {
		t.Error("the list's cached type lacks the new arguments")
	}
}

func TestCombinationsOfASecretAndItsWriteOnlyForm(t *testing.T) {
	for _, c := range []struct {
		set                string
		optional, required bool // whether that is valid for such a secret
	}{
		{"", true, false},
		{"key", true, true},
		{"key_wo key_wo_version", true, true},
		{"key_wo", false, false},
		{"key_wo_version", false, false},
		{"key key_wo_version", false, false},
		{"key key_wo key_wo_version", false, false},
	} {
		if got := isValid(t, Secret(""), c.set); got != c.optional {
			t.Errorf("%q is valid for an optional secret: %t", c.set, got)
		}
		if got := isValid(t, Required(Secret("")), c.set); got != c.required {
			t.Errorf("%q is valid for a required secret: %t", c.set, got)
		}
	}
}

// isValid judges a configuration that sets the named arguments of a secret called key.
func isValid(t *testing.T, secret schema.StringAttribute, set string) bool {
	t.Helper()
	attributes, _ := WithWriteOnly(Map{"key": secret}, nil)
	values := map[string]attr.Value{
		"key": types.StringNull(), "key_wo": types.StringNull(), "key_wo_version": types.Int64Null(),
	}
	for name := range strings.FieldsSeq(set) {
		values[name] = types.StringValue("s")
		if name == "key_wo_version" {
			values[name] = types.Int64Value(1)
		}
	}
	raw := map[string]tftypes.Value{}
	for name, value := range values {
		raw[name], _ = value.ToTerraformValue(t.Context())
	}
	s := schema.Schema{Attributes: attributes}
	config := tfsdk.Config{Schema: s, Raw: tftypes.NewValue(s.Type().TerraformType(t.Context()), raw)}
	for name, a := range attributes {
		lacking := a.IsRequired() && values[name].IsNull()
		if lacking || validate(t, config, name, a, values[name]).HasError() {
			return false
		}
	}
	return true
}
