package redfish

import (
	"cmp"
	"context"
	"errors"
)

// SystemPath is the server as its iLO sees it.
const SystemPath = "/redfish/v1/Systems/1"

const (
	// DiscoveryComplete is the state of a server that looks for something to boot, or sits in a boot menu.
	DiscoveryComplete = "InPostDiscoveryComplete"
	// FinishedPost is the state of a server that has left its self-test for an operating system.
	FinishedPost = "FinishedPost"
)

// PostState says how far the server has come with its self-test, such as InPost or [FinishedPost].
func (s *Session) PostState(ctx context.Context) (string, error) {
	system, err := Read[struct {
		State       string `ov:"Oem.Hpe.PostState"`
		StateOfILO4 string `ov:"Oem.Hp.PostState"`
	}](ctx, s, SystemPath)
	if err != nil {
		return "", err
	}
	state := cmp.Or(system.State, system.StateOfILO4)
	if state == "" {
		return "", errors.New("the iLO's reply has no Oem.Hpe.PostState")
	}
	return state, nil
}
