package profile

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"terraform-provider-oneview/internal/impact"
	"terraform-provider-oneview/internal/mapper"
	"terraform-provider-oneview/internal/oneview"
)

// madeVolumesNote lists the ids of the attachments for which the profile had a volume made.
const madeVolumesNote = "made_volumes"

// noteMadeVolumes keeps that list, since the appliance forgets the request.
func noteMadeVolumes(c *change) {
	var made []string
	for _, attachment := range attachmentsOf(c.Doc) {
		id, uri := strconv.FormatInt(attachment.Int("id"), 10), attachment.String("volumeUri")
		unchanged := uri == withID(attachmentsOf(c.Before), attachment).String("volumeUri")
		if uri == "" || (unchanged && slices.Contains(c.Notes[madeVolumesNote], id)) {
			made = append(made, id)
		}
	}
	c.Notes[madeVolumesNote] = made
	if made == nil {
		delete(c.Notes, madeVolumesNote)
	}
}

// detached reads the volumes behind attachments. Only a volume itself says whether it is permanent.
func detached(ctx context.Context, c *change, profile oneview.Profile, attachments []oneview.Attachment) ([]impact.Detached, error) {
	if len(attachments) == 0 {
		return nil, nil
	}
	template, err := oneview.Read[oneview.Profile](ctx, c.Client.GetShared, profile.TemplateURI)
	if err != nil {
		return nil, err
	}
	var volumes []impact.Detached
	for _, attachment := range attachments {
		volume, err := oneview.Read[oneview.Volume](ctx, c.Read, attachment.VolumeURI)
		if err != nil {
			return nil, err
		}
		if volume.URI != "" {
			volumes = append(volumes, impact.Detached{Volume: volume, Made: made(c, template, attachment), Asked: isOurs(c, profile, attachment)})
		}
	}
	return volumes, nil
}

// made also goes by the configuration and the template, for a profile that was
// imported, or whose attachment got its id from the appliance.
func made(c *change, template oneview.Profile, attachment oneview.Attachment) bool {
	if slices.Contains(c.Notes[madeVolumesNote], strconv.FormatInt(attachment.ID, 10)) {
		return true
	}
	for _, declared := range c.Prior.Volumes.Items {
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
func isOurs(c *change, profile oneview.Profile, attachment oneview.Attachment) bool {
	const block = "volume_attachments[%v]"
	managed := mapper.Strings(c.Prior.ManagedBlocks)
	removesAll := slices.Contains(mapper.Strings(c.Plan.managedBlocks()), fmt.Sprintf(block, ""))
	if attachment.TemplateID != "" || (removesAll && !slices.Contains(managed, fmt.Sprintf(block, ""))) {
		return true
	}
	if slices.Contains(managed, fmt.Sprintf(block, attachment.VolumeURI)) {
		return true
	}
	position := slices.IndexFunc(profile.Attachments, func(a oneview.Attachment) bool { return a.ID == attachment.ID })
	declared := slices.Contains(managed, fmt.Sprintf(block, attachment.ID)) ||
		slices.Contains(managed, fmt.Sprintf(block, "#"+strconv.Itoa(position+1)))
	return declared && !c.IsForeign(impact.Datum{Type: impact.VolumeDatum, URI: attachment.VolumeURI})
}

func (m *profileModel) managedBlocks() mapper.Collection {
	if m == nil {
		return mapper.StringSet(nil)
	}
	return m.ManagedBlocks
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
	volumes, err := detached(ctx, a.change, a.before, leaving)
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
