package simulator

import (
	"net/http"
	"slices"
	"strings"
)

const hardwarePageSize = 32

func (s *Simulator) serveHardware() {
	s.serveReads(&kind{path: HardwarePath, pageSize: hardwarePageSize})
	s.serveReadOnly(HardwareTypesPath)
	s.handle(http.MethodPut, HardwarePath+"/{id}/powerState", s.setPower)
	s.handle(http.MethodGet, HardwarePath+"/{id}/localStorage", s.smartStorageInventory)
	s.handle(http.MethodGet, HardwarePath+"/{id}/localStorageV2", s.redfishStorageInventory)
	s.serveHardwareControls()
}

func isBlade(server object) bool { return server.has("locationUri") }

// isRackType goes by a form factor such as 2U in old releases, which name no platform.
func isRackType(hardwareType object) bool {
	return hardwareType.text("platform") == "RackServer" || !hardwareType.has("platform") && strings.HasSuffix(hardwareType.text("formFactor"), "U")
}

// isRunning is false for a server in an unknown state, so a dead one blocks no move.
func isRunning(server object) bool {
	return slices.Contains([]string{"On", "PoweringOn", "PoweringOff", "Resetting"}, server.text("powerState"))
}

func hasILOAddress(server object) bool {
	return slices.ContainsFunc(server.child("mpHostInfo").objects("mpIpAddresses"), func(address object) bool {
		return address.has("address") && !strings.HasPrefix(address.text("type"), "LinkLocal")
	})
}
