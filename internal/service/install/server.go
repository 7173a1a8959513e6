package install

import (
	"context"
	"errors"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/impact"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/oneview"
	"terraform-provider-oneview/internal/service/hardware"
)

// findServer refuses a name that one server has, and the profile of another.
func findServer(ctx context.Context, call lifecycle.Call, typed types.String) (oneview.Server, error) {
	server, err := call.FindServer(ctx, typed)
	if _, isURI := oneview.Servers.URI(typed.ValueString()); err != nil || isURI {
		return server, err
	}
	profile, err := call.Client.Find(ctx, oneview.Profiles, typed.ValueString())
	if _, missed := errors.AsType[*client.LookupError](err); missed {
		return server, nil
	}
	if err == nil && profile.String("serverHardwareUri") != server.URI {
		const text = "that stands for the server %s, and also for the profile %s, which is not on it. Give one of those URIs"
		return server, &lifecycle.ArgumentError{Argument: "server", Err: fmt.Errorf(text, server.URI, profile.String("uri"))}
	}
	return server, client.Aside(err)
}

func adoptServer(ctx context.Context, in input) (string, error) {
	if !in.Planning {
		server, err := findServer(ctx, in.Call, in.Plan.Server)
		return server.URI, err
	}
	assignments := hardware.AssignmentsOf(in.Run)
	if in.Undecided("server") {
		return "", judgeUnseen(ctx, in, assignments.PlansNewProfile())
	}
	switch uri, planned := assignments.PlannedServer(in.Plan.Server.ValueString()); {
	case uri != "":
		return uri, nil
	case planned:
		return "", judgeUnseen(ctx, in, assignments.PlansNewProfile())
	}
	server, err := findServer(ctx, in.Call, in.Plan.Server)
	_, missed := errors.AsType[*client.LookupError](err)
	switch {
	case !missed && !errors.Is(err, oneview.ErrUnassigned):
		return server.URI, err
	case in.Replacing():
		return "", client.Aside(err)
	}
	in.Warn("its server was not found", fmt.Sprintf("%v\n\nIf the same apply makes its profile, refer to that resource.", err))
	return "", judgeUnseen(ctx, in, false)
}

// judgeUnseen is the plan's verdict on a server that only the apply will know.
func judgeUnseen(ctx context.Context, in input, hasNewProfile bool) error {
	if hasNewProfile && !in.Replacing() {
		return lifecycle.ErrNotKnownYet
	}
	loss := impact.Item{
		Kind: impact.DataLoss, What: "whatever the installer overwrites", Why: "its server is not known until the apply",
		Asked: !in.Replacing(),
	}
	return in.NotKnownYet(ctx, impact.Impact{loss})
}
