package simulator

import "net/http"

const volumePageSize = 10

var hostOSTypes = []string{
	"RHE Linux (5.x, 6.x, 7.x)", "SuSE (10.x, 11.x, 12.x)", "VMware (ESXi)", "Windows 2012 / WS2012 R2", "Windows Server 2016",
}

func (s *Simulator) serveSAN() {
	s.serveReadOnly(StorageSystemsPath, StoragePoolsPath, VolumeTemplatesPath)
	s.serveReads(&kind{path: VolumesPath, pageSize: volumePageSize})
	s.handle(http.MethodGet, StorageSystemsPath+"/host-types", func(*call) (reply, error) { return replyOK(hostOSTypes) })
}

// addVolume creates a volume from the request that an attachment holds.
func (s *Simulator) addVolume(uri string, request object) {
	properties := request.child("properties").clone().fill(object{
		"description": "", "provisioningType": "Thin", "isShareable": false,
		"size": gibibyte, "storagePool": s.linked(request, "templateUri")["storagePoolUri"],
	})
	s.putScoped(properties.pick("name", "description", "provisioningType", "isShareable").set(object{
		"type": "StorageVolumeV8", "uri": uri, "state": "Managed", "status": "OK",
		"deviceVolumeName": properties["name"], "storagePoolUri": properties["storagePool"],
		"provisionedCapacity": scalar(properties["size"]), "allocatedCapacity": "0",
		"isPermanent":       request["isPermanent"] == nil || request.flag("isPermanent"),
		"volumeTemplateUri": request["templateUri"], "initialScopeUris": request["initialScopeUris"],
	}))
	s.volumeMarkers[uri] = newMarker()
}

func (s *Simulator) deleteVolume(uri string) {
	s.forget(uri)
	delete(s.volumeMarkers, uri)
	delete(s.volumeOwners, uri)
}
