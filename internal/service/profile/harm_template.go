package profile

import (
	"context"
	"fmt"
	"reflect"
	"slices"

	"terraform-provider-oneview/internal/impact"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/oneview"
	"terraform-provider-oneview/internal/service/inuse"
	"terraform-provider-oneview/internal/service/localstorage"
)

const ifStaged = " at the next shutdown, if an update from the template is staged for it. " +
	"One may be, since the profile is out of line. Run cancel_update_from_template on it before you consent"

// templateImpact is what an edit adds to the updates that may be staged. OneView
// carries those out at the next shutdown, with the template as it is then.
func templateImpact(ctx context.Context, in templateInput, req lifecycle.Request) (harm impact.Impact, _ error) {
	edit, err := localstorage.ChangeOf(in.Change, req)
	before, after := edit.Before.Profile, edit.After
	if err != nil || in.Creating() || reflect.DeepEqual(storageOf(before), storageOf(after)) {
		return nil, err
	}
	staged, err := inuse.Profiles(ctx, in.Client, func(p oneview.Profile) bool {
		// An update waits for its server's shutdown, and the edit that assigns a server cancels it.
		return p.TemplateURI == in.URI && p.ServerURI != "" && p.MayBeStaged()
	})
	if err != nil {
		return nil, err
	}
	for _, profile := range staged {
		agreed, err := stagedLosses(ctx, in.Read, profile, before)
		if err != nil {
			return nil, err
		}
		losses, err := stagedLosses(ctx, in.Read, profile, after)
		if err != nil {
			return nil, err
		}
		for _, loss := range losses {
			if !slices.ContainsFunc(agreed, func(item impact.Item) bool { return item.What == loss.What }) {
				harm = append(harm, impact.Item{
					Kind: impact.DataLoss, What: fmt.Sprintf("%s of server profile %q", loss.What, profile.Name),
					Why: loss.Why + ifStaged,
				})
			}
		}
	}
	return harm, nil
}

func storageOf(p oneview.Profile) oneview.Profile {
	return oneview.Profile{
		StorageControl: p.StorageControl, Controllers: p.Controllers, JBODs: p.JBODs,
		SANControl: p.SANControl, Attachments: p.Attachments,
	}
}

func stagedLosses(ctx context.Context, read oneview.Reader, profile, template oneview.Profile) (impact.Impact, error) {
	profile.Controllers = slices.Clone(profile.Controllers)
	for i := range profile.Controllers {
		profile.Controllers[i].Initialize = false // It has been carried out.
	}
	conformed := impact.Conformed(profile, template)
	harm := localstorage.Losses(impact.DiskChange{Before: impact.Disks{Profile: profile}, After: conformed})
	for _, attachment := range impact.Leaving(profile, conformed) {
		volume, err := oneview.Read[oneview.Volume](ctx, read, attachment.VolumeURI)
		if err != nil {
			return nil, err
		}
		if volume.URI != "" {
			harm = append(harm, impact.Detached{Volume: volume}.Deletion("it is deleted with its attachment")...)
		}
	}
	return harm, nil
}

// checkTemplateUnused names the profiles for which OneView would refuse the delete.
// That harms no server, so the warning has none of the endings, and no consent helps.
func checkTemplateUnused(ctx context.Context, in templateInput) error {
	users, err := inuse.Profiles(ctx, in.Client, func(p oneview.Profile) bool { return p.TemplateURI == in.URI })
	if err != nil || len(users) == 0 {
		return err
	}
	const rule = "OneView deletes no template that profiles use:\n\n%s\n\n%s"
	list := describeProfiles(users)
	if in.Planning {
		const outlook = "Unless the same apply destroys or unlinks them first, the delete fails, and they stay as they are."
		in.Warn("profiles still use it", fmt.Sprintf(rule, list, outlook))
		return nil
	}
	return fmt.Errorf(rule, list, `Destroy them, give them another template, or unlink them with template = ""`)
}

func describeProfiles(profiles []oneview.Profile) string {
	var named impact.Impact
	for _, profile := range profiles {
		named = append(named, impact.Item{What: fmt.Sprintf("server profile %q", profile.Name)})
	}
	return lifecycle.Describe(named)
}
