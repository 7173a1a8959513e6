package hardware

import (
	"context"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/function"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

// Functions lists the package's functions.
func Functions() []func() function.Function {
	return []func() function.Function{
		func() function.Function { return bayNameFunction{} },
		func() function.Function { return parseBayNameFunction{} },
	}
}

type bayNameFunction struct{}

func (bayNameFunction) Metadata(_ context.Context, _ function.MetadataRequest, resp *function.MetadataResponse) {
	resp.Name = "bay_name"
}

func (bayNameFunction) Definition(_ context.Context, _ function.DefinitionRequest, resp *function.DefinitionResponse) {
	resp.Definition = function.Definition{
		Summary:             "Builds the name of a blade.",
		MarkdownDescription: "Returns the name that OneView gives the server in a bay, such as `Frame1, bay 3`.",
		Parameters: []function.Parameter{
			function.StringParameter{Name: "enclosure", MarkdownDescription: "Name of the enclosure."},
			function.Int64Parameter{Name: "bay", MarkdownDescription: "Number of the bay, from 1."},
		},
		Return: function.StringReturn{},
	}
}

func (bayNameFunction) Run(ctx context.Context, req function.RunRequest, resp *function.RunResponse) {
	var enclosure string
	var bay int64
	resp.Error = req.Arguments.Get(ctx, &enclosure, &bay)
	switch {
	case resp.Error != nil:
	case strings.TrimSpace(enclosure) == "":
		resp.Error = function.NewArgumentFuncError(0, "the enclosure's name is empty")
	case bay < 1:
		resp.Error = function.NewArgumentFuncError(1, fmt.Sprintf("there is no bay %d: bays count from 1", bay))
	default:
		resp.Error = resp.Result.Set(ctx, fmt.Sprintf("%s, bay %d", strings.TrimSpace(enclosure), bay))
	}
}

type parseBayNameFunction struct{}

type parsedBayName struct {
	Enclosure string `tfsdk:"enclosure"`
	Bay       int64  `tfsdk:"bay"`
}

var bayNamePattern = regexp.MustCompile(`(?i)^\s*(\S.*?)\s*,\s*bay\s*0*([1-9]\d{0,8})\s*$`)

func (parseBayNameFunction) Metadata(_ context.Context, _ function.MetadataRequest, resp *function.MetadataResponse) {
	resp.Name = "parse_bay_name"
}

func (parseBayNameFunction) Definition(
	_ context.Context, _ function.DefinitionRequest, resp *function.DefinitionResponse,
) {
	resp.Definition = function.Definition{
		Summary: "Splits the name of a blade.",
		MarkdownDescription: "Returns the `enclosure` and the `bay` of a name such as `Frame1, bay 3`. " +
			"Any other name, such as a rack server's, is an error, which `can` and `try` catch.",
		Parameters: []function.Parameter{function.StringParameter{Name: "name", MarkdownDescription: "Name of the server."}},
		Return: function.ObjectReturn{
			AttributeTypes: map[string]attr.Type{"enclosure": types.StringType, "bay": types.Int64Type},
		},
	}
}

func (parseBayNameFunction) Run(ctx context.Context, req function.RunRequest, resp *function.RunResponse) {
	var name string
	resp.Error = req.Arguments.Get(ctx, &name)
	if resp.Error != nil {
		return
	}
	parts := bayNamePattern.FindStringSubmatch(name)
	if parts == nil {
		text := fmt.Sprintf(`%q is not the name of a blade, which has the form "Frame1, bay 3"`, name)
		resp.Error = function.NewArgumentFuncError(0, text)
		return
	}
	bay, _ := strconv.ParseInt(parts[2], 10, 64) // The pattern allows only what fits.
	resp.Error = resp.Result.Set(ctx, parsedBayName{parts[1], bay})
}
