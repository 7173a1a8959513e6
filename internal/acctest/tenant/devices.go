package tenant

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// A DeviceKind says what a [Device] is.
type DeviceKind string

// The kinds of device, and of file.
const (
	ILO                  DeviceKind = "ilo"
	OnboardAdministrator DeviceKind = "onboard_administrator"
	RackManager          DeviceKind = "rack_manager"
	Array                DeviceKind = "array"
	Brocade              DeviceKind = "brocade"
	Cisco                DeviceKind = "cisco"
	VCenter              DeviceKind = "vcenter"
	Repository           DeviceKind = "repository"

	ServicePack DeviceKind = "service_pack"
	Hotfix      DeviceKind = "hotfix"
	Signature   DeviceKind = "signature"
)

var (
	networkKinds = []DeviceKind{ILO, OnboardAdministrator, RackManager, Array, Brocade, Cisco, VCenter, Repository}
	fileKinds    = []DeviceKind{ServicePack, Hotfix, Signature}

	// The last part runs to the end of the line, so a password or a path may have spaces.
	fileLine    = regexp.MustCompile(`^(\S+)\s*(.*)$`)
	networkLine = regexp.MustCompile(`^(\S+)\s+(\S+)\s+(.+)$`)
)

// A Device is something that the appliance does not have, and the tests may add.
type Device struct {
	Kind DeviceKind
	// Address is a host, the URL of a repository, or the path of a file.
	Address        string
	User, Password string
}

// parseDevices never quotes a line, since it may hold a password.
func parseDevices(text string) (devices []Device, _ error) {
	for i, line := range strings.Split(text, "\n") {
		parts := fileLine.FindStringSubmatch(strings.TrimSpace(line))
		if parts == nil {
			continue
		}
		kind, login := DeviceKind(strings.ToLower(parts[1])), networkLine.FindStringSubmatch(parts[2])
		switch {
		case slices.Contains(fileKinds, kind) && parts[2] != "":
			devices = append(devices, Device{Kind: kind, Address: parts[2]})
		case slices.Contains(networkKinds, kind) && login != nil:
			devices = append(devices, Device{kind, strings.TrimRight(login[1], "/"), login[2], login[3]})
		default:
			return nil, fmt.Errorf("line %d of %s must be one of %s with an address, a user and a password, or one of %s with a path",
				i+1, EnvSpareDevices, networkKinds, fileKinds)
		}
	}
	return devices, nil
}
