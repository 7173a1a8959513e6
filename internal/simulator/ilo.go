package simulator

// ILOPassword is the password that a profile or template has set for an iLO
// account: "Administrator" or the userName of a local account. "Directory" and
// "KeyManager" give the passwords of those settings.
func (s *Simulator) ILOPassword(profileURI, account string) string {
	s.lock()
	defer s.mu.Unlock()
	return s.iloPasswords[profileURI][account]
}
