package provider

import (
	"encoding/json"
	"fmt"
	"net/netip"
	"os"
	"strings"

	"terraform-provider-oneview/internal/client"
)

// EnvRehearsal holds a [Rehearsal] as JSON. Only "ovsim rehearse" sets it.
const EnvRehearsal = "ONEVIEW_REHEARSAL"

// RehearsalPromise is the description of the provider's schema while
// [EnvRehearsal] is set. ovsim configures no release that does not give it,
// so other words are needed if the variable ever changes its meaning.
const RehearsalPromise = "Reaches only the simulator of a rehearsal, runs no hook and probes no address."

// Rehearsal is a simulator that stands in for the appliance, whatever a provider block says.
type Rehearsal struct {
	Endpoint    string `json:"endpoint"`
	Certificate string `json:"certificate"`
	Username    string `json:"username"`
	Password    string `json:"password"`
	// CopyOf is the endpoint of the appliance that was copied, if that is known.
	CopyOf string `json:"copyOf"`
}

func rehearsing() bool { return os.Getenv(EnvRehearsal) != "" }

func description() string {
	if rehearsing() {
		return RehearsalPromise
	}
	return "Manages an HPE OneView appliance."
}

// redirect returns config as it is, unless this is a rehearsal.
func redirect(config client.Config) (redirected client.Config, copyOf string, err error) {
	if !rehearsing() {
		return config, "", nil
	}
	var rehearsal Rehearsal
	err = json.Unmarshal([]byte(os.Getenv(EnvRehearsal)), &rehearsal)
	address, _ := netip.ParseAddrPort(strings.TrimPrefix(rehearsal.Endpoint, "https://"))
	if err != nil || !address.Addr().IsLoopback() {
		return redirected, "", fmt.Errorf(`%s names no simulator on loopback. Only "ovsim rehearse" should set it`, EnvRehearsal)
	}
	redirected = client.Config{
		Endpoint: rehearsal.Endpoint, CACertificate: rehearsal.Certificate,
		Username: rehearsal.Username, Password: rehearsal.Password, Domain: "local",
		APIVersion: config.APIVersion, ReadOnly: config.ReadOnly,
	}
	return redirected, rehearsal.CopyOf, rehearsal.checkStandsFor(config.Endpoint, redirected)
}

// checkStandsFor refuses to try the changes for one appliance on the copy of another.
func (r Rehearsal) checkStandsFor(endpoint string, config client.Config) error {
	if r.CopyOf == "" || endpoint == r.Endpoint {
		return nil
	}
	config.Endpoint = endpoint
	named, err := client.New(config) // It only spells the endpoint, and sends nothing.
	if err != nil {
		return err
	}
	if named.Endpoint() != r.CopyOf {
		return fmt.Errorf("ov_endpoint is %s, and this rehearsal has a copy of %s. Rehearse one appliance at a time: "+
			"give %s the same address, and choose that appliance's resources with -target",
			named.Endpoint(), r.CopyOf, EnvEndpoint)
	}
	return nil
}
