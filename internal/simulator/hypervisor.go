package simulator

// AddClusterHost is [hypervisor.Family.AddClusterHost].
func (s *Simulator) AddClusterHost(profileURI, name string) {
	s.hypervisor.AddClusterHost(profileURI, name)
}
