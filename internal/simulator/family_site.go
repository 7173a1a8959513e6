package simulator

type siteState struct{}

func (s *Simulator) serveSite() { s.serveReadOnly(FirmwarePath) }

func (s *Simulator) addSiteInventory() {}

// SiteSwitches choose where no public source settles what an appliance does.
type SiteSwitches struct{}
