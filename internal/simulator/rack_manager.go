package simulator

import "net/http"

// RackManagersPath is the collection of rack managers.
const RackManagersPath = "/rest/rack-managers"

// The rack manager in the inventory.
const (
	RackManagerName    = "Superdome1"
	RackManagerAddress = "198.51.100.30"
)

var (
	addRackManagerShape = record(credentialFields, flags("force"), links("initialScopeUris", ScopesPath))
	// HPE's clients spell the flag in both ways.
	refreshRackManagerShape = listOf(record(texts("op path value"), credentialFields, flags("isForce isforce")))
)

func (s *Simulator) serveRackManagers() {
	s.serveReadOnly(RackManagersPath)
	s.handle(http.MethodPost, RackManagersPath, s.addRackManager)
	s.handle(http.MethodPatch, RackManagersPath+"/{id}", s.refreshRackManager)
	s.handle(http.MethodDelete, RackManagersPath+"/{id}", func(c *call) (reply, error) { return s.startRemoval(c, nil) })
}

// newRackManager is named after its serial number, and does not report its address.
func newRackManager(device string) object {
	uri, serial := inventoryURI(RackManagersPath, device), serialOf(device)
	return object{
		"type": "RackManagerV2", "uri": uri, "id": idOf(uri), "name": serial, "serialNumber": serial, "model": "Superdome Flex",
		"partNumber": "Q2N05A", "location": nil, "licensingIntent": "OneViewStandard", "state": "Monitored", "status": "OK",
		"refreshState": "NotRefreshing", "supportState": "Disabled", "supportDataCollectionState": nil, "supportDataCollectionType": nil,
		"remoteSupportUri": "/rest/support/rack-managers/" + idOf(uri), "supportDataCollectionsUri": "/rest/support/data-collections?deviceID=" + idOf(uri),
	}
}

func (s *Simulator) addRackManager(c *call) (reply, error) {
	request, err := s.decodeObject(c, addRackManagerShape)
	if err == nil {
		err = checkCredentialsGiven(request)
	}
	if err != nil {
		return reply{}, err
	}
	host := request.text("hostname")
	doc := newRackManager(s.deviceAt(host)).set(request.pick("initialScopeUris"))
	if s.isOwnName(host) {
		doc["name"] = host
	}
	return s.startAdd(c, request, doc, func() object { return s.docs[doc.uri()] }, func() { s.putScoped(doc) })
}

func (s *Simulator) refreshRackManager(c *call) (reply, error) {
	body, err := s.decode(c, refreshRackManagerShape)
	if err == nil {
		err = s.checkWritable(c, c.Header.Get("If-Match"))
	}
	if err != nil {
		return reply{}, err
	}
	operations := asObjects(body)
	if len(operations) != 1 || operations[0].text("op") != "RefreshRackManagerOp" {
		return reply{}, invalid("INVALID_PATCH", "The request must have one operation, RefreshRackManagerOp.")
	}
	// A loaded one has no address to compare with.
	isIt := func(host string) bool { return s.loaded[c.uri] || newRackManager(s.deviceAt(host)).uri() == c.uri }
	return s.startRefresh(c, operations[0], isIt, func(string) {})
}
