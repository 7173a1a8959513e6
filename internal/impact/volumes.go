package impact

import (
	"cmp"
	"fmt"

	"terraform-provider-oneview/internal/oneview"
)

// Detached is a SAN volume that leaves a profile.
type Detached struct {
	oneview.Volume
	// Made is true if the profile made the volume, so that nothing else tracks it.
	Made bool
	// Asked is true if the edit itself says that the volume goes.
	Asked bool
}

// Leaving returns the attachments of before that after lacks.
func Leaving(before, after oneview.Profile) (leaving []oneview.Attachment) {
	for _, attachment := range before.Attachments {
		if attachment.VolumeURI != "" && !after.Attaches(attachment.VolumeURI) {
			leaving = append(leaving, attachment)
		}
	}
	return leaving
}

func (d Detached) describe() string { return fmt.Sprintf("SAN volume %q", cmp.Or(d.Name, d.URI)) }

// Deletion is the loss of a volume that goes with its attachment, if it does.
func (d Detached) Deletion(why string) Impact {
	if d.Permanent {
		return nil
	}
	what := fmt.Sprintf("%s (not permanent, %s)", d.describe(), d.URI)
	return Impact{{Kind: DataLoss, What: what, Why: why, Data: Datum{Type: VolumeDatum, URI: d.URI}}}
}

// Removal is what a volume suffers when its profile is destroyed.
func (d Detached) Removal() Impact {
	if d.Permanent && d.Made {
		const why = "the profile made it, and it is left on the array with nothing in Terraform to track it"
		return Impact{{Kind: DataLoss, What: fmt.Sprintf("%s (%s)", d.describe(), d.URI), Why: why}}
	}
	return d.Deletion("")
}

// Detachment is what a volume's server suffers in an update. Drift counts even
// while the server is off, since whoever attached the volume means to use it.
func (d Detached) Detachment(server oneview.Server) Impact {
	switch {
	case !d.Asked:
		const why = "it was attached outside Terraform, and this detaches it. To keep it, declare it"
		return Impact{{Kind: CutOff, What: d.describe(), Why: why}}
	case server.Running():
		why := fmt.Sprintf("it is detached from %q, which is on", server.Label())
		return Impact{{Kind: CutOff, What: d.describe(), Why: why, Asked: true}}
	}
	return nil
}
