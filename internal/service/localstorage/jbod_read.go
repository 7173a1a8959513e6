package localstorage

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/mapper"
)

const jbodAttachments = "/rest/sas-logical-jbod-attachments"

func readLogicalJBOD(
	ctx context.Context, in lifecycle.Reading[*logicalJBODModel], live *logicalJBODModel,
) (_ *logicalJBODModel, err error) {
	uri := live.URI.ValueString()
	if live.Technology, err = reportedTechnology(in.Doc); err != nil {
		return nil, err
	}
	if live.Drives, err = readJBODDrives(ctx, in.Client, uri); err != nil {
		return nil, fmt.Errorf("reading its drives: %w", err)
	}
	profile, err := profileUsing(ctx, in.Client, uri)
	live.ProfileURI = mapper.StringOrNull(profile)
	keepRequest(live, in.Known)
	locateDrives(live, in.Known)
	return live, err
}

func reportedTechnology(jbod jsondoc.Object) (types.String, error) {
	technology := newReplyNode(jbod, "").child("driveTechnology")
	joined := joinTechnology(technology.text("deviceInterface"), technology.text("driveMedia"))
	return joined, technology.err()
}

func readJBODDrives(ctx context.Context, c *client.Client, uri string) (types.List, error) {
	value, err := c.GetValue(ctx, uri+"/drives")
	if err != nil && !errors.Is(err, client.ErrNotFound) {
		return types.List{}, err
	}
	reply := newReplyNode(jsondoc.Object{"drives": value}, "")
	var drives []physicalDrive
	for _, drive := range reply.children("drives") {
		drives = append(drives, readPhysicalDrive(drive))
	}
	if reply.err() != nil {
		return types.List{}, reply.err()
	}
	return reportedValue(ctx, logicalJBODDrives(), drives)
}

// profileUsing returns the URI of the profile that has the JBOD, or "".
func profileUsing(ctx context.Context, c *client.Client, uri string) (string, error) {
	attachments, err := c.List(ctx, jbodAttachments, nil)
	if err != nil {
		return "", fmt.Errorf("finding the profile that uses it: %w", client.Aside(err))
	}
	for i, doc := range attachments {
		attachment := newReplyNode(doc, fmt.Sprintf("%s members[%d]", jbodAttachments, i))
		if attachment.text("sasLogicalJBODUri") == uri || attachment.err() != nil {
			profile := attachment.text("serverProfileUri")
			return profile, attachment.err()
		}
	}
	return "", nil
}

// keepRequest fills the reply's gaps from what was known, so that a later change
// is still seen for what it is. It also keeps a size limit in place of the
// narrower one that an appliance may report, which is that of the drives it chose.
func keepRequest(live, known *logicalJBODModel) {
	keepKnown(&live.Count, known.Count, live.Count.ValueInt64() == 0)
	keepKnown(&live.Technology, known.Technology, false)
	keepKnown(&live.MinSizeGB, known.MinSizeGB,
		live.MinSizeGB.ValueInt64() == 0 || known.MinSizeGB.ValueInt64() <= live.MinSizeGB.ValueInt64())
	keepKnown(&live.MaxSizeGB, known.MaxSizeGB, known.MaxSizeGB.ValueInt64() >= live.MaxSizeGB.ValueInt64())
	keepKnown(&live.Drives, known.Drives, len(live.Drives.Elements()) == 0)
	// Neither can really be 0, so that is a gap too.
	for _, value := range []*types.Int64{&live.Count, &live.MaxSizeGB} {
		if value.ValueInt64() == 0 {
			*value = types.Int64Null()
		}
	}
}

// locateDrives works out the bays and enclosures, which the reply leaves out.
func locateDrives(live, known *logicalJBODModel) {
	has := placementOf(live)
	live.BayURIs, live.EnclosureURIs = setOrNull(has.bays), setOrNull(has.enclosures)
	keepKnown(&live.BayURIs, known.BayURIs, has.bays == nil || slices.Equal(has.bays, bayURIsIn(known.BayURIs)))
	keepKnown(&live.EnclosureURIs, known.EnclosureURIs,
		has.enclosures == nil || enclosuresCover(known.EnclosureURIs, has.enclosures))
}

// keepKnown puts the known value in place of a null one, or of any if it still holds.
func keepKnown[V attr.Value](live *V, known V, holds bool) {
	if mapper.Known(known) && (holds || (*live).IsNull()) {
		*live = known
	}
}

func setOrNull(texts []string) types.Set {
	if len(texts) == 0 {
		return types.SetNull(types.StringType)
	}
	return mapper.StringSet(texts)
}
