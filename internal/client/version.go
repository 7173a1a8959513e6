package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/HewlettPackard/oneview-golang/ov"
)

var errNoVersion = errors.New("has no currentVersion")

// APIVersion returns the version that requests are made at. The first call
// asks the appliance which ones it accepts.
func (c *Client) APIVersion(ctx context.Context) (int, error) {
	if version := c.version.Load(); version != 0 {
		return int(version), nil
	}
	return share(ctx, &c.flights, "version", c.negotiate)
}

func (c *Client) negotiate(ctx context.Context) (int, error) {
	if version := c.version.Load(); version != 0 {
		return int(version), nil
	}
	accepted, err := c.AcceptedVersions(ctx)
	if err != nil {
		return 0, err
	}
	version := cmp.Or(c.config.APIVersion, accepted.CurrentVersion)
	if version < accepted.MinimumVersion || version > accepted.CurrentVersion {
		return 0, fmt.Errorf("ov_apiversion is %d, but OneView at %s accepts %d to %d: choose one of those, or leave it out to use the newest",
			version, c.Endpoint(), accepted.MinimumVersion, accepted.CurrentVersion)
	}
	c.version.Store(int64(version))
	return version, nil
}

// AcceptedVersions asks which API versions the appliance accepts. It needs no session.
func (c *Client) AcceptedVersions(ctx context.Context) (ov.APIVersion, error) {
	call := call{method: http.MethodGet, target: target{path: "/rest/version"}}
	reply, err := c.send(ctx, call)
	if err != nil {
		return ov.APIVersion{}, err
	}
	if !reply.ok() {
		return ov.APIVersion{}, fmt.Errorf("cannot read the API version of OneView at %s: %w", c.Endpoint(), c.refusal(call, reply))
	}
	current := int(reply.object().Int("currentVersion"))
	if current <= 0 {
		return ov.APIVersion{}, fmt.Errorf("%s does not answer as a OneView appliance does, so check ov_endpoint: the reply to %s %w",
			c.Endpoint(), call, cmp.Or(reply.flaw, errNoVersion))
	}
	minimum := int(reply.object().Int("minimumVersion"))
	return ov.APIVersion{CurrentVersion: current, MinimumVersion: min(max(minimum, 1), current)}, nil
}
