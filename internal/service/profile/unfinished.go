package profile

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/mapper"
	"terraform-provider-oneview/internal/power"
)

// A run may be killed, or give up, with a server out of service and nothing left to
// change. A refresh then fills unfinished_stops, so that an update is planned, and
// the engine has that update end the turn.

func turnAttributes() attrs.Map {
	return attrs.Join(lifecycle.TurnArguments(), attrs.Map{
		"unfinished_stops": attrs.ListOf(attrs.ReadOnlyString("URIs of the servers that an earlier run stopped, and did not " +
			"see back in service. It is usually null. Otherwise the next apply starts and verifies them.")),
	})
}

// readUnfinished looks at the profile's server, and at those that it was on before.
func readUnfinished(ctx context.Context, in lifecycle.Found, earlier ...string) types.List {
	servers := in.Power().Unfinished(ctx, append(earlier, in.Doc.String("serverHardwareUri"))...)
	if len(servers) == 0 {
		return types.ListNull(types.StringType)
	}
	const text = "An earlier run stopped it, and did not see it back in service. The next apply starts it if it is off, " +
		"waits for it, and runs any ov_after_start. To leave it as it is, take its label %s off in OneView."
	in.Warn("its server's last stop was not finished", fmt.Sprintf(text, power.MarkLabel))
	return mapper.StringList(servers)
}

func planUnfinished(configured, prior types.List) types.List {
	if len(prior.Elements()) == 0 {
		return configured
	}
	return types.ListUnknown(types.StringType)
}

// serversOf returns those whose turn a change of a profile can end.
func serversOf(c lifecycle.Change, req lifecycle.Request, unfinished types.List) []string {
	return append(mapper.Strings(unfinished), c.Before.String("serverHardwareUri"), req.Doc.String("serverHardwareUri"))
}

func profileServers(in input, req lifecycle.Request) []string {
	var unfinished types.List
	if in.Prior != nil {
		unfinished = in.Prior.Unfinished
	}
	return serversOf(in.Change, req, unfinished)
}

func storageServers(in storageInput, req lifecycle.Request) []string {
	return serversOf(in.Change, req, types.List{})
}
