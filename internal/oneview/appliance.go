package oneview

// DirectoryPort is that of LDAP over TLS.
const DirectoryPort = "636"

// Directory is where, and how, the users of a directory are found.
type Directory struct {
	Name            string   `ov:"name"`
	Protocol        string   `ov:"authProtocol"`
	BaseDN          string   `ov:"baseDN"`
	NamingAttribute string   `ov:"userNamingAttribute"`
	Units           []string `ov:"orgUnits"`
	Servers         []struct {
		Host string `ov:"directoryServerIpAddress"`
		Port string `ov:"directoryServerSSLPortNumber"`
	} `ov:"directoryServers"`
}

// LoginPolicy is the part of the login settings that can keep somebody out.
type LoginPolicy struct {
	AllowLocal       bool   `ov:"allowLocalLogin"`
	DefaultDirectory string `ov:"defaultLoginDomain.name"`
}

// ManagementInterface is the interface by which the appliance is reached.
type ManagementInterface struct {
	MAC            string `ov:"applianceNetworks[interfaceName=Appliance].macAddress"`
	Hostname       string `ov:"applianceNetworks[interfaceName=Appliance].hostname"`
	IPv4Type       string `ov:"applianceNetworks[interfaceName=Appliance].ipv4Type"`
	Address        string `ov:"applianceNetworks[interfaceName=Appliance].app1Ipv4Addr"`
	VirtualAddress string `ov:"applianceNetworks[interfaceName=Appliance].virtIpv4Addr"`
	SecondAddress  string `ov:"applianceNetworks[interfaceName=Appliance].app2Ipv4Addr"`
	Gateway        string `ov:"applianceNetworks[interfaceName=Appliance].ipv4Gateway"`
	Mask           string `ov:"applianceNetworks[interfaceName=Appliance].ipv4Subnet"`
}

// IsWhole reports whether it has all that keeps the appliance reachable.
func (m ManagementInterface) IsWhole() bool {
	hasAddress := m.Address+m.VirtualAddress != "" && m.Mask != ""
	return m.MAC != "" && m.Hostname != "" && m.IPv4Type != "" && (m.IPv4Type != "STATIC" || hasAddress)
}
