package tenant

import (
	"errors"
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
		if line = strings.TrimSpace(line); line == "" {
			continue
		}
		device, err := parseDevice(line)
		if err != nil {
			return nil, fmt.Errorf("line %d of %s %w", i+1, EnvSpareDevices, err)
		}
		devices = append(devices, device)
	}
	return devices, nil
}

func parseDevice(line string) (Device, error) {
	parts := fileLine.FindStringSubmatch(line)
	kind, login := DeviceKind(strings.ToLower(parts[1])), networkLine.FindStringSubmatch(parts[2])
	for _, after := range strings.Split(strings.ToLower(line), ";")[1:] {
		words := strings.Fields(after)
		if len(words) > 1 && slices.Contains(slices.Concat(networkKinds, fileKinds), DeviceKind(words[0])) {
			return Device{}, errors.New("seems to have two devices. Give each a line of its own")
		}
	}
	switch {
	case slices.Contains(fileKinds, kind) && parts[2] != "":
		return Device{Kind: kind, Address: parts[2]}, nil
	case !slices.Contains(networkKinds, kind) || login == nil:
		return Device{}, fmt.Errorf("must be one of %s with an address, a user and a password, or one of %s with a path", networkKinds, fileKinds)
	}
	device := Device{kind, strings.TrimRight(login[1], "/"), login[2], login[3]}
	// A short name could be any word of a reply, and so cannot be disguised.
	if kind != Repository && (strings.Contains(device.Address, "/") || !strings.ContainsAny(device.Address, ".:")) {
		return Device{}, errors.New("must have an IP address or a full host name, and no URL")
	}
	return device, nil
}
