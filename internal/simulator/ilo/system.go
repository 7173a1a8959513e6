package ilo

import (
	"net/http"
	"strings"

	"terraform-provider-oneview/internal/simulator/core"
	"terraform-provider-oneview/internal/simulator/view"
)

const systemPath = "/redfish/v1/Systems/1"

func (s *Family) serveSystem() {
	s.serve(http.MethodGet, systemPath, func(c *call) core.Reply { return ok(s.system(c.server)) })
}

func (s *Family) system(server core.Object) core.Object {
	power := "Off"
	if view.IsRunning(server) {
		power = "On"
	}
	return link(systemPath).Set(core.Object{
		"@odata.type": "#ComputerSystem.v1_17_0.ComputerSystem", "Id": "1", "Name": "Computer System",
		"Model": server.Text("model"), "SerialNumber": server.Text("serialNumber"),
		"UUID": strings.ToUpper(server.Text("uuid")), "PowerState": power, "Boot": s.bootOverride(server),
		"Oem": core.Object{"Hpe": core.Object{"PostState": s.postState(server)}},
	})
}

func (s *Family) postState(server core.Object) string {
	switch {
	case !view.IsRunning(server):
		return "PowerOff"
	case s.activity.IsBooting(server.URI()):
		return "InPost"
	}
	return "FinishedPost"
}
