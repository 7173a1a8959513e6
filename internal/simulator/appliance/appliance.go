// Package appliance simulates the appliance's own settings, users, labels, alerts and certificates.
package appliance

import (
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
	s.serveSettings(http.MethodPut, rest.SSHAccessPath, sshAccessShape, prepareSSHAccess)
	s.serveSettings(http.MethodPost, rest.TimeAndLocalePath, timeShape, prepareTimeAndLocale)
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
