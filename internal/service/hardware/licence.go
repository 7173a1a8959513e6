package hardware

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
)

const withILO, withoutILO = "OneView", "OneViewNoiLO"

var licences = []string{withILO, withoutILO, "OneViewStandard", "NotApplicable"}

func licenceAttribute(changes string) schema.StringAttribute {
	return attrs.Enum("Licence that the hardware takes. Default: `OneView` if it is managed, and `OneViewStandard` if it is monitored. "+
		changes, licences...)
}

func licenceFor(declared types.String, isMonitored bool) string {
	switch {
	case declared.ValueString() != "":
		return attrs.Canonical(declared.ValueString(), licences...)
	case isMonitored:
		return "OneViewStandard"
	}
	return withILO
}

// newLicence returns the licence that a change asks for, or "". OneView may add a server with
// another than it was asked for, and that is no reason to ask again.
func newLicence(in serverInput) string {
	licence := attrs.Canonical(in.Declared.Licence.ValueString(), licences...)
	justAdded := in.Prior == nil && len(in.Plan.access().hosts) > 0
	unchanged := in.Prior != nil && licence == attrs.Canonical(in.Prior.Licence.ValueString(), licences...)
	if justAdded || unchanged {
		return ""
	}
	return licence
}

// checkLicence allows the one change that a licensed server takes.
func checkLicence(in serverInput) error {
	was, wanted := in.Before.String("licensingIntent"), newLicence(in)
	isUpgrade := was == withoutILO && wanted == withILO
	if was == "" || wanted == "" || wanted == was || isUpgrade {
		return nil
	}
	return serverDevice.errFixed("licensing_intent", was)
}

func upgradeLicence(ctx context.Context, in serverInput, uri string, server jsondoc.Object) error {
	if newLicence(in) != withILO || server.String("licensingIntent") != withoutILO {
		return nil
	}
	return patch(ctx, in.Call, uri, client.Replace("/licensingIntent", withILO))
}
