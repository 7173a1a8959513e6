package hardware

import (
	"net/http"

	"terraform-provider-oneview/internal/simulator/core"
	"terraform-provider-oneview/internal/simulator/devices"
	"terraform-provider-oneview/internal/simulator/rest"
)

// The rack manager in the inventory.
const (
	RackManagerName    = "Superdome1"
	RackManagerAddress = "198.51.100.30"
)

const partitionTypeName = "Superdome Flex 1"

var (
	addRackManagerShape = core.Record(devices.CredentialFields, core.Flags("force"),
		core.Links("initialScopeUris", rest.ScopesPath))
	// HPE's clients spell the flag in both ways.
	refreshRackManagerShape = core.ListOf(core.Record(core.Texts("op path value"), devices.CredentialFields,
		core.Flags("isForce isforce")))
)

func (s *Family) serveRackManagers() {
	s.ServeReadOnly(rest.RackManagersPath)
	s.Handle(http.MethodPost, rest.RackManagersPath, s.addRackManager)
	s.Handle(http.MethodPatch, rest.RackManagersPath+"/{id}", s.refreshRackManager)
	s.Handle(http.MethodDelete, rest.RackManagersPath+"/{id}", func(c *core.Call) (core.Reply, error) {
		return s.devices.StartRemoval(c, s.partitionsOf(c.Doc))
	})
	s.Handle(http.MethodGet, rest.RackManagersPath+"/{id}/partitions", s.listPartitions)
}

func partitionName(manager core.Object) string { return manager.Text("serialNumber") + ", npar 0" }

// partitionsOf returns the servers of a rack manager. One that a client has added has one.
func (s *Family) partitionsOf(manager core.Object) []core.Object {
	return s.MembersWith(rest.HardwarePath, "uri", core.InventoryURI(rest.HardwarePath, partitionName(manager)))
}

func (s *Family) addPartition(manager core.Object) {
	s.discoverHardwareType(partitionTypeName, rackType().Set(manager.Pick("model")))
	s.addServer(partitionName(manager), partitionTypeName, "", core.Object{
		"position": 0, "locationUri": nil, "serverGroupUri": nil, "portMap": nil,
	})
}

func (s *Family) listPartitions(c *core.Call) (core.Reply, error) {
	var partitions []core.Object
	for _, server := range s.partitionsOf(c.Doc) {
		partitions = append(partitions, server.Pick("name", "powerState", "status").Set(core.Object{
			"uri": c.Path + "/" + server.Text("uuid"), "rackManagerId": c.Doc["id"], "serverHardwareUri": server.URI(),
		}))
	}
	return s.Page(c, &core.Kind{Path: c.Path}, partitions)
}

// newRackManager is named after its serial number, and does not report its address.
func newRackManager(device string) core.Object {
	uri, serial := core.InventoryURI(rest.RackManagersPath, device), devices.SerialOf(device)
	return core.Object{
		"type": "RackManagerV2", "uri": uri, "id": core.IDOf(uri), "name": serial, "serialNumber": serial,
		"model":      "Superdome Flex",
		"partNumber": "Q2N05A", "location": nil, "licensingIntent": "OneViewStandard", "state": "Monitored", "status": "OK",
		"refreshState": "NotRefreshing", "supportState": "Disabled", "supportDataCollectionState": nil,
		"supportDataCollectionType": nil,
		"remoteSupportUri":          "/rest/support/rack-managers/" + core.IDOf(uri),
		"supportDataCollectionsUri": "/rest/support/data-collections?deviceID=" + core.IDOf(uri),
	}
}

func (s *Family) addRackManager(c *core.Call) (core.Reply, error) {
	request, err := s.DecodeObject(c, addRackManagerShape)
	if err == nil {
		err = devices.CheckCredentialsGiven(request)
	}
	if err != nil {
		return core.Reply{}, err
	}
	host := request.Text("hostname")
	doc := newRackManager(s.devices.DeviceAt(host)).Set(request.Pick("initialScopeUris"))
	if s.devices.IsOwnName(host) {
		doc["name"] = host
	}
	return s.devices.StartAdd(c, request, doc, func() core.Object { return s.Docs[doc.URI()] },
		func() { s.addPartition(s.PutScoped(doc)) })
}

func (s *Family) refreshRackManager(c *core.Call) (core.Reply, error) {
	body, err := s.Decode(c, refreshRackManagerShape)
	if err == nil {
		err = s.CheckWritable(c, c.Header.Get("If-Match"))
	}
	if err != nil {
		return core.Reply{}, err
	}
	operations := core.AsObjects(body)
	if len(operations) != 1 || operations[0].Text("op") != "RefreshRackManagerOp" {
		return core.Reply{}, core.Invalid("INVALID_PATCH", "The request must have one operation, RefreshRackManagerOp.")
	}
	// A loaded one has no address to compare with.
	isIt := func(host string) bool {
		return s.Loaded[c.URI] || newRackManager(s.devices.DeviceAt(host)).URI() == c.URI
	}
	return s.devices.StartRefresh(c, operations[0], isIt, func(string) {})
}
