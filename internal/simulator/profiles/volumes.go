package profiles

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"strconv"

	"github.com/google/uuid"

	"terraform-provider-oneview/internal/simulator/core"
	"terraform-provider-oneview/internal/simulator/rest"
	"terraform-provider-oneview/internal/simulator/view"
)

func (d *draft) prepareSANStorage() error {
	san := d.doc.Ensure("sanStorage").Fill(core.Object{
		"manageSanStorage": false, "volumeAttachments": []any{}, "sanSystemCredentials": []any{},
	})
	if !san.Flag("manageSanStorage") {
		san.Remove("hostOSType")
	}
	attachments := view.AttachmentsOf(d.doc)
	if err := assignIDs(attachments, "volume attachment"); err != nil {
		return err
	}
	uri := core.Duplicate(attachments, "volumeUri")
	if uri != "" {
		return core.Invalid("DuplicateVolumeAttachment", "The volume %s is attached twice.", core.Mention(d.Docs[uri]))
	}
	for _, attachment := range attachments {
		if err := d.prepareAttachment(attachment); err != nil {
			return err
		}
	}
	return nil
}

func (d *draft) prepareAttachment(attachment core.Object) error {
	old := core.Find(view.AttachmentsOf(d.old), "id", attachment["id"])
	attachment.Fill(core.Object{
		"lunType": "Auto", "bootVolumePriority": "NotBootable", "volumeUri": nil, "volume": nil, "storagePaths": []any{},
		"volumeStorageSystemUri":         d.storageSystemOf(attachment),
		"associatedTemplateAttachmentId": old["associatedTemplateAttachmentId"],
	})
	if err := core.FirstError(func() error { return checkAttachment(attachment) }, func() error {
		return d.checkVolumeOf(attachment)
	}); err != nil {
		return err
	}
	if attachment.Text("lunType") != "Manual" {
		attachment["lun"] = nil
	}
	switch {
	case d.isTemplate():
		attachment.Fill(core.Object{"associatedTemplateAttachmentId": uuid.NewString()})
	case d.server == nil:
		attachment.Set(core.Object{"state": "Reserved", "status": "OK"})
	default:
		attachment.Set(core.Object{"state": "Attached", "status": "OK"}).
			Fill(core.Object{"lun": strconv.Itoa(attachment.Number("id"))})
	}
	return d.preparePaths(attachment)
}

// storageSystemOf follows the pool of the volume, or the one that a new volume would be in.
func (s *Family) storageSystemOf(attachment core.Object) any {
	pool := s.Linked(s.Linked(attachment, "volumeUri"), "storagePoolUri")
	if pool == nil {
		pool = s.Linked(s.san.RequestedProperties(attachment.Child("volume")), "storagePool")
	}
	return pool["storageSystemUri"]
}

// checkVolumeOf refuses a new volume that cannot be made, and a private one that another profile has.
func (d *draft) checkVolumeOf(attachment core.Object) error {
	volume := d.Linked(attachment, "volumeUri")
	if volume == nil {
		return d.san.CheckVolumeRequest(attachment.Child("volume"))
	}
	for _, user := range d.san.ProfilesAttaching(volume) {
		if user.URI() != d.doc.URI() && volume["isShareable"] == false {
			return core.Invalid("VolumeNotShareable", "The private volume %s is attached to %s.", core.Mention(volume),
				core.Mention(user))
		}
	}
	return nil
}

func checkAttachment(attachment core.Object) error {
	id, volume := attachment.Number("id"), attachment.Child("volume")
	switch {
	case attachment.Has("volumeUri") == (volume != nil):
		return core.Invalid("InvalidVolumeAttachment", "Volume attachment %d needs either a volumeUri or a new volume.", id)
	case volume != nil && !volume.Has("templateUri"):
		return core.Invalid("MissingVolumeTemplate", "The new volume of attachment %d needs a templateUri.", id)
	case volume != nil && !volume.Child("properties").Has("name"):
		return core.Invalid("MissingVolumeName", "The new volume of attachment %d needs a name among its properties.", id)
	case attachment.Text("lunType") == "Manual" && !attachment.Has("lun"):
		return core.Invalid("MissingLun", "Volume attachment %d has the lunType Manual, so it needs a lun.", id)
	}
	return nil
}

func (d *draft) preparePaths(attachment core.Object) error {
	for _, path := range attachment.Objects("storagePaths") {
		if core.Find(d.usableConnections(), "id", path["connectionId"]) == nil {
			return core.Invalid("InvalidStoragePath",
				"A storage path of volume attachment %d names connection %d, which does not exist.",
				attachment.Number("id"), path.Number("connectionId"))
		}
		path.Fill(core.Object{"isEnabled": true, "targetSelector": "Auto", "targets": []any{}})
		if !d.isTemplate() {
			path["status"] = "OK"
		}
	}
	return nil
}

