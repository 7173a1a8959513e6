package tenant

import (
	"fmt"
	"net"
	"regexp"
	"slices"
	"strings"
	"sync"

	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/simulator"
)

// remoteCertificatesPath makes the appliance connect to the host that follows it.
const remoteCertificatesPath = "/rest/certificates/https/remote/"

// The keys under which the kinds of device take a login, in lower case.
var (
	addressKeys  = []string{"hostname", "host", "repositoryuri"}
	userKeys     = []string{"username", "snmpusername"}
	passwordKeys = []string{"password", "snmpauthstring", "snmpprivstring"}
)

// borrowed is a lent device that stands in for the one at an address of the test's.
type borrowed struct {
	Device
	shownAddress, shownUser string
	// uri and name are the appliance's, once it has added the device.
	uri, name string
}

// borrowedDevices has those of one test. Each new address gets the next free device of its kind.
type borrowedDevices struct {
	mu        sync.Mutex
	free      []Device
	used      []*borrowed
	renamings []renaming
}

// A renaming shows the test's word for one of the appliance's.
type renaming struct {
	actual *regexp.Regexp
	shown  string
}

func (c *borrowedDevices) rename(actual, shown string) {
	c.renamings = append(c.renamings, renaming{regexp.MustCompile(`\b` + regexp.QuoteMeta(actual) + `\b`), shown})
}

// assign returns the device for an address, and takes a free one if it is new. The caller holds the lock.
func (c *borrowedDevices) assign(kind DeviceKind, shownAddress string) (*borrowed, error) {
	known := c.find(func(r *borrowed) bool { return r.Kind == kind && strings.EqualFold(r.shownAddress, shownAddress) })
	if known != nil {
		return known, nil
	}
	i := slices.IndexFunc(c.free, func(device Device) bool { return device.Kind == kind })
	if i < 0 {
		return nil, lack(fmt.Sprintf("needs more in %s: a line for the %s %q", EnvSpareDevices, kind, shownAddress))
	}
	filled := &borrowed{Device: c.free[i], shownAddress: shownAddress}
	c.free = slices.Delete(c.free, i, i+1)
	c.used = append(c.used, filled)
	if slices.Contains(fileKinds, kind) {
		c.renameFile(filled)
	} else {
		c.rename(filled.Address, shownAddress)
	}
	return filled, nil
}

func (c *borrowedDevices) find(wanted func(*borrowed) bool) *borrowed {
	if i := slices.IndexFunc(c.used, wanted); i >= 0 {
		return c.used[i]
	}
	return nil
}

func (c *borrowedDevices) isEmpty() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return len(c.used) == 0
}

// dial puts a lent device's address and login in a request, in place of the test's.
// Only a request that adds a device, or fetches its certificate, may name a new one.
func (c *borrowedDevices) dial(r *request) (err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if host, fetches := strings.CutPrefix(r.path, remoteCertificatesPath); fetches {
		if r.device, err = c.assign(VCenter, host); err == nil {
			r.path = remoteCertificatesPath + r.device.Address
		}
		return err
	}
	k, object := kindOf(r.path)
	if k.device == "" {
		return nil
	}
	kind, address := k.device, ""
	mapLogin(k, r.body, func(key, text string) string {
		if slices.Contains(addressKeys, key) {
			address = text
		} else if key == "snmpusername" {
			kind = Cisco
		}
		return text
	})
	if r.creates() && address == "" {
		return cannotMake(*r)
	} else if r.creates() {
		r.device, err = c.assign(kind, address)
	} else if r.device = c.find(func(r *borrowed) bool { return r.uri == object && object != "" }); r.device == nil && address != "" {
		err = notOurs(*r)
	}
	if r.device != nil {
		mapLogin(k, r.body, r.device.actualLogin)
	}
	return err
}

func (r *borrowed) actualLogin(key, text string) string {
	switch {
	case slices.Contains(addressKeys, key):
		return r.Address
	case slices.Contains(userKeys, key):
		r.shownUser = text
		return r.User
	case slices.Contains(passwordKeys, key):
		return r.Password
	}
	return text
}

// mapLogin edits each text that is not empty. A SAN manager has its keys as the
// names of entries, and two kinds have their address under a key of their own.
func mapLogin(k kind, body jsondoc.Value, edit func(lowerKey, text string) string) {
	unlessEmpty := func(key, text string) string {
		if key == "name" && k.device == VCenter || key == "address" && k.device == OnboardAdministrator {
			key = "hostname"
		}
		if text == "" {
			return ""
		}
		return edit(strings.ToLower(key), text)
	}
	for _, entry := range objectsAt(body, "connectionInfo") {
		entry["value"] = mapStrings(entry["value"], entry.String("name"), unlessEmpty)
	}
	mapStrings(body, "", unlessEmpty)
}

// enter notes what the appliance has made of a device.
func (c *borrowedDevices) enter(r *borrowed, doc jsondoc.Object) {
	c.mu.Lock()
	defer c.mu.Unlock()
	r.uri, r.name = doc.String("uri"), doc.String("name")
}

// shownName is what the simulator calls such a device, where a test can know that.
func (r *borrowed) shownName() string {
	switch {
	case r.Kind == Array:
		return simulator.ArrayName(r.shownAddress)
	case net.ParseIP(r.shownAddress) == nil && (r.Kind == ILO || r.Kind == RackManager):
		return r.shownAddress
	}
	return r.name
}

// showDevice gives an added device the test's name and user.
func (c *borrowedDevices) showDevice(doc jsondoc.Object) {
	c.mu.Lock()
	defer c.mu.Unlock()
	device := c.find(func(r *borrowed) bool { return r.uri != "" && r.uri == doc.String("uri") })
	if device == nil {
		return
	}
	mapLogin(kind{}, doc, func(key, text string) string {
		switch {
		case slices.Contains(userKeys, key) && text == device.User:
			return device.shownUser
		case (key == "name" || key == "mphostname") && text == device.name:
			return device.shownName()
		}
		return text
	})
}

func (c *borrowedDevices) shownText(text string) string {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, d := range c.renamings {
		text = d.actual.ReplaceAllLiteralString(text, d.shown)
	}
	return text
}
