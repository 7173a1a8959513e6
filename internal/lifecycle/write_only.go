package lifecycle

import (
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-oneview/internal/client"
)

// startChange makes the change of an apply, in which write-only secrets look
// like any other. It returns nil after an error.
func (r *managed[M]) startChange(ctx context.Context, rawConfig tftypes.Value, plan, prior *M, m *memory, diags *diag.Diagnostics) *Change[M] {
	config := r.load(ctx, rawConfig, diags)
	if diags.HasError() {
		return nil
	}
	change := r.newChange(r.reporter(diags, prior, plan), prior, m)
	change.config = config
	change.secrets, _ = r.mapper.WriteOnly(ctx, rawConfig, plan, prior) // The configuration has just been read.
	if r.client != nil {
		r.client.KeepSecret(change.secrets.Values()...)
	}
	change.Plan, change.Prior = change.secrets.Reveal(false)
	change.Declared = r.mapper.Declared(change.Plan, config)
	change.Consent = consentIn(baseOf(plan))
	return change
}

// withSecretsIfNeeded repeats a write that was refused for want of a secret
// whose version has not changed. Some releases want each one with every update.
func (r *managed[M]) withSecretsIfNeeded(ctx context.Context, change *Change[M], write func(context.Context, *Change[M]) error) error {
	err := write(ctx, change)
	if err == nil || change.secrets == nil || !change.secrets.Withheld() || !wantsSecret(err) {
		return err
	}
	change.RevealSecrets()
	if err = write(ctx, change); err == nil {
		change.Warn("its write-only secrets were sent again", "OneView refused the update without them, so it got the values that the configuration has now.")
	}
	return err
}

// WithSecrets returns the plan with the real value of every write-only secret,
// for a request that needs one although its version is unchanged.
func (c *Change[M]) WithSecrets() *M {
	if c.secrets == nil {
		return c.Plan
	}
	plan, _ := c.secrets.Reveal(true)
	return plan
}

// RevealSecrets lets every later write of the change carry those values.
func (c *Change[M]) RevealSecrets() {
	if c.secrets == nil || c.Prior == nil {
		return
	}
	plan, prior := c.secrets.Reveal(true)
	c.mapper.CopySecrets(c.Plan, plan)
	c.mapper.CopySecrets(c.Prior, prior)
	c.Declared = c.mapper.Declared(c.Plan, c.config)
}

// wantsSecret is false of a write that may have happened, which is never repeated blindly.
func wantsSecret(err error) bool {
	return errors.Is(err, client.ErrNeedsSecret) && !errors.Is(err, client.ErrUncertain)
}
