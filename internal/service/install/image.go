package install

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/oneview"
	"terraform-provider-oneview/internal/redfish"
)

const (
	// tidyLimit is for undoing a mount, also after a signal or a time-out.
	tidyLimit = 2 * time.Minute
	tidyTries = 3
)

func imageAttribute(description string) schema.StringAttribute {
	return schema.StringAttribute{
		Optional: true, Sensitive: true, Validators: []validator.String{webURL{}},
		MarkdownDescription: description + " The iLO fetches it, over HTTP or HTTPS. It may hold credentials, which are never printed.",
	}
}

func ejectOtherAttribute() schema.BoolAttribute {
	return attrs.Switch("Whether another image that is mounted is ejected. Default: `false`, which fails instead.")
}

type webURL struct{}

func (webURL) Description(context.Context) string               { return "must be an HTTP or HTTPS URL" }
func (v webURL) MarkdownDescription(ctx context.Context) string { return v.Description(ctx) }

// ValidateString never quotes the value.
func (webURL) ValidateString(_ context.Context, req validator.StringRequest, resp *validator.StringResponse) {
	if req.ConfigValue.IsNull() || req.ConfigValue.IsUnknown() {
		return
	}
	parsed, err := url.Parse(strings.TrimSpace(req.ConfigValue.ValueString()))
	if err != nil || parsed.Hostname() == "" || spillsPassword(parsed) || (parsed.Scheme != "http" && parsed.Scheme != "https") {
		resp.Diagnostics.AddAttributeError(req.Path, "Invalid image URL", "It must start with http:// or https:// and a host. "+
			"Special characters in a user name or password must be percent-encoded, as urlencode() does.")
	}
}

// spillsPassword reports whether a slash in a password may have ended the host early.
func spillsPassword(parsed *url.URL) bool {
	return strings.Contains(parsed.Host, ":") && strings.Contains(parsed.EscapedPath()+parsed.RawQuery+parsed.Fragment, "@")
}

// plain is a URL without its credentials and its query, which may be a signature.
func plain(imageURL string) string {
	parsed, err := url.Parse(strings.TrimSpace(imageURL))
	if err != nil || spillsPassword(parsed) {
		return "an image whose URL is malformed"
	}
	return (&url.URL{Scheme: parsed.Scheme, Host: strings.ToLower(parsed.Host), Path: parsed.Path}).String()
}

// checkILO refuses a server whose iLO is known to mount images in another way.
func checkILO(server oneview.Server) error {
	if model := server.Settings.String("mpModel"); model == "iLO3" || model == "iLO4" {
		const text = "%q has an %s, and mounting an image needs iLO 5 or later. " +
			"Boot it from the network, with the action oneview_one_time_boot"
		return &lifecycle.ArgumentError{Argument: "server", Err: fmt.Errorf(text, server.Label(), model)}
	}
	return nil
}

// mount is one image in one server's virtual drive.
type mount struct {
	call   lifecycle.Call
	server oneview.Server
	url    string
	ilo    *redfish.Session
	// These are true from just before the request, whose reply may be lost.
	inserted, bootSet bool
}

// withMount mounts an image for some work. After a failure it leaves neither the image nor
// a one-time boot, or says that it has.
func withMount(
	ctx context.Context, call lifecycle.Call, server oneview.Server, imageURL string, ejectOther bool,
	work func(*mount) error,
) error {
	ilo, err := redfish.Open(ctx, call.Client, server.URI)
	if err != nil {
		return err
	}
	defer func() {
		if err := ilo.Close(ctx); err != nil && !errors.Is(err, redfish.ErrUnreachable) {
			call.Warn("a session at the iLO was left open", fmt.Sprintf("It lasts until the iLO's idle time has passed: %v.", err))
		}
	}()
	m := &mount{call: call, server: server, url: strings.TrimSpace(imageURL), ilo: ilo}
	if err = m.insert(ctx, ejectOther); err == nil {
		err = work(m)
	}
	if err == nil {
		return nil
	}
	err = redfish.WithCure(err)
	if tidyErr := m.undo(ctx); tidyErr != nil {
		return fmt.Errorf("%w\n\n%w", err, tidyErr)
	}
	return err
}

func (m *mount) insert(ctx context.Context, ejectOther bool) error {
	drive, err := m.ilo.CDDrive(ctx)
	if err != nil {
		return err
	}
	// The same image is what a run that was killed has left.
	if drive.Loaded && !ejectOther && plain(drive.Image) != plain(m.url) {
		const text = "%q has another image mounted, %s. Eject it in the iLO, or set eject_other_image = true"
		return fmt.Errorf(text, m.server.Label(), plain(drive.Image))
	}
	m.inserted = true
	if drive.Loaded {
		if err := m.ilo.Eject(ctx, drive); err != nil {
			return err
		}
	}
	m.call.Progress(fmt.Sprintf("Mounting %s on %q", plain(m.url), m.server.Label()))
	if err := m.ilo.Insert(ctx, drive, m.url); err != nil {
		return fmt.Errorf("mounting %s: %w", plain(m.url), err)
	}
	if drive, err = m.ilo.CDDrive(ctx); err != nil || drive.Loaded {
		return err
	}
	const text = "the iLO has not mounted %s, so it cannot fetch it. Check that the iLO's own network reaches " +
		"that host, that the iLO can resolve its name, and that the path and any credentials are right"
	return fmt.Errorf(text, plain(m.url))
}

// bootNext needs the server off.
func (m *mount) bootNext(ctx context.Context) error {
	m.bootSet = true
	if err := m.ilo.BootOnce(ctx, redfish.BootFromCD); err != nil {
		return fmt.Errorf("choosing the image for the next boot: %w", err)
	}
	return nil
}

// undo ejects the image and takes back a one-time boot. It tries only on its first call.
func (m *mount) undo(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), tidyLimit)
	defer cancel()
	var ejectErr, bootErr error
	for try := 0; try < tidyTries && (m.inserted || m.bootSet); try++ {
		if m.inserted {
			ejectErr = m.eject(ctx)
			m.inserted = ejectErr != nil
		}
		if m.bootSet {
			// A self-test that is under way uses it up.
			if bootErr = m.ilo.BootNormally(ctx); bootErr == nil || redfish.InSelfTest(bootErr) {
				m.bootSet, bootErr = false, nil
			}
		}
	}
	m.inserted, m.bootSet = false, false
	switch {
	case ejectErr != nil:
		const text = "%s may still be mounted on %q. Eject it in the iLO before the server next boots: %s"
		return fmt.Errorf(text, "the image "+plain(m.url), m.server.Label(), ejectErr.Error())
	case bootErr != nil:
		const text = "the image is ejected, but %q may still be set to boot from its CD drive once: %s"
		return fmt.Errorf(text, m.server.Label(), bootErr.Error())
	}
	return nil
}

func (m *mount) eject(ctx context.Context) error {
	drive, err := m.ilo.CDDrive(ctx)
	if err != nil || !drive.Loaded {
		return err
	}
	if err := m.ilo.Eject(ctx, drive); err != nil {
		return err
	}
	if drive, err = m.ilo.CDDrive(ctx); err == nil && drive.Loaded {
		return errors.New("the iLO still reports it")
	}
	return err
}
