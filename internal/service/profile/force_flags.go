package profile

import (
	"net/url"
	"slices"
	"strings"

	"github.com/HewlettPackard/oneview-golang/ov"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/mapper"
)

var forceFlags = []string{
	ov.ForceIgnoreServerHealth.String(), ov.ForceIgnoreSANWarnings.String(), ov.ForceIgnoreLSWarnings.String(),
	ov.ForceIgnoreAll.String(), ov.ForceIgnoreNone.String(),
}

// forceFlagsAttribute is the force_flags argument.
func forceFlagsAttribute() schema.ListAttribute {
	return attrs.ListOf(attrs.Choice("Warnings that the appliance overrides in a create or update. "+
		"Without `ignoreServerHealth`, it refuses a server whose health is not OK.", forceFlags...))
}

// setForceFlags puts force_flags in the query of a write.
func setForceFlags(query url.Values, flags types.List) {
	var force []string
	for _, flag := range mapper.Strings(flags) {
		if flag = attrs.Canonical(flag, forceFlags...); flag != ov.ForceIgnoreNone.String() && !slices.Contains(force, flag) {
			force = append(force, flag)
		}
	}
	if all := ov.ForceIgnoreAll.String(); slices.Contains(force, all) {
		force = []string{all}
	}
	if len(force) > 0 {
		query.Set("force", strings.Join(force, ","))
	}
}
