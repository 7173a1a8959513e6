// Package devices simulates logging in to the devices on the management network. It dials nothing.
package devices

import (
	"hash/fnv"
	"net/netip"
	"regexp"
	"strings"

	"terraform-provider-oneview/internal/simulator/core"
)

// Family is the management network. At any address there is a device of
// whichever kind is asked for, such as an iLO or an Onboard Administrator.
type Family struct {
	*core.Engine

	devicePasswords map[string]string // by address
	deviceNames     map[string]string // the address behind a DNS name
	movedDevices    map[string]string // the first address of a device, by its present one
}

// New adds the family to an engine.
func New(engine *core.Engine) *Family {
	s := &Family{Engine: engine}
	s.register()
	return s
}

func (s *Family) register() {
	s.devicePasswords = map[string]string{}
	s.deviceNames = map[string]string{}
	s.movedDevices = map[string]string{}
}

// ClaimedAddress is that of a device which another manager holds, so that adding it needs force.
const ClaimedAddress = "198.51.100.99"

// SilentAddress is in 203.0.113.0/24, where no device answers.
const SilentAddress = "203.0.113.1"

var (
	silentNetwork = netip.MustParsePrefix("203.0.113.0/24")
	DNSName       = regexp.MustCompile(`^[A-Za-z0-9]([A-Za-z0-9.-]*[A-Za-z0-9])?$`)

	CredentialFields = core.Texts("hostname username password")
)

// SetDevicePassword makes the device at an address refuse every other password.
// Until then it takes any.
func (s *Family) SetDevicePassword(address, password string) {
	s.LockFor("SetDevicePassword")
	defer s.Unlock()
	s.devicePasswords[s.Resolve(address)] = password
}

// NameDevice gives an address a DNS name, of which the device knows nothing.
func (s *Family) NameDevice(address, name string) {
	s.LockFor("NameDevice")
	defer s.Unlock()
	s.deviceNames[name] = address
}

// MoveDevice gives a device a new address. The appliance learns it from a refresh.
func (s *Family) MoveDevice(from, to string) {
	s.LockFor("MoveDevice")
	defer s.Unlock()
	s.movedDevices[to] = from
}

// Resolve gives the address behind a host name. An unknown name has one of its own.
func (s *Family) Resolve(host string) string {
	if address, err := netip.ParseAddr(host); err == nil {
		return address.String()
	}
	if address, ok := s.deviceNames[strings.ToLower(host)]; ok {
		return address
	}
	hash := fnv.New32()
	_, _ = hash.Write([]byte(strings.ToLower(host)))
	return BenchmarkAddress(19, int(hash.Sum32()&0xffff|0x8000))
}

// IsOwnName reports whether a host is a name that its device knows as its own.
func (s *Family) IsOwnName(host string) bool {
	_, err := netip.ParseAddr(host)
	return err != nil && s.deviceNames[host] == ""
}

// DeviceAt identifies the device at a host, by the address that it first had.
func (s *Family) DeviceAt(host string) string {
	first, moved := s.movedDevices[s.Resolve(host)]
	if moved {
		return first
	}
	return s.Resolve(host)
}

func CheckCredentialsGiven(request core.Object) error {
	for _, key := range []string{"hostname", "username", "password"} {
		if !request.Has(key) {
			return core.Invalid("MISSING_REQUIRED_FIELD", "The %s is required.", key)
		}
	}
	host := request.Text("hostname")
	_, err := netip.ParseAddr(host)
	if err != nil && !DNSName.MatchString(host) {
		return core.Invalid("INVALID_ADDR", "%q is not a host name or an IP address.", host)
	}
	return nil
}

func (s *Family) LogInToDevice(request core.Object) error {
	host := request.Text("hostname")
	address := s.Resolve(host)
	parsed, _ := netip.ParseAddr(address)
	if silentNetwork.Contains(parsed) {
		return core.Invalid("DEVICE_UNREACHABLE", "The appliance cannot reach %s.", host).
			Advise("Check the address and the network, and try again.")
	}
	want, ok := s.devicePasswords[address]
	if ok && want != request.Text("password") {
		return core.Invalid("INVALID_CREDENTIALS", "%s refused the user name or password.", host).
			Advise("Give the credentials of an administrator.")
	}
	return nil
}

