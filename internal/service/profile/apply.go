package profile

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/impact"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/oneview"
	"terraform-provider-oneview/internal/power"
	"terraform-provider-oneview/internal/service/hardware"
)

// applyProfile does all that may need the server off within one stop.
func applyProfile(ctx context.Context, c *change, write lifecycle.Step) error {
	var turn *power.Turn
	if c.Prior == nil {
		turn = resumeReplacement(ctx, c)
	}
	operations, write := newOperationRun(c), pickingAgain(c, write)
	c.Plan.turn = &turn
	err := following(ctx, c, func(ctx context.Context) error {
		return hardware.WithPower(ctx, c, permissionOf(c), func() *power.Turn { return turn }, func(ctx context.Context) error {
			if err := write(ctx); err != nil {
				return err
			}
			if err := rollOut(ctx, c, write); err != nil {
				return err
			}
			return operations.carryOut(ctx, write)
		})
	})
	if err == nil {
		err = setPowerState(ctx, c)
		if lifecycle.InDoubt(err) {
			return c.NotRepeated("power_state", err)
		}
	}
	if err != nil && c.Prior != nil {
		// Orders that were not carried out stay out of state, to be planned again.
		c.Plan.PowerState, c.Plan.Operations.Items = c.Prior.PowerState, operations.done()
	}
	return err
}

// resumeReplacement returns the turn in which the old profile was deleted, or nil.
func resumeReplacement(ctx context.Context, c *change) *power.Turn {
	var server jsondoc.Object
	if name := c.Plan.HardwareName.ValueString(); name != "" {
		server, _ = c.Client.FindShared(ctx, hardware.Servers, name) // The write reports a name that is wrong.
	}
	turn := c.Power().Resume(strings.TrimSpace(c.Plan.Name.ValueString()), server.String("uri"))
	if turn != nil {
		// The delete passed the gate with this stop, and the turn must be able to end.
		client.OpenGate(ctx)
	}
	return turn
}

// takeTurnToActivate waits for a turn if the change has the server restart by
// itself. The eTag shows whether the profile has changed meanwhile.
func takeTurnToActivate(ctx context.Context, c *change) error {
	if c.Planning() || *c.Plan.turn != nil || c.Consent.Power() == impact.Never {
		return nil
	}
	a, err := assess(ctx, c)
	if err != nil || !a.restartsByItself() {
		return err
	}
	if *c.Plan.turn, err = c.Power().Take(ctx, 1); err != nil {
		return err
	}
	(*c.Plan.turn).Interrupt(ctx, a.target.URI)
	return nil
}

func rollOut(ctx context.Context, c *change, write lifecycle.Step) error {
	if c.Plan.rollout == nil {
		return nil
	}
	if err := c.PatchAfresh(ctx, patches[updateFromTemplate].operation()); err != nil {
		return err
	}
	c.Plan.rollout = nil
	return declareAgain(ctx, c, write)
}

// declareAgain follows an update from the template, over which the profile's
// own values win. The update may have removed an account, and its password with it.
func declareAgain(ctx context.Context, c *change, write lifecycle.Step) error {
	c.RevealSecrets()
	return write(ctx)
}

// destroyProfile forces a delete only after the ordinary one has failed, and not
// past a refusal to stop the server.
func destroyProfile(ctx context.Context, c *change, remove lifecycle.Step) (err error) {
	stop := &destroyStop{change: c}
	defer func() { err = stop.end(ctx, err) }()
	err = stop.around(ctx, remove)
	if refusal, ok := errors.AsType[*client.APIError](err); !ok || refusal.TaskURI == "" || client.IsPoweredOn(err) || errors.Is(err, power.ErrShutdownIgnored) {
		return err
	}
	if !c.Prior.ForceDelete.ValueBool() {
		return errors.Join(err, errors.New("\nif its server is unreachable, apply force_delete = true and destroy again"))
	}
	c.Warn("its removal is forced", "The ordinary one failed:\n\n"+err.Error()+"\n\nThe server may keep the profile's addresses. Do not start it beside another that has them.")
	c.Query.Set("force", "true")
	return remove(ctx)
}

// destroyStop is the shutdown that a destroy or a replacement needs.
type destroyStop struct {
	*change
	turn *power.Turn
}

func (s *destroyStop) around(ctx context.Context, remove lifecycle.Step) error {
	profile, err := jsondoc.View[oneview.Profile](s.Before)
	if err != nil {
		return err
	}
	server, err := serverOf(ctx, s.change)
	if err != nil {
		return err
	}
	_, replaces := s.Successor()
	if !replaces || !server.Running() || !stopsForDestroy(s.change, profile, server) {
		if err = remove(ctx); !client.IsPoweredOn(err) {
			return err
		}
	}
	if s.Consent.Power() == impact.Never {
		return hardware.RefusedWhileOn(s.Before, nil, cmp.Or(err, errors.New("it was started after the plan")))
	}
	// A server whose profile goes for good does not come back, so it takes no place.
	places := 0
	if replaces {
		places = 1
	}
	if s.turn, err = s.Power().Take(ctx, places); err != nil {
		return err
	}
	if err := s.turn.Stop(ctx, server.URI, s.Consent.Power() == impact.Force, true); err != nil {
		return hardware.AdviseForce(err)
	}
	return remove(ctx)
}

func (s *destroyStop) end(ctx context.Context, err error) error {
	successor, replaces := s.Successor()
	switch {
	case s.turn == nil:
		return err
	case replaces && err == nil:
		s.turn.HandOver(successor)
		return nil
	}
	return s.turn.End(ctx, err)
}
