package lifecycle

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/impact"
	"terraform-provider-oneview/internal/jsondoc"
)

// Harm says what a resource's writes would harm. Its functions run in the plan,
// and again just before the write. They may read, and an error refuses the write.
type Harm[M Model] struct {
	// OfWrite is the impact of a create or update: of sending change.Doc, and of the orders that follow.
	OfWrite func(context.Context, *Change[M]) (impact.Impact, error)
	// OfDestroy is the impact of deleting change.Before. In the plan of a -replace,
	// or of a tainted object, change.Prior is only the configuration.
	OfDestroy func(context.Context, *Change[M]) (impact.Impact, error)

	// InService reports whether an object may have been used although its create failed.
	InService func(context.Context, *Change[M]) (bool, error)

	// HoldsData gives the resource allow_data_loss and deletion_protection.
	HoldsData bool
	// Data identifies what a document holds, to tell later what others have added.
	Data func(jsondoc.Object) ([]impact.Datum, error)
	// Inputs are the top-level arguments and blocks on which a loss of data depends.
	Inputs []string
}

var errProtected = errors.New("deletion_protection is true in its state. Set it to false and apply that first")

func (d *Definition[M]) consentSwitches() attrs.Map {
	return attrs.If(d.Harm.HoldsData, attrs.Map{
		"allow_data_loss": attrs.Switch("Consents to a change, replacement or destroy that loses data. Without it, such a plan fails and lists what would be lost. " +
			"A destroy reads it from state, or takes the provider's `ov_allow_destroy`. Set it for one apply, then remove it."),
		"deletion_protection": attrs.Switch("Refuses, in the plan, to destroy or replace this resource, whatever the consent. " +
			"It is read from state, so it also holds once the resource has left the configuration. To lift it, apply `false` first."),
	})
}

// PowerOffIn reads a power_off argument.
func PowerOffIn(argument types.String) impact.PowerOff {
	return impact.PowerOff(attrs.Canonical(argument.ValueString(), PowerOffValues...))
}

// PowerOffValues are the choices of a power_off argument.
var PowerOffValues = []string{string(impact.Never), string(impact.Graceful), string(impact.Force)}

// consentIn takes an unknown switch for unset.
func consentIn(base *Base) impact.Consent {
	return impact.Consent{DataLoss: base.AllowDataLoss.ValueBool(), PowerOff: PowerOffIn(base.PowerOff)}
}

// writeConsent takes an unknown switch for consent, since Terraform plans again once it is known.
func writeConsent(base *Base) impact.Consent {
	consent := consentIn(base)
	consent.DataLoss = consent.DataLoss || base.AllowDataLoss.IsUnknown()
	if base.PowerOff.IsUnknown() {
		consent.PowerOff = impact.Force
	}
	return consent
}

// gateWrite lets a create or update pass, or refuses it. It is also the gate of
// the last update of an adopted object, which is a destroy.
func (r *managed[M]) gateWrite(ctx context.Context, change *Change[M]) error {
	harm, err := r.writeImpact(ctx, change)
	if err != nil {
		return err
	}
	if change.leaving {
		return r.passDestroy(ctx, change, harm)
	}
	verdict := impact.JudgeWrite(harm, change.Consent)
	if change.planning && len(verdict.Refused) == 0 {
		change.showImpact(verdict, change.memory.Data)
	}
	return pass(ctx, refuseWrite(verdict.Refused, change.memory.Data))
}

func pass(ctx context.Context, refusal error) error {
	if refusal == nil {
		client.OpenGate(ctx)
	}
	return refusal
}

func (r *managed[M]) writeImpact(ctx context.Context, change *Change[M]) (impact.Impact, error) {
	if r.Harm.OfWrite == nil {
		return nil, nil
	}
	harm, err := r.Harm.OfWrite(ctx, change)
	unknown := r.mapper.Unknowns(change.Declared, r.Harm.Inputs...)
	if err != nil || change.Creating() || len(unknown) == 0 || len(harm.Of(impact.DataLoss)) > 0 {
		return harm, err
	}
	if r.Harm.Data != nil {
		if data, err := r.Harm.Data(change.Before); err != nil || len(data) == 0 {
			return harm, err
		}
	}
	why := "part of " + strings.Join(unknown, " and ") + " is not known until the apply, and may destroy some"
	return append(harm, impact.Item{Kind: impact.DataLoss, What: "the data that it holds", Why: why, Unsure: true}), nil
}

// recordData notes what Terraform left on the object.
func (r *managed[M]) recordData(doc jsondoc.Object, m *memory) {
	m.Data, m.DataIsPartial = nil, false
	if r.Harm.Data == nil {
		return
	}
	if data, err := r.Harm.Data(doc); err == nil {
		m.Data = data
	}
}

// IsForeign reports whether the object is known to have got something since the last apply or import.
func (c *Change[M]) IsForeign(datum impact.Datum) bool {
	return c.memory.Data != nil && !c.memory.DataIsPartial && !slices.Contains(c.memory.Data, datum)
}
