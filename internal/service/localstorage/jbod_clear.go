package localstorage

import (
	"context"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/action"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/impact"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/oneview"
)

type clearMetadataModel struct {
	lifecycle.Base
	JBOD types.String `tfsdk:"sas_logical_jbod" ov:"-"`
}

func clearMetadataAction() func() action.Action {
	return lifecycle.NewAction(lifecycle.Action[*clearMetadataModel]{
		Name: "sas_logical_jbod_clear_metadata", Verb: "clear", Noun: oneview.JBODs.Noun, Timeout: time.Hour,
		Description: "Clears the metadata on the drives of a SAS logical JBOD, so that another server can use them afresh. " +
			"That destroys their data, but is no secure erase. No server profile may be using the JBOD.",
		Arguments: attrs.Map{
			"sas_logical_jbod": attrs.Name("Name or URI of the JBOD."),
			"allow_data_loss":  attrs.Switch("Consents to destroying the data on the JBOD. Without it, the action fails."),
		},
		Subject: func(config *clearMetadataModel) string { return config.JBOD.ValueString() },
		Impact:  clearingImpact,
		Invoke:  clearMetadata,
	})
}

func clearingImpact(ctx context.Context, call lifecycle.Call, config *clearMetadataModel) (impact.Impact, error) {
	jbod, err := call.Find(ctx, "sas_logical_jbod", oneview.JBODs, config.JBOD.ValueString())
	if err != nil {
		return nil, err
	}
	harm, err := lossOfJBOD(jbod)
	return harm.With(func(item *impact.Item) { item.Why = "its metadata is cleared" }), err
}

// clearMetadata looks for a profile only now, because the same apply may detach the JBOD first.
func clearMetadata(ctx context.Context, call lifecycle.Call, config *clearMetadataModel) error {
	jbod, err := call.Find(ctx, "sas_logical_jbod", oneview.JBODs, config.JBOD.ValueString())
	if err != nil {
		return err
	}
	if err := checkDetached(ctx, call.Client, jbod.String("uri"), "cleared"); err != nil {
		return err
	}
	return call.PatchAfresh(ctx, jbod.String("uri"), client.Replace("/clearMetadata", true))
}
