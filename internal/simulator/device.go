package simulator

import (
	"hash/fnv"
	"net/netip"
	"regexp"
	"strings"
)

// ClaimedAddress is that of a device which another manager holds, so that adding it needs force.
const ClaimedAddress = "198.51.100.99"

// SilentAddress is in 203.0.113.0/24, where no device answers.
const SilentAddress = "203.0.113.1"

var (
	silentNetwork = netip.MustParsePrefix("203.0.113.0/24")
	dnsName       = regexp.MustCompile(`^[A-Za-z0-9]([A-Za-z0-9.-]*[A-Za-z0-9])?$`)

	credentialFields = texts("hostname username password")
)

// rackState is the management network. At any address there is a device of
// whichever kind is asked for: an iLO, an Onboard Administrator or a rack
// manager's controller.
type rackState struct {
	devicePasswords map[string]string // by address
	deviceNames     map[string]string // the address behind a DNS name
	movedDevices    map[string]string // the first address of a device, by its present one
}

func (s *Simulator) serveRacks() {
	s.rackState = rackState{devicePasswords: map[string]string{}, deviceNames: map[string]string{}, movedDevices: map[string]string{}}
	s.serveRackServers()
	s.serveEnclosures()
	s.serveRackManagers()
}

func (s *Simulator) addRackInventory() {
	for _, frame := range s.members(EnclosuresPath) {
		s.completeEnclosure(frame, "Synergy 12000 Frame", synergyInterconnectBays)
	}
	s.putScoped(newRackManager(RackManagerAddress).set(object{"name": RackManagerName}))
}

// SetDevicePassword makes the device at an address refuse every other password.
// Until then it takes any.
func (s *Simulator) SetDevicePassword(address, password string) {
	s.lock()
	defer s.mu.Unlock()
	s.devicePasswords[address] = password
}

// NameDevice gives an address a DNS name, of which the device knows nothing.
func (s *Simulator) NameDevice(address, name string) {
	s.lock()
	defer s.mu.Unlock()
	s.deviceNames[name] = address
}

// MoveDevice gives a device a new address. The appliance learns it from a refresh.
func (s *Simulator) MoveDevice(from, to string) {
	s.lock()
	defer s.mu.Unlock()
	s.movedDevices[to] = from
}

// resolve gives the address behind a host name. An unknown name has one of its own.
func (s *Simulator) resolve(host string) string {
	if address, err := netip.ParseAddr(host); err == nil {
		return address.String()
	}
	if address, ok := s.deviceNames[strings.ToLower(host)]; ok {
		return address
	}
	hash := fnv.New32()
	_, _ = hash.Write([]byte(strings.ToLower(host)))
	return benchmarkAddress(19, int(hash.Sum32()&0xffff|0x8000))
}

// isOwnName reports whether a host is a name that its device knows as its own.
func (s *Simulator) isOwnName(host string) bool {
	_, err := netip.ParseAddr(host)
	return err != nil && s.deviceNames[host] == ""
}

// deviceAt identifies the device at a host, by the address that it first had.
func (s *Simulator) deviceAt(host string) string {
	if first, moved := s.movedDevices[s.resolve(host)]; moved {
		return first
	}
	return s.resolve(host)
}

func checkCredentialsGiven(request object) error {
	for _, key := range []string{"hostname", "username", "password"} {
		if !request.has(key) {
			return invalid("MISSING_REQUIRED_FIELD", "The %s is required.", key)
		}
	}
	host := request.text("hostname")
	if _, err := netip.ParseAddr(host); err != nil && !dnsName.MatchString(host) {
		return invalid("INVALID_ADDR", "%q is not a host name or an IP address.", host)
	}
	return nil
}

func (s *Simulator) logInToDevice(request object) error {
	host := request.text("hostname")
	address := s.resolve(host)
	if parsed, _ := netip.ParseAddr(address); silentNetwork.Contains(parsed) {
		return invalid("DEVICE_UNREACHABLE", "The appliance cannot reach %s.", host).advise("Check the address and the network, and try again.")
	}
	if want, ok := s.devicePasswords[address]; ok && want != request.text("password") {
		return invalid("INVALID_CREDENTIALS", "%s refused the user name or password.", host).advise("Give the credentials of an administrator.")
	}
	return nil
}

// startAdd starts the task that adds a device. Known finds it if it is there already.
func (s *Simulator) startAdd(c *call, request, doc object, known func() object, add func()) (reply, error) {
	check := func() error {
		if err := s.logInToDevice(request); err != nil {
			return err
		}
		if there := known(); there != nil {
			return invalid("RESOURCE_ALREADY_MANAGED", "%s has already been added to this appliance.", mention(there)).advise("No action is needed.")
		}
		if s.resolve(request.text("hostname")) == ClaimedAddress && !request.flag("force") {
			return invalid("MANAGED_BY_ANOTHER", "%s is managed by another system.", request.text("hostname")).
				advise("Remove it from that system, or force the add.")
		}
		return nil
	}
	// Until the device has answered, the appliance knows it only by its address.
	return s.start(c, job{name: TaskCreate, resource: object{"uri": doc.uri(), "name": request["hostname"]}, check: check, apply: func() error {
		err := check()
		if err == nil {
			add()
		}
		return err
	}})
}

// startRefresh starts a refresh, which logs in anew if the request has credentials.
// IsIt tells whether the device at a host is the resource.
func (s *Simulator) startRefresh(c *call, request object, isIt func(host string) bool, refreshed func(host string)) (reply, error) {
	logsIn := request.has("hostname") || request.has("username") || request.has("password")
	if logsIn {
		if err := checkCredentialsGiven(request); err != nil {
			return reply{}, err
		}
	}
	host := request.text("hostname")
	return s.start(c, job{name: TaskRefresh, resource: c.doc, apply: func() error {
		if logsIn {
			if err := s.logInToDevice(request); err != nil {
				return err
			}
			if !isIt(host) {
				return invalid("DEVICE_MISMATCH", "The device at %s is not %s.", host, mention(c.doc))
			}
			refreshed(host)
		}
		s.change(c.uri, object{"refreshState": "NotRefreshing"})
		return nil
	}})
}

// decodeRefresh reads the body of a PUT to refreshState.
func (s *Simulator) decodeRefresh(c *call, more fields) (object, error) {
	request, err := s.decodeObject(c, record(texts("refreshState"), more))
	if err != nil {
		return nil, err
	}
	if request.text("refreshState") != "RefreshPending" {
		return nil, invalid("INVALID_REFRESH_STATE", "The refreshState must be RefreshPending.")
	}
	return request, s.checkIdle(c.uri)
}

// startRemoval starts the task that removes a device, unless a profile is on one of its servers.
func (s *Simulator) startRemoval(c *call, servers []object) (reply, error) {
	if err := s.checkWritable(c, c.Header.Get("If-Match")); err != nil {
		return reply{}, err
	}
	work := job{name: TaskDelete, resource: c.doc, apply: func() error {
		for _, server := range servers {
			if profile := s.linked(server, "serverProfileUri"); profile != nil {
				return invalid("RESOURCE_IN_USE", "%s cannot be removed because %s is assigned to %s.", mention(c.doc), mention(profile), mention(server)).
					advise("Delete or unassign the profile and try again.")
			}
		}
		for _, server := range servers {
			s.forget(server.uri())
		}
		s.forget(c.uri)
		return nil
	}}
	return s.start(c, work)
}

func serialOf(device string) string { return "SIM" + strings.ToUpper(inventoryID(device)[:7]) }
