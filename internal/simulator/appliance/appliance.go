// Package appliance simulates the appliance's own settings, users, labels, alerts and certificates.
package appliance

import (
	"crypto/ecdsa"
	"net/http"

	"terraform-provider-oneview/internal/simulator/core"
	"terraform-provider-oneview/internal/simulator/devices"
	"terraform-provider-oneview/internal/simulator/rest"
)

// Family holds the appliance's own settings, users, labels, alerts and certificates.
type Family struct {
	*core.Engine
	devices *devices.Family

	passwords map[string]string // by user name, in lower case
	// passphrases are those of the SNMPv3 users, by URI and then JSON key.
	passphrases map[string]core.Object
	// secrets has the password that each setting or directory was last given, by URI.
	secrets map[string]string
	// issuers has the subject of the authority that signed each directory server's certificate, by host.
	issuers map[string][]byte
	// requestKey is the private key of the latest certificate request.
	requestKey *ecdsa.PrivateKey
}

// New adds the family to an engine.
func New(engine *core.Engine, devices *devices.Family) *Family {
	s := &Family{Engine: engine, devices: devices}
	s.register()
	return s
}

func (s *Family) register() {
	s.passwords = map[string]string{core.Username: core.Password, core.ReadOnlyUsername: core.Password}
	s.passphrases = map[string]core.Object{}
	s.MayLogIn, s.MayWrite = s.userMayLogIn, s.userMayWrite
	s.secrets, s.issuers = map[string]string{}, map[string][]byte{}
	s.serveSettings(setting{
		method: http.MethodPut, uri: rest.SSHAccessPath, shape: sshAccessShape, prepare: prepareSSHAccess,
	})
	s.serveSettings(setting{
		method: http.MethodPost, uri: rest.TimeAndLocalePath, shape: timeShape, prepare: prepareTimeAndLocale,
	})
	s.serveDirectories()
	s.serveLoginSettings()
	s.serveAuthorities()
	s.serveOwnCertificate()
	s.serveOperations()
	s.serveBackups()
	s.serveLicenses()
	s.serveSNMP()
	s.serveUsers()
	s.serveLabels()
	s.serveCertificates()
	s.ServeReadOnly(rest.AlertsPath)
}

// AddInventory adds what a new appliance has.
func (s *Family) AddInventory() {
	for uri := range factorySettings {
		s.settingsAt(uri)
	}
	s.addBuiltInUsers()
	s.addAlerts()
}
