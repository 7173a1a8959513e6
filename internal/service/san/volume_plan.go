package san

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
)

const (
	mebibyte = 1 << 20
	gibibyte = 1 << 30
	// largestChunk is the most by which an array is taken to round a size up.
	largestChunk = 256 * mebibyte
)

var wholeBytes = regexp.MustCompile(`^\s*([1-9][0-9]{0,17})?\s*$`)

// capacity is a size that is met by the whole number of chunks which an array gives for it.
func capacity(description string) schema.StringAttribute {
	a := attrs.Spelt(description, strings.TrimSpace, func(typed, reply string) bool {
		wanted, got := bytesIn(typed), bytesIn(reply)
		return wanted > 0 && (got == roundUp(wanted, mebibyte) || got == roundUp(wanted, largestChunk))
	})
	a.Validators = append(a.Validators, stringvalidator.RegexMatches(wholeBytes, "must be a whole number of bytes, such as 10 * pow(2, 30)"))
	return a
}

func roundUp(n, unit int64) int64 { return (n + unit - 1) / unit * unit }

func bytesIn(text string) int64 {
	n, _ := strconv.ParseInt(text, 10, 64)
	return n
}

func describeBytes(n int64) string { return fmt.Sprintf("%d bytes, %.6g GiB", n, float64(n)/gibibyte) }

func volumeName(v *volumeModel) types.String {
	if v == nil {
		return types.StringNull()
	}
	if inner := v.Properties.Get().Name; !given(v.Name) && given(inner) {
		return inner
	}
	return v.Name
}

// asArguments returns the top-level arguments that the properties stand for.
// The legacy provider took "" and 0 for none.
func (p volumeProperties) asArguments() *volumeModel {
	unlessEmpty := func(value types.String) types.String {
		if value.IsUnknown() || given(value) {
			return value
		}
		return types.StringNull()
	}
	v := &volumeModel{Description: p.Description, Shareable: p.Shared, PoolURI: unlessEmpty(p.Pool), ProvisioningType: unlessEmpty(p.ProvisioningType)}
	if v.Name = unlessEmpty(p.Name); p.Size.IsUnknown() {
		v.Capacity = types.StringUnknown()
	} else if p.Size.ValueInt64() > 0 {
		v.Capacity = types.StringValue(p.Size.String())
	}
	return v
}

// fill gives each open argument that its properties stand for the value that it has in source.
func (v *volumeModel) fill(implied, source *volumeModel) {
	fillOpen(&v.Name, implied.Name, source.Name)
	fillOpen(&v.Description, implied.Description, source.Description)
	fillOpen(&v.Capacity, implied.Capacity, source.Capacity)
	fillOpen(&v.PoolURI, implied.PoolURI, source.PoolURI)
	fillOpen(&v.ProvisioningType, implied.ProvisioningType, source.ProvisioningType)
	fillOpen(&v.Shareable, implied.Shareable, source.Shareable)
}

func fillOpen[V attr.Value](argument *V, implied, value V) {
	if (*argument).IsNull() && !implied.IsNull() {
		*argument = value
	}
}

func validateVolume(config *volumeModel, diags *diag.Diagnostics) {
	implied := config.Properties.Get().asArguments()
	if config.Name.IsNull() && implied.Name.IsNull() && !config.Properties.Unknown {
		diags.AddAttributeError(path.Root("name"), "Volume without a name", "Set name, at the top level or in properties.")
	}
	warnIfOverruled(diags, "properties.name", implied.Name, "name", config.Name)
	warnIfOverruled(diags, "properties.description", implied.Description, "description", config.Description)
	warnIfOverruled(diags, "properties.size", implied.Capacity, "provisioned_capacity", config.Capacity)
	warnIfOverruled(diags, "properties.storage_pool", implied.PoolURI, "storage_pool_uri", config.PoolURI)
	warnIfOverruled(diags, "properties.provisioning_type", implied.ProvisioningType, "provisioning_type", config.ProvisioningType)
	warnIfOverruled(diags, "template_uri", config.TemplateURI, "volume_template_uri", config.VolumeTemplateURI)
}

// compareVolume plans what the properties say, and replaces a volume only for a
// value that is known. A pool is often unknown in a plan and then the same;
// Terraform plans again once it is known, and the guard stops a replacement.
func compareVolume(config, prior *volumeModel) (replace []string) {
	implied, was := config.Properties.Get().asArguments(), prior.Properties.Get().asArguments()
	// The legacy provider put a volume in its template's pool, whatever the
	// properties said, and an array can move one. Only an edit asks for another.
	if implied.PoolURI.IsUnknown() || uriIn(pools, implied.PoolURI) == uriIn(pools, was.PoolURI) {
		implied.PoolURI = types.StringNull()
	}
	if implied.ProvisioningType.IsUnknown() || !differ(implied.ProvisioningType, was.ProvisioningType) && given(was.ProvisioningType) {
		implied.ProvisioningType = types.StringNull()
	}
	config.fill(implied, implied)

	if uri := uriIn(pools, config.PoolURI); uri != "" && given(prior.PoolURI) && uri != uriIn(pools, prior.PoolURI) {
		replace = append(replace, "storage_pool_uri")
	}
	if differ(config.ProvisioningType, prior.ProvisioningType) {
		replace = append(replace, "provisioning_type")
	}
	return replace
}

// differ is false while either is missing: a gap in a reply must never replace a volume.
func differ(a, b types.String) bool {
	return given(a) && given(b) && !strings.EqualFold(strings.TrimSpace(a.ValueString()), strings.TrimSpace(b.ValueString()))
}