// usableConnections leaves out those of a template that does not manage them.
func (d *draft) usableConnections() []core.Object {
	if d.isTemplate() && d.doc.Child("connectionSettings")["manageConnections"] == false {
		return nil
	}
	return view.ConnectionsOf(d.doc)
}

func (d *draft) applyVolumes() {
	for _, attachment := range view.AttachmentsOf(d.doc) {
		request := attachment.Child("volume")
		if request == nil || attachment.Has("volumeUri") {
			continue
		}
		uri := core.NewURI(rest.VolumesPath)
		request.Child("properties")["name"] = d.freeVolumeName(request.Child("properties").Name())
		d.san.AddVolume(uri, request)
		attachment.Set(core.Object{"volumeUri": uri, "volume": nil})
		volume := d.Docs[uri]
		if !volume.Flag("isPermanent") && !volume.Flag("isShareable") {
			d.san.VolumeOwners[uri] = d.doc.URI()
		}
	}
	d.releaseVolumes(d.doc.URI(), view.AttachmentsOf(d.doc))
	d.presentVolumes()
}

// freeVolumeName numbers a name that is taken, as it is for the second profile of a template.
func (s *Family) freeVolumeName(wanted string) string {
	name := wanted
	for n := 1; core.Find(s.Members(rest.VolumesPath), "name", name) != nil; n++ {
		name = fmt.Sprintf("%s (%d)", wanted, n)
	}
	return name
}

// presentVolumes gives each volume of a profile that has a server its attachment resource.
func (d *draft) presentVolumes() {
	if d.server == nil {
		d.withdrawVolumes(d.doc.URI(), nil)
		return
	}
	for _, attachment := range view.AttachmentsOf(d.doc) {
		uri := core.Find(d.presentationsTo(d.doc.URI()), "storageVolumeUri", attachment["volumeUri"]).URI()
		lun, _ := strconv.Atoi(attachment.Text("lun"))
		d.Put(cmp.Or(uri, core.NewURI(rest.VolumeAttachmentsPath)), core.Object{
			"type": "StorageVolumeAttachmentV2", "name": nil, "description": nil, "state": "Configured", "status": "OK",
			"ownerUri": d.doc.URI(), "storageVolumeUri": attachment["volumeUri"],
			"storageSystemUri": attachment["volumeStorageSystemUri"],
			"host":             core.Object{"name": d.doc.Name(), "os": d.doc.Child("sanStorage")["hostOSType"]}, "lun": lun,
			"paths": d.presentedPaths(attachment),
		})
	}
}

func (d *draft) presentedPaths(attachment core.Object) []core.Object {
	paths := []core.Object{}
	for _, path := range attachment.Objects("storagePaths") {
		connection, transport := core.Find(view.ConnectionsOf(d.doc), "id", path["connectionId"]), "iSCSI"
		if connection.Text("functionType") == "FibreChannel" {
			transport = "FC"
		}
		paths = append(paths, core.Object{
			"status": "OK", "isEnabled": path["isEnabled"], "transport": transport,
			"connectionName": core.Scalar(path["connectionId"]),
			"initiator":      core.Object{"name": connection["wwpn"]}, "expectedNetworkUri": connection["networkUri"],
			"targets": path["targets"],
		})
	}
	return paths
}

func (s *Family) presentationsTo(profile string) []core.Object {
	return s.MembersWith(rest.VolumeAttachmentsPath, "ownerUri", profile)
}

func (s *Family) withdrawVolumes(profile string, kept []core.Object) {
	for _, presentation := range s.presentationsTo(profile) {
		if core.Find(kept, "volumeUri", presentation["storageVolumeUri"]) == nil {
			s.Drop(presentation.URI())
		}
	}
}

// releaseVolumes detaches the volumes that a profile no longer lists, and deletes those that are not permanent.
func (s *Family) releaseVolumes(profile string, kept []core.Object) {
	s.withdrawVolumes(profile, kept)
	for uri, owner := range s.san.VolumeOwners {
		if owner == profile && core.Find(kept, "volumeUri", uri) == nil && !s.Docs[uri].Flag("isPermanent") {
			s.san.DeleteVolume(uri)
		}
	}
}

func regenerateCHAPSecrets(profile core.Object) {
	const secretLength = 16
	for _, credentials := range profile.Child("sanStorage").Objects("sanSystemCredentials") {
		for _, key := range []string{"chapSecret", "mutualChapSecret"} {
			if credentials.Has(key) {
				credentials[key] = rand.Text()[:secretLength]
			}
		}
	}
}
