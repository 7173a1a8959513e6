package localstorage

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/function"

	"terraform-provider-oneview/internal/attrs"
)

// Functions lists the package's functions.
func Functions() []func() function.Function {
	return []func() function.Function{func() function.Function { return raidCapacity{} }}
}

type raidCapacity struct{}

func levelsWithRules() []string { return slices.Sorted(maps.Keys(raidRules)) }

func (raidCapacity) Metadata(_ context.Context, _ function.MetadataRequest, resp *function.MetadataResponse) {
	resp.Name = "raid_capacity"
}

func (raidCapacity) Definition(_ context.Context, _ function.DefinitionRequest, resp *function.DefinitionResponse) {
	resp.Definition = function.Definition{
		Summary: "Gives the usable capacity of a RAID set.",
		MarkdownDescription: "Returns what is left for data after mirrors and parity, in the unit of `drive_size`. " +
			"A number of drives that the level does not allow is an error. RAID 50 and 60 are left out, since the controller chooses their parity groups.",
		Parameters: []function.Parameter{
			function.StringParameter{Name: "raid_level", MarkdownDescription: "One of `" + strings.Join(levelsWithRules(), "`, `") + "`."},
			function.Int64Parameter{Name: "drives", MarkdownDescription: "Number of drives, without spares."},
			function.Float64Parameter{Name: "drive_size", MarkdownDescription: "Size of the smallest drive."},
		},
		Return: function.Float64Return{},
	}
}

func (raidCapacity) Run(ctx context.Context, req function.RunRequest, resp *function.RunResponse) {
	var level string
	var drives int64
	var size float64
	resp.Error = req.Arguments.Get(ctx, &level, &drives, &size)
	rule, known := raidRules[attrs.Canonical(strings.ReplaceAll(level, " ", ""), levelsWithRules()...)]
	switch {
	case resp.Error != nil:
	case !known:
		resp.Error = function.NewArgumentFuncError(0, fmt.Sprintf("%q is not one of %s", level, strings.Join(levelsWithRules(), ", ")))
	case !rule.allows(drives):
		resp.Error = function.NewArgumentFuncError(1, fmt.Sprintf("%s takes %s, not %d", level, rule, drives))
	case size <= 0:
		resp.Error = function.NewArgumentFuncError(2, "a drive's size must be above 0")
	default:
		resp.Error = resp.Result.Set(ctx, float64((drives-rule.parity)/rule.copies)*size)
	}
}
