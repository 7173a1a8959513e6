package hardware

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"terraform-provider-oneview/internal/simulator/core"
	"terraform-provider-oneview/internal/simulator/devices"
	"terraform-provider-oneview/internal/simulator/rest"
	"terraform-provider-oneview/internal/simulator/view"
)

var (
	addServerShape = core.Record(devices.CredentialFields, core.Flags("force restore"),
		core.Links("initialScopeUris", rest.ScopesPath),
		core.Enum("configurationState", "Managed Monitored"), licensingField)
	licensingField = core.Enum("licensingIntent", "OneView OneViewNoiLO OneViewStandard")
)

func (s *Family) serveRackServers() {
	s.Handle(http.MethodPost, rest.HardwarePath, s.addRackServer)
	s.Handle(http.MethodDelete, rest.HardwarePath+"/{id}", func(c *core.Call) (core.Reply, error) {
		if view.IsBlade(c.Doc) {
			return core.Reply{}, core.Invalid("OPERATION_NOT_SUPPORTED",
				"%s is a blade, which is removed only with its enclosure.", core.Mention(c.Doc))
		}
		return s.devices.StartRemoval(c, []core.Object{c.Doc})
	})
}

// checkLicence refuses a licence that does not suit a managed, or a monitored, device.
func checkLicence(request core.Object, monitored bool) error {
	licence := request.Text("licensingIntent")
	if licence == "" || monitored != (licence == "OneViewStandard") {
		return core.Invalid("INVALID_LICENSING_INTENT", "The licensingIntent %q is not valid here.", licence).
			Detail("Managed hardware takes OneView or OneViewNoiLO, and monitored hardware OneViewStandard.")
	}
	return nil
}

func (s *Family) addRackServer(c *core.Call) (core.Reply, error) {
	request, err := s.DecodeObject(c, addServerShape)
	if err != nil {
		return core.Reply{}, err
	}
	monitored := request.Text("configurationState") == "Monitored"
	if err := cmp.Or(devices.CheckCredentialsGiven(request), checkLicence(request, monitored)); err != nil {
		return core.Reply{}, err
	}
	host := request.Text("hostname")
	device := s.devices.DeviceAt(host)
	return s.devices.StartAdd(c, request, core.Object{
		"uri": core.InventoryURI(rest.HardwarePath, device),
	}, func() core.Object { return s.serverAt(host) }, func() {
		s.discoverHardwareType(RackTypeName, rackType())
		server := s.addServer(device, RackTypeName, s.devices.Resolve(host),
			request.Pick("licensingIntent", "initialScopeUris").Set(core.Object{
				"position": 0, "locationUri": nil, "serverGroupUri": nil, "portMap": nil,
			}))
		// It is named after its iLO, not after the address by which it was added.
		if s.devices.IsOwnName(host) {
			server.Child("mpHostInfo")["mpHostName"] = host
		}
		server["name"] = server.Child("mpHostInfo")["mpHostName"]
		if monitored {
			server["state"] = "Monitored"
		}
	})
}

// serverAt returns the server whose iLO is at a host, if the appliance has it.
func (s *Family) serverAt(host string) core.Object {
	servers := s.Members(rest.HardwarePath)
	i := slices.IndexFunc(servers, func(server core.Object) bool {
		return server.URI() == core.InventoryURI(rest.HardwarePath, s.devices.DeviceAt(host)) ||
			server.Child("mpHostInfo").Text("mpHostName") == host ||
			core.Find(server.Child("mpHostInfo").Objects("mpIpAddresses"), "address", s.devices.Resolve(host)) != nil
	})
	if i < 0 {
		return nil
	}
	return servers[i]
}

// RenameAfterILO gives a rack server that is named after its iLO the host name
// that its profile gives the iLO.
func (s *Family) RenameAfterILO(server, profile core.Object) {
	ilo, settings := server.Child("mpHostInfo"), profile.Child("managementProcessor")
	name := core.Find(settings.Objects("mpSettings"), "settingType", "Hostname").Child("args").Text("hostName")
	if name != "" && settings.Flag("manageMp") && ilo != nil && !view.IsBlade(server) &&
		server.Name() == ilo.Text("mpHostName") {
		name = strings.ReplaceAll(name, "{serverProfileName}", profile.Name())
		ilo["mpHostName"] = name
		s.Change(server.URI(), core.Object{"name": name})
	}
}