// StartAdd starts the task that adds a device. Known finds it if it is there already.
func (s *Family) StartAdd(
	c *core.Call, request, doc core.Object, known func() core.Object, add func(),
) (core.Reply, error) {
	check := func() error {
		if err := s.LogInToDevice(request); err != nil {
			return err
		}
		there := known()
		if there != nil {
			return core.Invalid("RESOURCE_ALREADY_MANAGED", "%s has already been added to this appliance.", core.Mention(there)).
				Advise("No action is needed.")
		}
		if s.Resolve(request.Text("hostname")) == ClaimedAddress && !request.Flag("force") {
			return core.Invalid("MANAGED_BY_ANOTHER", "%s is managed by another system.", request.Text("hostname")).
				Advise("Remove it from that system, or force the add.")
		}
		return nil
	}
	// Until the device has answered, the appliance knows it only by its address.
	return s.Start(c, core.Job{
		Name: core.TaskCreate, Resource: core.Object{"uri": doc.URI(), "name": request["hostname"]}, Check: check,
		Apply: func() error {
			err := check()
			if err == nil {
				add()
			}
			return err
		},
	})
}

// StartRefresh starts a refresh, which logs in anew if the request has credentials.
// IsIt tells whether the device at a host is the resource.
func (s *Family) StartRefresh(
	c *core.Call, request core.Object, isIt func(host string) bool, refreshed func(host string),
) (core.Reply, error) {
	logsIn := request.Has("hostname") || request.Has("username") || request.Has("password")
	if logsIn {
		if err := CheckCredentialsGiven(request); err != nil {
			return core.Reply{}, err
		}
	}
	host := request.Text("hostname")
	return s.Start(c, core.Job{Name: core.TaskRefresh, Resource: c.Doc, Apply: func() error {
		if logsIn {
			if err := s.LogInToDevice(request); err != nil {
				return err
			}
			if !isIt(host) {
				return core.Invalid("DEVICE_MISMATCH", "The device at %s is not %s.", host, core.Mention(c.Doc))
			}
			refreshed(host)
		}
		s.Change(c.URI, core.Object{"refreshState": "NotRefreshing"})
		return nil
	}})
}

// DecodeRefresh reads the body of a PUT to refreshState.
func (s *Family) DecodeRefresh(c *core.Call, more core.Fields) (core.Object, error) {
	request, err := s.DecodeObject(c, core.Record(core.Texts("refreshState"), more))
	if err != nil {
		return nil, err
	}
	if request.Text("refreshState") != "RefreshPending" {
		return nil, core.Invalid("INVALID_REFRESH_STATE", "The refreshState must be RefreshPending.")
	}
	return request, s.CheckIdle(c.URI)
}

// StartRemoval starts the task that removes a device, unless a profile is on one of its servers.
func (s *Family) StartRemoval(c *core.Call, servers []core.Object) (core.Reply, error) {
	if err := s.CheckWritable(c, c.Header.Get("If-Match")); err != nil {
		return core.Reply{}, err
	}
	work := core.Job{Name: core.TaskDelete, Resource: c.Doc, Apply: func() error {
		for _, server := range servers {
			profile := s.Linked(server, "serverProfileUri")
			if profile != nil {
				return core.Invalid("RESOURCE_IN_USE", "%s cannot be removed because %s is assigned to %s.", core.Mention(c.Doc),
					core.Mention(profile), core.Mention(server)).
					Advise("Delete or unassign the profile and try again.")
			}
		}
		for _, server := range servers {
			s.Forget(server.URI())
		}
		s.Forget(c.URI)
		return nil
	}}
	return s.Start(c, work)
}

func SerialOf(device string) string { return "SIM" + strings.ToUpper(core.InventoryID(device)[:7]) }

func CheckHostSyntax(host string) error {
	_, err := netip.ParseAddr(host)
	if err != nil && !DNSName.MatchString(host) {
		return core.Invalid("INVALID_ADDRESS", "%q is neither an IP address nor a host name.", host)
	}
	return nil
}

func (s *Family) CheckReachable(host string) error {
	// With no password to compare, all that can fail is the connection.
	return s.LogInToDevice(core.Object{"hostname": host, "password": s.devicePasswords[s.Resolve(host)]})
}

// BenchmarkAddress is in 198.18.0.0/15, which is reserved and holds a large inventory.
func BenchmarkAddress(second byte, n int) string {
	return netip.AddrFrom4([4]byte{198, second, byte(n >> 8 & 0xff), byte(n & 0xff)}).String()
}
