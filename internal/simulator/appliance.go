package simulator

import (
	"terraform-provider-oneview/internal/simulator/appliance"
)

// RaiseAlert is [appliance.Family.RaiseAlert].
func (s *Simulator) RaiseAlert(uri string, values Document) string {
	return s.appliance.RaiseAlert(uri, values)
}

// CertificateOf is [appliance.CertificateOf].
func CertificateOf(host string, renewals int) string { return appliance.CertificateOf(host, renewals) }

// Passphrases is [appliance.Family.Passphrases].
func (s *Simulator) Passphrases(uri string) (authentication, privacy string) {
	return s.appliance.Passphrases(uri)
}

// SecretAt is [appliance.Family.SecretAt].
func (s *Simulator) SecretAt(uri string) string { return s.appliance.SecretAt(uri) }
