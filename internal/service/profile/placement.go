package profile

import (
	"context"
	"errors"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/mapper"
	"terraform-provider-oneview/internal/oneview"
	"terraform-provider-oneview/internal/service/hardware"
	"terraform-provider-oneview/internal/service/localstorage"
)

func validatePlacement(config *profileModel, diags *diag.Diagnostics) {
	switch auto := config.AutoAssign; {
	case auto.ValueBool() && mapper.Known(config.HardwareName):
		diags.AddAttributeError(path.Root("auto_assign"), "auto_assign conflicts with hardware_name", "Either name a server, or have one picked.")
	case auto.ValueBool() && config.Template.IsNull() && config.HardwareType.IsNull() && config.HardwareTypeURI.IsNull():
		diags.AddAttributeError(path.Root("auto_assign"), "auto_assign needs a kind of server", "Set template or server_hardware_type.")
	case !auto.ValueBool() && !auto.IsUnknown() && len(config.HardwareFilter.Elements()) > 0:
		diags.AddAttributeWarning(path.Root("hw_filter"), "hw_filter has no effect", "It only narrows the choice that auto_assign = true makes.")
	}
}

// planPlacement plans a server for a profile that should have one and has none.
func planPlacement(config, prior *profileModel) {
	wanted := config.AutoAssign.ValueBool() || config.AutoAssign.IsUnknown()
	if wanted && config.HardwareName.IsNull() && prior.HardwareURI.IsNull() && prior.EnclosureURI.IsNull() {
		config.HardwareName = types.StringUnknown()
	}
}

// placeProfile fits the document to the server that the change gives it.
func placeProfile(ctx context.Context, c *change, named jsondoc.Object) error {
	moves := c.Doc.String("serverHardwareUri") != c.Before.String("serverHardwareUri")
	for key, own := range map[string]string{"serverHardwareTypeUri": "serverHardwareTypeUri", "enclosureGroupUri": "serverGroupUri"} {
		// What a template or the configuration says stands, for the appliance to judge.
		if c.Doc.String(key) == c.Before.String(key) && (moves || c.Creating()) && named.String(own) != "" {
			c.Doc[key] = named.String(own)
		}
	}
	if err := transform(ctx, c, &c.Declared.settings); err != nil {
		return err
	}
	if moves && !c.Creating() {
		// With these, the appliance would leave the profile in its old bay.
		c.Doc["enclosureUri"], c.Doc["enclosureBay"] = nil, nil
	}
	if named != nil {
		lifecycle.Shared[hardware.Pool](c.Run).Reserve(named.String("uri"))
	}
	return nil
}

// autoAssign picks a server, once the document says what kind it needs.
func autoAssign(ctx context.Context, c *change) error {
	placed := c.Doc.String("serverHardwareUri") != "" || c.Doc.String("enclosureUri") != ""
	if c.Planning() || !c.Declared.AutoAssign.ValueBool() || !c.Plan.HardwareName.IsUnknown() || placed {
		return nil
	}
	if c.Plan.picked == nil {
		server, err := pick(ctx, c)
		if err != nil {
			return &lifecycle.ArgumentError{Argument: "auto_assign", Err: err}
		}
		c.Plan.picked = server
	}
	c.Doc["serverHardwareUri"] = c.Plan.picked["uri"]
	if group := c.Plan.picked.String("serverGroupUri"); group != "" {
		c.Doc["enclosureGroupUri"] = group
	}
	return nil
}

// pickingAgain repeats a write with another server if another process took the
// one that was picked. The pool offers each server once, so this ends.
func pickingAgain(c *change, write lifecycle.Step) lifecycle.Step {
	return func(ctx context.Context) error {
		for {
			err := write(ctx)
			uri := c.Plan.picked.String("uri")
			if err == nil || uri == "" || c.Creating() && c.URI != "" {
				return err
			}
			server, readErr := c.Client.Get(ctx, uri)
			switch {
			case readErr != nil, c.URI != "" && server.String("serverProfileUri") == c.URI:
				return err
			case !hardware.LostRace(ctx, c.Client, uri, err):
				if hardware.IsFree(server) && !errors.Is(err, context.DeadlineExceeded) {
					lifecycle.Shared[hardware.Pool](c.Run).Release(uri)
					c.Plan.picked = nil
				}
				return err
			}
			c.Plan.picked = nil
		}
	}
}

// checkAssignment keeps a gap in a reply from unassigning the profile.
func checkAssignment(ctx context.Context, c *change) error {
	if c.Prior == nil || c.Before.String("serverHardwareUri") != "" {
		return nil
	}
	uri, ok := hardware.Servers.URI(c.Prior.HardwareURI.ValueString())
	if !ok {
		return nil
	}
	server, err := oneview.Read[oneview.Server](ctx, c.Client.Get, uri)
	if server.ProfileURI == c.URI {
		return fmt.Errorf("the appliance's reply lacks serverHardwareUri, although %q still has this profile. Sending it back would unassign the profile. "+
			"Nothing was changed. Refresh the profile in OneView, and apply again", server.Label())
	}
	return err
}

func wantedServer(c *change) hardware.Wanted {
	return hardware.Wanted{
		TypeURI: c.Doc.String("serverHardwareTypeUri"), GroupURI: c.Doc.String("enclosureGroupUri"),
		Filters: mapper.Strings(c.Declared.HardwareFilter),
	}
}

// pick takes a server with drives that the profile would wipe only with consent,
// and only if there is no other.
func pick(ctx context.Context, c *change) (jsondoc.Object, error) {
	disks, err := localstorage.ChangeOf(c)
	if err != nil {
		return nil, err
	}
	pool, wanted := lifecycle.Shared[hardware.Pool](c.Run), wantedServer(c)
	wanted.Flaw = func(ctx context.Context, uri string) (string, error) {
		harm, _, err := localstorage.OldDrives(ctx, c.Read, uri, disks.FirstInitialized())
		if len(harm) > 0 {
			return "has logical drives, which initialize wipes only with allow_data_loss", err
		}
		return "", err
	}
	server, err := pool.Take(ctx, c.Client, wanted)
	if errors.Is(err, hardware.ErrNoneFree) && c.Consent.DataLoss {
		return pool.Take(ctx, c.Client, wantedServer(c))
	}
	return server, err
}

// mayPickOldDrives reports whether any server that fits has logical drives in the slots.
func mayPickOldDrives(ctx context.Context, c *change, slots []string) (bool, error) {
	wanted := wantedServer(c)
	if _, known := hardware.Types.URI(wanted.TypeURI); !known {
		return true, nil
	}
	servers, err := wanted.List(ctx, c.Client)
	for _, server := range servers {
		if harm, _, err := localstorage.OldDrives(ctx, c.Read, server.String("uri"), slots); err != nil || len(harm) > 0 {
			return true, err
		}
	}
	return false, err
}
