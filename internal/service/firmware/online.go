package firmware

import (
	"context"
	"fmt"
	"strings"

	"terraform-provider-oneview/internal/impact"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/oneview"
	"terraform-provider-oneview/internal/power"
)

const pendingReboot = "InstalledPendingReboot"

// OnlineInstall is firmware that the agent on a running host installs, after OneView's task has ended.
type OnlineInstall struct {
	// Server is as it was before the order.
	Server      oneview.Server
	BaselineURI string
	// Activates is true if the firmware is to become active now.
	Activates bool
	Consent   impact.Consent
}

// Await returns when the firmware is active, or has come as far as it will by itself.
// A server that is out of service for it, and needs a restart, gets that within its turn.
func (o OnlineInstall) Await(ctx context.Context, call lifecycle.Call, turn *power.Turn) error {
	if o.Server.AgentMode == "" {
		const text = "OneView knows of no Smart Update Tools on %q. Nothing is installed until they run there."
		call.Warn("its firmware is not active yet", fmt.Sprintf(text, o.Server.Label()))
		return nil
	}
	server, err := o.settled(ctx, call)
	if err == nil && server.FirmwareState == pendingReboot && o.Activates && turn.HasStopped() {
		if err = turn.Stop(ctx, server.URI, o.Consent.Power() == impact.Force, false); err == nil {
			err = turn.Start(ctx, server.URI)
		}
		if err == nil {
			o.Server = server
			server, err = o.settled(ctx, call)
		}
	}
	if err == nil && strings.HasSuffix(server.FirmwareState, "Failed") {
		const text = "%q reports the installation of its firmware as %s. Look at the log of Smart Update Tools on the host"
		return fmt.Errorf(text, server.Label(), server.FirmwareState)
	}
	return err
}

func (o OnlineInstall) settled(ctx context.Context, call lifecycle.Call) (server oneview.Server, err error) {
	call.Progress(fmt.Sprintf("Waiting for %q to install its firmware", o.Server.Label()))
	moved := false
	err = power.Poll(ctx, func(ctx context.Context) (err error) {
		if server, err = oneview.Read[oneview.Server](ctx, call.Client.Get, o.Server.URI); err != nil {
			return err
		}
		moved = moved || server.FirmwareState != o.Server.FirmwareState ||
			server.FirmwareStateTime != o.Server.FirmwareStateTime
		if (moved && o.endsAt(server)) || (!moved && o.needsNothing(ctx, call, server)) {
			return nil
		}
		return fmt.Errorf("%q reports the installation of its firmware as %q", server.Label(), server.FirmwareState)
	})
	return server, err
}

// endsAt reports whether the agent goes no further by itself.
func (o OnlineInstall) endsAt(server oneview.Server) bool {
	deploys := strings.HasPrefix(server.AgentMode, "AutoDeploy")
	switch state := server.FirmwareState; state {
	case "Activated":
		return true
	case pendingReboot:
		return !o.Activates || server.AgentMode != "AutoDeployReboot"
	case "Staged":
		return !o.Activates || !deploys
	case "Pending":
		return !deploys && server.AgentMode != "AutoStage"
	default:
		return strings.HasSuffix(state, "Failed")
	}
}

// needsNothing tells a state that will not move from one that is left from an earlier installation.
func (o OnlineInstall) needsNothing(ctx context.Context, call lifecycle.Call, server oneview.Server) bool {
	if server.FirmwareState != "Activated" && server.FirmwareState != "" {
		return !o.Activates && o.endsAt(server)
	}
	found, err := compare(ctx, call.Client, server.Settings, o.BaselineURI)
	return err == nil && !*found.Outdated
}
