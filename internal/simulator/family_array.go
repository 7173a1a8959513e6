package simulator

type arrayState struct{}

func (s *Simulator) addArrayInventory() {}

// ArraySwitches choose where no public source settles what an appliance does.
type ArraySwitches struct{}
