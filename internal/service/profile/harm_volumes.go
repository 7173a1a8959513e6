package profile

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"terraform-provider-oneview/internal/impact"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/mapper"
	"terraform-provider-oneview/internal/oneview"
)

// madeVolumesNote lists the ids of the attachments for which the profile had a volume made.
const madeVolumesNote = "made_volumes"

// noteMadeVolumes keeps that list, since the appliance forgets the request.
func noteMadeVolumes(in input, req lifecycle.Request) {
	var made []string
	for _, attachment := range attachmentsOf(req.Doc) {
		id, uri := strconv.FormatInt(attachment.Int("id"), 10), attachment.String("volumeUri")
		unchanged := uri == withID(attachmentsOf(in.Before), attachment).String("volumeUri")
		if uri == "" || (unchanged && slices.Contains(in.Notes[madeVolumesNote], id)) {
			made = append(made, id)
		}
	}
	req.Notes[madeVolumesNote] = made
	if made == nil {
		delete(req.Notes, madeVolumesNote)
	}
}

// detached reads the volumes behind attachments. Only a volume itself says whether it is permanent.
func detached(
	ctx context.Context, in input, profile oneview.Profile, attachments []oneview.Attachment,
) ([]impact.Detached, error) {
	if len(attachments) == 0 {
		return nil, nil
	}
	template, err := oneview.Read[oneview.Profile](ctx, in.Client.GetShared, profile.TemplateURI)
	if err != nil {
		return nil, err
	}
	var volumes []impact.Detached
	for _, attachment := range attachments {
		volume, err := oneview.Read[oneview.Volume](ctx, in.Read, attachment.VolumeURI)
		if err != nil {
			return nil, err
		}
		if volume.URI != "" {
			volumes = append(volumes, impact.Detached{
				Volume: volume, Made: made(in, template, attachment), Asked: isOurs(in, profile, attachment),
			})
		}
	}
	return volumes, nil
}

// made also goes by the configuration and the template, for a profile that was
// imported, or whose attachment got its id from the appliance.
func made(in input, template oneview.Profile, attachment oneview.Attachment) bool {
	if slices.Contains(in.Notes[madeVolumesNote], strconv.FormatInt(attachment.ID, 10)) {
		return true
	}
	for _, declared := range in.Prior.Volumes.Items {
		same := !mapper.Known(declared.ID) || declared.ID.ValueInt64() == attachment.ID
		if same && len(declared.Volume.Items) > 0 {
			return true
		}
	}
	inherited := template.Attachment(attachment.ID)
	return inherited != nil && inherited.VolumeURI == "" && inherited.NewVolume != nil
}

// isOurs reports whether the configuration or the template gave the profile a
// volume, so that an edit can say that it goes.
func isOurs(in input, profile oneview.Profile, attachment oneview.Attachment) bool {
	const block = "volume_attachments[%v]"
	managed := mapper.Strings(in.Prior.ManagedBlocks)
	removesAll := in.Plan != nil && slices.Contains(mapper.Strings(in.Plan.ManagedBlocks), fmt.Sprintf(block, ""))
	if attachment.TemplateID != "" || (removesAll && !slices.Contains(managed, fmt.Sprintf(block, ""))) {
		return true
	}
	if slices.Contains(managed, fmt.Sprintf(block, attachment.VolumeURI)) {
		return true
	}
	position := slices.IndexFunc(profile.Attachments, func(a oneview.Attachment) bool { return a.ID == attachment.ID })
	declared := slices.Contains(managed, fmt.Sprintf(block, attachment.ID)) ||
		slices.Contains(managed, fmt.Sprintf(block, "#"+strconv.Itoa(position+1)))
	return declared && !in.IsForeign(impact.Datum{Type: impact.VolumeDatum, URI: attachment.VolumeURI})
}

func (a assessment) volumeHarm(ctx context.Context) (harm impact.Impact, _ error) {
	if a.Creating() || a.Undecided("volume_attachments") {
		return nil, nil
	}
	leaving := slices.Concat(impact.Leaving(a.before, a.after), impact.Leaving(a.after, a.conformed))
	unassigns := a.before.ServerURI != "" && a.after.ServerURI == ""
	if unassigns {
		leaving = a.before.Attachments
	}
	volumes, err := detached(ctx, a.input, a.before, leaving)
	for _, volume := range volumes {
		why := "it is deleted with its attachment"
		switch {
		case a.conformed.Attaches(volume.URI):
			harm = append(harm, volume.Deletion("the profile leaves its server")...)
			continue
		case a.after.Attaches(volume.URI):
			why = templateCause + ", " + why
		}
		harm = slices.Concat(harm, volume.Deletion(why), volume.Detachment(a.source))
	}
	return harm, err
}
