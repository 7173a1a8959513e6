package simulator

import "net/netip"

// siteState is what lies behind the documents of address pools, firmware and hypervisors.
type siteState struct {
	allocated map[string][]netip.Addr // by range URI
}

func (s *Simulator) serveSite() {
	s.serveAddressPools()
	s.serveReadOnly(FirmwarePath)
}

func (s *Simulator) addSiteInventory() {}

// SiteSwitches choose where no public source settles what an appliance does.
type SiteSwitches struct{}
