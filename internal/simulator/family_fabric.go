package simulator

type fabricState struct{}

func (s *Simulator) serveFabric() { s.serveReadOnly(EnclosureGroupsPath) }

func (s *Simulator) addFabricInventory() {}

// FabricSwitches choose where no public source settles what an appliance does.
type FabricSwitches struct{}
