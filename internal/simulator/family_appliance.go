package simulator

type applianceState struct{}

func (s *Simulator) serveAppliance() {}

func (s *Simulator) addApplianceInventory() {}

// ApplianceSwitches choose where no public source settles what an appliance does.
type ApplianceSwitches struct{}
