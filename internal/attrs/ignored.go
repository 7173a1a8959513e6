package attrs

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
)

// IgnoredNote ends the description of an attribute that has [Ignored].
const IgnoredNote = " Read-only: setting it is deprecated, and has no effect."

const unusedNote = " Deprecated: it has no effect."

// IgnoredString is a read-only string that the legacy provider let users set.
func IgnoredString(description string) schema.StringAttribute {
	return String(description+IgnoredNote, Ignored{})
}

// IgnoredInt is a read-only number that the legacy provider let users set.
func IgnoredInt(description string) schema.Int64Attribute {
	return Int(description+IgnoredNote, Ignored{})
}

// UnusedString is a legacy argument that this kind of object does not have.
func UnusedString(description string) schema.StringAttribute {
	return Uncomputed(String(description+unusedNote, Ignored{}))
}

// UnusedBool is like [UnusedString].
func UnusedBool(description string) schema.BoolAttribute {
	a := Switch(description + unusedNote)
	a.Validators = []validator.Bool{Ignored{}}
	return a
}

// Ignored warns that setting an attribute has no effect. A deprecation message
// would not do: Terraform also shows that to those who only read the value.
type Ignored struct{}

// NeverSent implements [mapper.Inert].
func (Ignored) NeverSent() {}

func (Ignored) Description(context.Context) string { return "has no effect" }

func (i Ignored) MarkdownDescription(ctx context.Context) string { return i.Description(ctx) }

func (Ignored) ValidateString(_ context.Context, req validator.StringRequest, resp *validator.StringResponse) {
	warnIgnored(req.Path, req.ConfigValue, &resp.Diagnostics)
}

func (Ignored) ValidateInt64(_ context.Context, req validator.Int64Request, resp *validator.Int64Response) {
	warnIgnored(req.Path, req.ConfigValue, &resp.Diagnostics)
}

func (Ignored) ValidateBool(_ context.Context, req validator.BoolRequest, resp *validator.BoolResponse) {
	warnIgnored(req.Path, req.ConfigValue, &resp.Diagnostics)
}

func (Ignored) ValidateSet(_ context.Context, req validator.SetRequest, resp *validator.SetResponse) {
	warnIgnored(req.Path, req.ConfigValue, &resp.Diagnostics)
}

func (Ignored) ValidateList(_ context.Context, req validator.ListRequest, resp *validator.ListResponse) {
	warnIgnored(req.Path, req.ConfigValue, &resp.Diagnostics)
}

func warnIgnored(where path.Path, value attr.Value, diags *diag.Diagnostics) {
	if !value.IsNull() && !value.IsUnknown() {
		detail := "Setting " + lastName(where) + " here has no effect. Remove it from the configuration."
		diags.AddAttributeWarning(where, "Deprecated argument with no effect", detail)
	}
}
