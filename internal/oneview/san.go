package oneview

// StorageSystem is an array.
type StorageSystem struct {
	// Policies are those of a Nimble or an Alletra 6000.
	Policies []PerformancePolicy `ov:"deviceSpecificAttributes.performancePolicies"`
}

// PerformancePolicy tunes a volume for a workload. A volume names it by its ID.
type PerformancePolicy struct {
	ID   string `ov:"id"`
	Name string `ov:"name"`
}

// StoragePool is the part of an array that volumes are made in.
type StoragePool struct {
	Name      string `ov:"name"`
	SystemURI string `ov:"storageSystemUri"`
}

// StoragePaths is what ties the volumes of a profile or template to its connections.
type StoragePaths struct {
	ManagesSAN  bool `ov:"sanStorage.manageSanStorage"`
	Connections []struct {
		ID int64 `ov:"id"`
	} `ov:"connectionSettings.connections"`
	Attachments []struct {
		Paths []struct {
			ConnectionID int64 `ov:"connectionId"`
		} `ov:"storagePaths"`
	} `ov:"sanStorage.volumeAttachments"`
}

// Dangling returns the ID of a connection that a path names and that is not there, or 0.
// A connection with no ID could get any.
func (s StoragePaths) Dangling() int64 {
	ids := map[int64]bool{}
	for _, connection := range s.Connections {
		ids[connection.ID] = true
	}
	if !s.ManagesSAN || ids[0] {
		return 0
	}
	for _, attachment := range s.Attachments {
		for _, path := range attachment.Paths {
			if path.ConnectionID != 0 && !ids[path.ConnectionID] {
				return path.ConnectionID
			}
		}
	}
	return 0
}
