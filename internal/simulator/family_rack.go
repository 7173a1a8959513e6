package simulator

type rackState struct{}

func (s *Simulator) serveRacks() { s.serveReadOnly(EnclosuresPath) }

func (s *Simulator) addRackInventory() {}

// RackSwitches choose where no public source settles what an appliance does.
type RackSwitches struct{}
