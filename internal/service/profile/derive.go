package profile

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/service/hardware"
)

type reading = lifecycle.Reading[profileModel]

// deriveProfile fills what comes from the server and from other attributes.
func deriveProfile(ctx context.Context, r *reading) (err error) {
	if state := r.Live.State.ValueString(); strings.HasSuffix(state, "Failed") {
		r.Warn("its last task failed", fmt.Sprintf("The profile is in state %s, so its server may not be configured as the profile says. "+
			"See task %s in OneView, then edit or reapply the profile.", state, r.Live.TaskURI.ValueString()))
	}
	derivePublicConnection(r)
	deriveAddresses(r.Live)
	if err := derivePendingUpdates(ctx, r); err != nil {
		return err
	}
	if server := r.Targets["hardware_name"]; server != nil {
		warnOfPowerState(r, server)
		r.Live.ILOAddress, err = hardware.ILOAddress(r.Reporter, "ilo_ip", server)
	}
	return err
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

func derivePublicConnection(r *reading) {
	r.Live.PublicConnection = r.Known.PublicConnection
	name := strings.TrimSpace(r.Known.PublicConnection.ValueString())
	if name == "" {
		return
	}
	var names []string
	for _, c := range r.Live.Connections.Get().Connections.Items {
		// The appliance keeps connection names unique without regard to case.
		if strings.EqualFold(c.Name.ValueString(), name) {
			r.Live.PublicMAC, r.Live.PublicSlotID = c.MAC, c.ID
			return
		}
		names = append(names, c.Name.ValueString())
	}
	r.Warn("public_connection names no connection", fmt.Sprintf("No connection is named %q, so public_mac and public_slot_id are null. The profile has %q.", name, names))
}
