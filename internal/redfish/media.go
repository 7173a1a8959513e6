package redfish

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"terraform-provider-oneview/internal/jsondoc"
)

const mediaPath = "/redfish/v1/Managers/1/VirtualMedia"

// The targets of a one-time boot.
const (
	BootFromCD   = "Cd"
	BootOverHTTP = "UefiHttp"
)

// Drive is an iLO's virtual CD drive.
type Drive struct {
	Path  string
	Image string
	// Loaded is true if an image is mounted.
	Loaded bool
}

// CDDrive finds the drive, and reads it.
func (s *Session) CDDrive(ctx context.Context) (Drive, error) {
	media, err := Read[struct {
		Members []jsondoc.Object `ov:"Members"`
	}](ctx, s, mediaPath)
	if err != nil {
		return Drive{}, err
	}
	// It is usually the last.
	for _, member := range slices.Backward(media.Members) {
		medium, err := Read[struct {
			Types    []string `ov:"MediaTypes"`
			Image    string   `ov:"Image"`
			Inserted *bool    `ov:"Inserted"`
		}](ctx, s, PathOf(member))
		switch {
		case err != nil:
			return Drive{}, err
		case !slices.Contains(medium.Types, "CD"):
			continue
		case medium.Inserted == nil:
			return Drive{}, fmt.Errorf("the iLO's reply to GET %s does not say whether an image is mounted", PathOf(member))
		}
		return Drive{Path: PathOf(member), Image: medium.Image, Loaded: *medium.Inserted}, nil
	}
	return Drive{}, errors.New("the iLO lists no virtual CD drive")
}

// Insert asks the iLO to mount an image. It may report success and mount nothing.
func (s *Session) Insert(ctx context.Context, drive Drive, imageURL string) error {
	return s.Write(ctx, http.MethodPost, drive.Path+"/Actions/VirtualMedia.InsertMedia", jsondoc.Object{"Image": imageURL})
}

// Eject unmounts a drive's image.
func (s *Session) Eject(ctx context.Context, drive Drive) error {
	return s.Write(ctx, http.MethodPost, drive.Path+"/Actions/VirtualMedia.EjectMedia", jsondoc.Object{})
}

// BootOnce chooses the target of the next boot.
func (s *Session) BootOnce(ctx context.Context, target string) error {
	return s.setBoot(ctx, jsondoc.Object{"BootSourceOverrideTarget": target, "BootSourceOverrideEnabled": "Once"})
}

// BootNormally takes back a one-time boot, unless the iLO says that none is set.
func (s *Session) BootNormally(ctx context.Context) error {
	system, err := Read[struct {
		Override string `ov:"Boot.BootSourceOverrideEnabled"`
	}](ctx, s, SystemPath)
	if err != nil || system.Override == "Disabled" {
		return err
	}
	return s.setBoot(ctx, jsondoc.Object{"BootSourceOverrideTarget": "None", "BootSourceOverrideEnabled": "Disabled"})
}

func (s *Session) setBoot(ctx context.Context, boot jsondoc.Object) error {
	return s.Write(ctx, http.MethodPatch, SystemPath, jsondoc.Object{"Boot": boot})
}

// InSelfTest reports whether the iLO has refused something because the server is in its self-test.
func InSelfTest(err error) bool {
	refusal, ok := errors.AsType[*Error](err)
	return ok && (refusal.Code == "UnableToModifyDuringSystemPOST" || refusal.Code == "InvalidOperationForSystemState")
}

// WithCure adds to an iLO's refusal, or to its silence, what the user can do about it.
func WithCure(err error) error {
	code := ""
	if refusal, ok := errors.AsType[*Error](err); ok {
		code = refusal.Code
	}
	var cure string
	switch {
	case code == "LicenseKeyRequired":
		cure = "Mounting an image from a URL needs an iLO Advanced licence. Give the iLO one, or boot from the network"
	case code == "VirtualMediaIsDisabled":
		cure = "Turn virtual media on in the iLO's access settings"
	case InSelfTest(err):
		cure = "The server is in its self-test. Wait until it has booted, or power it off, and try again"
	case errors.Is(err, ErrUnreachable):
		cure = "The machine that runs Terraform must reach the iLO itself, on its HTTPS port"
	default:
		return err
	}
	return fmt.Errorf("%w\n\n%s", err, cure)
}
