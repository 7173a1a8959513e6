package simulator

import "net/netip"

// siteState is what lies behind the documents of address pools and hypervisors.
type siteState struct {
	allocated        map[string][]netip.Addr // by range URI
	managerPasswords map[string]string       // by hypervisor manager URI
}

func (s *Simulator) serveSite() {
	s.managerPasswords = map[string]string{}
	s.serveAddressPools()
	s.serveSwitchGroups()
	s.serveCertificates()
	s.serveHypervisorManagers()
	s.serveClusterProfiles()
}

func (s *Simulator) addSiteInventory() {
	s.addSwitchTypes()
	s.put(defaultTemplateURI, newConnectionTemplate(idOf(defaultTemplateURI), defaultBandwidth()))
}
