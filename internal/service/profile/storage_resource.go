package profile

import (
	"context"
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/impact"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/mapper"
	"terraform-provider-oneview/internal/oneview"
	"terraform-provider-oneview/internal/service/localstorage"
)

type profileStorageModel struct {
	lifecycle.Base
	ProfileURI      types.String `tfsdk:"server_profile_uri" ov:"-,fixed"`
	RemoveOnDestroy types.Bool   `tfsdk:"remove_on_destroy"  ov:"-"`
	ForceFlags      types.List   `tfsdk:"force_flags"        ov:"-"`
	Unfinished      types.List   `tfsdk:"unfinished_stops"   ov:"-"`

	Controllers mapper.Blocks[localstorage.Controller] `tfsdk:"controller"       ov:"localStorage.controllers"`
	JBODs       mapper.Blocks[localstorage.JBOD]       `tfsdk:"sas_logical_jbod" ov:"localStorage.sasLogicalJBODs"`
}

func (m *profileStorageModel) declared() localstorage.Declared {
	return localstorage.Declared{Controllers: m.Controllers, JBODs: m.JBODs, Parent: path.Empty()}
}

type storageInput = lifecycle.Input[*profileStorageModel]

func profileStorage() lifecycle.Resource[*profileStorageModel] {
	type model = *profileStorageModel
	return lifecycle.Resource[model]{
		Name: "server_profile_local_storage", Kind: oneview.Profiles, Schema: profileStorageSchema(), Timeout: profileTimeout,
		Identity: lifecycle.Identity[model]{Unlisted: true},
		Validate: func(config model, diags *diag.Diagnostics) { config.declared().Validate(diags) },
		Compare: func(config, prior model) (model, []string) {
			config.Unfinished = planUnfinished(config.Unfinished, prior.Unfinished)
			return config, nil
		},
		Build: lifecycle.Build[model]{Complete: completeStorage, Review: reviewStorage},
		Harm: lifecycle.Harm[model]{
			OfWrite: storageImpact, HoldsData: true, Data: localstorage.Data, Inputs: []string{"controller", "sas_logical_jbod"},
			Servers: storageServers,
		},
		Store: lifecycle.Store[model]{
			Adopt: adoptProfile, Leave: leaveProfile,
			Update: func(ctx context.Context, in storageInput, req lifecycle.Request) error {
				return localstorage.Send(ctx, in.Change, req)
			},
		},
		Remedies: []lifecycle.Remedy[model]{{
			For: client.ErrPoweredOn,
			Try: func(ctx context.Context, in storageInput, failure lifecycle.Failure) error {
				return stopServers(ctx, in.Change, failure, false)
			},
		}},
		Read: func(ctx context.Context, in lifecycle.Reading[model], live model) (model, error) {
			live.Unfinished = readUnfinished(ctx, in.Found)
			live.ProfileURI = live.URI
			return live, nil
		},
	}
}

func adoptProfile(_ context.Context, in storageInput) (string, error) {
	uri, known := oneview.Profiles.URI(in.Plan.ProfileURI.ValueString())
	if !known {
		return "", lifecycle.ErrNotKnownYet
	}
	return uri, nil
}

func leaveProfile(prior *profileStorageModel) *profileStorageModel {
	if !prior.RemoveOnDestroy.ValueBool() {
		return nil
	}
	return &profileStorageModel{ForceFlags: prior.ForceFlags}
}

func completeStorage(ctx context.Context, in storageInput, req lifecycle.Request) (lifecycle.Request, error) {
	setForceFlags(req.Query, in.Declared.ForceFlags)
	if err := localstorage.Complete(ctx, in.Change, req, in.Declared.declared()); err != nil {
		return req, err
	}
	if err := checkNewJBODs(ctx, in, req); err != nil {
		return req, err
	}
	return localstorage.ImportFirst(in.Change, req)
}

func reviewStorage(ctx context.Context, in storageInput, req lifecycle.Request, diags *diag.Diagnostics) error {
	return localstorage.Review(ctx, in.Change, req, in.Declared.declared(), false, diags)
}

func profileStorageSchema() schema.Schema {
	return schema.Schema{
		MarkdownDescription: "Disks of a server profile that is managed elsewhere, such as in another module. " +
			"It adds to what the profile has, and changes or deletes only what it declares. The profile itself must not declare `local_storage`.",
		Attributes: attrs.Join(turnAttributes(), attrs.Map{
			"server_profile_uri": attrs.Required(attrs.URI("URI of the profile. Changing it replaces this resource, which by default leaves the old profile as it is.", oneview.Profiles.Collection)),
			"remove_on_destroy": attrs.Switch("Whether a destroy removes the declared controllers, logical drives and JBODs, with their data, which needs consent. " +
				"What the profile's template has stays. Default: `false`, which leaves everything."),
			"power_off":   powerOffAttribute(),
			"force_flags": forceFlagsAttribute(),
		}),
		Blocks: localstorage.Blocks(true),
	}
}

func storageImpact(ctx context.Context, in storageInput, req lifecycle.Request) (impact.Impact, error) {
	change, err := localstorage.ChangeOf(in.Change, req)
	if err != nil {
		return nil, err
	}
	causes := impact.OfflineChanges(change.Before.Profile, change.After)
	if in.Undecided("controller", "sas_logical_jbod") {
		causes = []string{"local_storage"}
	}
	if len(causes) == 0 {
		return localstorage.Losses(change), nil
	}
	server, err := oneview.Read[oneview.Server](ctx, in.Read, change.After.ServerURI)
	return append(localstorage.Losses(change), impact.LikelyStop(server, causes)...), err
}

// checkNewJBODs keeps a resource from changing a JBOD that it declares for the
// first time, and that something else has made.
func checkNewJBODs(ctx context.Context, in storageInput, req lifecycle.Request) error {
	change, err := localstorage.ChangeOf(in.Change, req)
	if err != nil {
		return err
	}
	for _, declared := range in.Declared.JBODs.Items {
		id := declared.ID.ValueInt64()
		was, is := change.Before.JBODWithID(id), change.After.JBODWithID(id)
		if was == nil || is == nil || declared.URI.ValueString() != "" || ownsJBOD(in.Prior, id) {
			continue
		}
		if was.Name == is.Name && was.Slot == is.Slot && len(was.Differences(*is)) == 0 {
			continue
		}
		template, err := oneview.Read[oneview.Profile](ctx, in.Client.GetShared, change.Before.TemplateURI)
		if err != nil {
			return err
		}
		if inherited := template.JBODWithID(id); inherited == nil || inherited.Name != was.Name {
			return &lifecycle.ArgumentError{Argument: "sas_logical_jbod", Err: fmt.Errorf("the profile has a JBOD with the id %d already, %q, "+
				"and this resource did not make it. Nothing was changed. Choose another id or, to take that JBOD over, declare it as it is", id, was.Name)}
		}
	}
	return nil
}

func ownsJBOD(prior *profileStorageModel, id int64) bool {
	return prior != nil && slices.ContainsFunc(prior.JBODs.Items, func(jbod localstorage.JBOD) bool {
		return jbod.ID.ValueInt64() == id
	})
}
