package simulator

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
)

var (
	addServerShape = record(credentialFields, flags("force restore"), links("initialScopeUris", ScopesPath),
		enum("configurationState", "Managed Monitored"), licensingField)
	licensingField = enum("licensingIntent", "OneView OneViewNoiLO OneViewStandard")
)

func (s *Simulator) serveRackServers() {
	s.handle(http.MethodPost, HardwarePath, s.addRackServer)
	s.handle(http.MethodDelete, HardwarePath+"/{id}", func(c *call) (reply, error) {
		if isBlade(c.doc) {
			return reply{}, invalid("OPERATION_NOT_SUPPORTED", "%s is a blade, which is removed only with its enclosure.", mention(c.doc))
		}
		return s.startRemoval(c, []object{c.doc})
	})
}

// checkLicence refuses a licence that does not suit a managed, or a monitored, device.
func checkLicence(request object, monitored bool) error {
	if licence := request.text("licensingIntent"); licence == "" || monitored != (licence == "OneViewStandard") {
		return invalid("INVALID_LICENSING_INTENT", "The licensingIntent %q is not valid here.", licence).
			detail("Managed hardware takes OneView or OneViewNoiLO, and monitored hardware OneViewStandard.")
	}
	return nil
}

func (s *Simulator) addRackServer(c *call) (reply, error) {
	request, err := s.decodeObject(c, addServerShape)
	if err != nil {
		return reply{}, err
	}
	monitored := request.text("configurationState") == "Monitored"
	if err := cmp.Or(checkCredentialsGiven(request), checkLicence(request, monitored)); err != nil {
		return reply{}, err
	}
	host := request.text("hostname")
	device := s.deviceAt(host)
	return s.startAdd(c, request, object{"uri": inventoryURI(HardwarePath, device)}, func() object { return s.serverAt(host) }, func() {
		s.discoverHardwareType(RackTypeName, rackType())
		server := s.addServer(device, RackTypeName, s.resolve(host), request.pick("licensingIntent", "initialScopeUris").set(object{
			"position": 0, "locationUri": nil, "serverGroupUri": nil, "portMap": nil,
		}))
		// It is named after its iLO, not after the address by which it was added.
		if s.isOwnName(host) {
			server.child("mpHostInfo")["mpHostName"] = host
		}
		server["name"] = server.child("mpHostInfo")["mpHostName"]
		if monitored {
			server["state"] = "Monitored"
		}
	})
}

// serverAt returns the server whose iLO is at a host, if the appliance has it.
func (s *Simulator) serverAt(host string) object {
	servers := s.members(HardwarePath)
	i := slices.IndexFunc(servers, func(server object) bool {
		return server.uri() == inventoryURI(HardwarePath, s.deviceAt(host)) || server.child("mpHostInfo").text("mpHostName") == host ||
			find(server.child("mpHostInfo").objects("mpIpAddresses"), "address", s.resolve(host)) != nil
	})
	if i < 0 {
		return nil
	}
	return servers[i]
}

// renameAfterILO gives a rack server that is named after its iLO the host name
// that its profile gives the iLO.
func (s *Simulator) renameAfterILO(server, profile object) {
	ilo, settings := server.child("mpHostInfo"), profile.child("managementProcessor")
	name := find(settings.objects("mpSettings"), "settingType", "Hostname").child("args").text("hostName")
	if name != "" && settings.flag("manageMp") && ilo != nil && !isBlade(server) && server.name() == ilo.text("mpHostName") {
		name = strings.ReplaceAll(name, "{serverProfileName}", profile.name())
		ilo["mpHostName"] = name
		s.change(server.uri(), object{"name": name})
	}
}
