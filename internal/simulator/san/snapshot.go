package san

import (
	"fmt"
	"net/http"
	"slices"

	"terraform-provider-oneview/internal/simulator/activity"
	"terraform-provider-oneview/internal/simulator/core"
	"terraform-provider-oneview/internal/simulator/rest"
)

func (s *Family) serveSnapshots() {
	k := &core.Kind{Path: rest.SnapshotsPath, Types: map[int]string{0: "Snapshot"}, DeleteNeedsETag: true}
	s.ServeNested(k, nil)
	s.Handle(http.MethodPost, rest.VolumesPath+"/{id}/snapshots", s.takeSnapshot)
	s.Handle(http.MethodDelete, k.Path+"/{id}", func(c *core.Call) (core.Reply, error) {
		if err := s.CheckDelete(c, k); err != nil {
			return core.Reply{}, err
		}
		return s.Start(c, core.Job{Name: core.TaskDelete, Resource: c.Doc, Apply: func() error {
			s.DeleteVolume(c.URI)
			return nil
		}})
	})
	s.Handle(http.MethodPost, rest.VolumesPath+"/from-snapshot", func(c *core.Call) (core.Reply, error) {
		return s.createVolume(c, core.Record(newVolumeShape.Fields, core.Link("snapshotUri", core.AnyCollection)),
			"snapshotUri")
	})
	s.Handle(http.MethodPost, rest.VolumesPath+"/from-existing", s.addFromArray)
	s.serveRepair(rest.VolumesPath, "ExtraManagedStorageVolumePaths", rest.VolumesPath)
	s.serveRepair(rest.VolumeAttachmentsPath, "ExtraUnmanagedStorageVolumes", rest.ProfilesPath)
}

func (s *Family) takeSnapshot(c *core.Call) (core.Reply, error) {
	snapshot, err := s.DecodeObject(c, core.Record(core.Texts("name description type")))
	if err != nil {
		return core.Reply{}, err
	}
	snapshot.Set(core.Object{"uri": core.NewURI(c.Path), "storageVolumeUri": c.URI, "state": "Managed", "status": "OK"})
	check := func() error { return s.CheckName(snapshot) }
	return s.Start(c, core.Job{Name: core.TaskCreate, Resource: snapshot, Check: check, Apply: func() error {
		s.Put(snapshot.URI(), snapshot.Fill(core.Object{"description": nil}))
		s.VolumeMarkers[snapshot.URI()] = activity.NewMarker()
		return nil
	}})
}

// SnapshotLabel names a snapshot's data, for when it has gone.
func (s *Family) SnapshotLabel(snapshot core.Object) string {
	return fmt.Sprintf("snapshot %q of SAN volume %q", snapshot.Name(), s.Linked(snapshot, "storageVolumeUri").Name())
}

var existingVolumeShape = core.Record(core.Texts("name description deviceVolumeName"), core.Flags("isShareable"),
	core.Link("storageSystemUri", rest.StorageSystemsPath), core.Links("initialScopeUris", rest.ScopesPath))

// addFromArray knows only the volumes that a delete has left on their arrays.
func (s *Family) addFromArray(c *core.Call) (core.Reply, error) {
	request, err := s.DecodeObject(c, existingVolumeShape)
	if err != nil {
		return core.Reply{}, err
	}
	wanted := unmanagedVolume{request.Text("storageSystemUri"), request.Text("deviceVolumeName")}
	if !slices.Contains(s.unmanagedVolumes, wanted) {
		return core.Reply{}, core.Invalid("VOLUME_NOT_FOUND", "The storage system has no unmanaged volume %q.", wanted.name)
	}
	old := s.leftVolumes[wanted]
	volume := old.Clone().Set(request).Set(core.Object{"uri": core.NewURI(rest.VolumesPath)})
	volume.Remove("storageSystemUri")
	check := func() error { return s.CheckName(volume) }
	return s.Start(c, core.Job{Name: core.TaskCreate, Resource: volume, Check: check, Apply: func() error {
		s.PutScoped(volume)
		s.VolumeMarkers[volume.URI()] = s.VolumeMarkers[old.URI()]
		delete(s.VolumeMarkers, old.URI())
		s.unmanagedVolumes = slices.DeleteFunc(s.unmanagedVolumes, func(other unmanagedVolume) bool {
			return other == wanted
		})
		return nil
	}})
}

// serveRepair finds nothing to repair, since nothing here is presented outside OneView.
func (s *Family) serveRepair(collection, fault, target string) {
	shape := core.Record(core.Enum("type", fault), core.Link("resourceUri", target))
	s.Handle(http.MethodPost, collection+"/repair", func(c *core.Call) (core.Reply, error) {
		request, err := s.DecodeObject(c, shape)
		if err == nil {
			err = core.RequireFields(request, "type", "resourceUri")
		}
		if err != nil {
			return core.Reply{}, err
		}
		resource := s.Linked(request, "resourceUri")
		return s.Start(c, core.Job{Name: core.TaskUpdate, Resource: resource, Apply: func() error { return nil }})
	})
}
