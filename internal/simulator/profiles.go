package simulator

// ILOPassword is [profiles.Family.ILOPassword].
func (s *Simulator) ILOPassword(profileURI, account string) string {
	return s.profiles.ILOPassword(profileURI, account)
}

// DataMarkers is [profiles.Family.DataMarkers].
func (s *Simulator) DataMarkers() map[string]string { return s.profiles.DataMarkers() }
