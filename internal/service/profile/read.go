package profile

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/mapper"
	"terraform-provider-oneview/internal/oneview"
	"terraform-provider-oneview/internal/service/hardware"
)

// readProfile fills what comes from the server and from other attributes.
func readProfile(ctx context.Context, in reading, live *profileModel) (_ *profileModel, err error) {
	if state := live.State.ValueString(); strings.HasSuffix(state, "Failed") {
		in.Warn("its last task failed", fmt.Sprintf("The profile is in state %s, so its server may not be configured as the profile says. "+
			"See task %s in OneView, then edit or reapply the profile.", state, live.TaskURI.ValueString()))
	}
	readBay(in, live)
	derivePublicConnection(in, live)
	deriveAddresses(live)
	if isInState := mapper.Known(in.Known.URI); isInState {
		earlier := append(mapper.Strings(in.Known.Unfinished), in.Known.HardwareURI.ValueString())
		live.Unfinished = readUnfinished(ctx, in.Found, earlier...)
	}
	if in.Known.FollowTemplate.ValueBool() {
		if live.PendingUpdates, err = pendingUpdates(ctx, in, live.URI.ValueString()); err != nil {
			return nil, err
		}
	}
	if in.Targets["hardware_name"] == nil {
		if live.HardwareURI.IsNull() && !in.Known.AutoAssign.ValueBool() {
			warnOfNoServer(in.Reporter, in.Known)
		}
		return live, nil
	}
	server, err := jsondoc.View[oneview.Server](in.Targets["hardware_name"])
	if err != nil {
		return nil, err
	}
	live.FirmwareState = mapper.StringOrNull(server.FirmwareState)
	warnOfPowerState(in, server)
	warnOfUninstalledFirmware(in, live.Firmware.Get(), server)
	live.ILOAddress, err = hardware.ILOAddress(in.Reporter, "ilo_ip", server.Settings)
	return live, err
}

func deriveAddresses(live *profileModel) {
	macs, wwpns := map[string]attr.Value{}, map[string]attr.Value{}
	for _, c := range live.Connections.Get().Connections.Items {
		key := cmp.Or(c.Name.ValueString(), c.ID.String())
		if c.MAC.ValueString() != "" {
			macs[key] = c.MAC
		}
		if c.WWPN.ValueString() != "" {
			wwpns[key] = c.WWPN
		}
	}
	live.MACs, live.WWPNs = types.MapValueMust(types.StringType, macs), types.MapValueMust(types.StringType, wwpns)
}

func derivePublicConnection(in reading, live *profileModel) {
	live.PublicConnection = in.Known.PublicConnection
	name := strings.TrimSpace(in.Known.PublicConnection.ValueString())
	if name == "" {
		return
	}
	var names []string
	for _, c := range live.Connections.Get().Connections.Items {
		// The appliance keeps connection names unique without regard to case.
		if strings.EqualFold(c.Name.ValueString(), name) {
			live.PublicMAC, live.PublicSlotID = c.MAC, c.ID
			return
		}
		names = append(names, c.Name.ValueString())
	}
	in.Warn("public_connection names no connection", fmt.Sprintf("No connection is named %q, so public_mac and public_slot_id are null. The profile has %q.", name, names))
}
