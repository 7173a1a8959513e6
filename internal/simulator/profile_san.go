package simulator

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"slices"
	"strconv"

	"github.com/google/uuid"
)

func attachmentsOf(doc object) []object { return doc.child("sanStorage").objects("volumeAttachments") }

func (d *draft) prepareSANStorage() error {
	san := d.doc.ensure("sanStorage").fill(object{"manageSanStorage": false, "volumeAttachments": []any{}, "sanSystemCredentials": []any{}})
	if !san.flag("manageSanStorage") {
		san.remove("hostOSType")
	}
	attachments := attachmentsOf(d.doc)
	if err := assignIDs(attachments, "volume attachment"); err != nil {
		return err
	}
	if uri := duplicate(attachments, "volumeUri"); uri != "" {
		return invalid("DuplicateVolumeAttachment", "The volume %s is attached twice.", mention(d.docs[uri]))
	}
	for _, attachment := range attachments {
		if err := d.prepareAttachment(attachment); err != nil {
			return err
		}
	}
	return nil
}

func (d *draft) prepareAttachment(attachment object) error {
	old := find(attachmentsOf(d.old), "id", attachment["id"])
	attachment.fill(object{
		"lunType": "Auto", "bootVolumePriority": "NotBootable", "volumeUri": nil, "volume": nil, "storagePaths": []any{},
		"volumeStorageSystemUri":         d.storageSystemOf(attachment),
		"associatedTemplateAttachmentId": old["associatedTemplateAttachmentId"],
	})
	if err := firstError(func() error { return checkAttachment(attachment) }, func() error { return d.checkVolumeOf(attachment) }); err != nil {
		return err
	}
	if attachment.text("lunType") != "Manual" {
		attachment["lun"] = nil
	}
	switch {
	case d.isTemplate():
		attachment.fill(object{"associatedTemplateAttachmentId": uuid.NewString()})
	case d.server == nil:
		attachment.set(object{"state": "Reserved", "status": "OK"})
	default:
		attachment.set(object{"state": "Attached", "status": "OK"}).fill(object{"lun": strconv.Itoa(attachment.number("id"))})
	}
	return d.preparePaths(attachment)
}

// storageSystemOf follows the pool of the volume, or the one that a new volume would be in.
func (s *Simulator) storageSystemOf(attachment object) any {
	pool := s.linked(s.linked(attachment, "volumeUri"), "storagePoolUri")
	if pool == nil {
		pool = s.linked(s.requestedProperties(attachment.child("volume")), "storagePool")
	}
	return pool["storageSystemUri"]
}

// checkVolumeOf refuses a new volume that cannot be made, and a private one that another profile has.
func (d *draft) checkVolumeOf(attachment object) error {
	volume := d.linked(attachment, "volumeUri")
	if volume == nil {
		return d.checkVolumeRequest(attachment.child("volume"))
	}
	for _, user := range d.profilesAttaching(volume) {
		if user.uri() != d.doc.uri() && volume["isShareable"] == false {
			return invalid("VolumeNotShareable", "The private volume %s is attached to %s.", mention(volume), mention(user))
		}
	}
	return nil
}

func (s *Simulator) profilesAttaching(volume object) []object {
	return slices.DeleteFunc(s.members(ProfilesPath), func(profile object) bool {
		return find(attachmentsOf(profile), "volumeUri", volume.uri()) == nil
	})
}

func checkAttachment(attachment object) error {
	id, volume := attachment.number("id"), attachment.child("volume")
	switch {
	case attachment.has("volumeUri") == (volume != nil):
		return invalid("InvalidVolumeAttachment", "Volume attachment %d needs either a volumeUri or a new volume.", id)
	case volume != nil && !volume.has("templateUri"):
		return invalid("MissingVolumeTemplate", "The new volume of attachment %d needs a templateUri.", id)
	case volume != nil && !volume.child("properties").has("name"):
		return invalid("MissingVolumeName", "The new volume of attachment %d needs a name among its properties.", id)
	case attachment.text("lunType") == "Manual" && !attachment.has("lun"):
		return invalid("MissingLun", "Volume attachment %d has the lunType Manual, so it needs a lun.", id)
	}
	return nil
}

func (d *draft) preparePaths(attachment object) error {
	for _, path := range attachment.objects("storagePaths") {
		if find(connectionsOf(d.doc), "id", path["connectionId"]) == nil {
			return invalid("InvalidStoragePath", "A storage path of volume attachment %d names connection %d, which does not exist.",
				attachment.number("id"), path.number("connectionId"))
		}
		path.fill(object{"isEnabled": true, "targetSelector": "Auto", "targets": []any{}})
		if !d.isTemplate() {
			path["status"] = "OK"
		}
	}
	return nil
}

func (d *draft) applyVolumes() {
	for _, attachment := range attachmentsOf(d.doc) {
		request := attachment.child("volume")
		if request == nil || attachment.has("volumeUri") {
			continue
		}
		uri := newURI(VolumesPath)
		request.child("properties")["name"] = d.freeVolumeName(request.child("properties").name())
		d.addVolume(uri, request)
		attachment.set(object{"volumeUri": uri, "volume": nil})
		if volume := d.docs[uri]; !volume.flag("isPermanent") && !volume.flag("isShareable") {
			d.volumeOwners[uri] = d.doc.uri()
		}
	}
	d.releaseVolumes(d.doc.uri(), attachmentsOf(d.doc))
	d.presentVolumes()
}

// freeVolumeName numbers a name that is taken, as it is for the second profile of a template.
func (s *Simulator) freeVolumeName(wanted string) string {
	name := wanted
	for n := 1; find(s.members(VolumesPath), "name", name) != nil; n++ {
		name = fmt.Sprintf("%s (%d)", wanted, n)
	}
	return name
}

// presentVolumes gives each volume of a profile that has a server its attachment resource.
func (d *draft) presentVolumes() {
	if d.server == nil {
		d.withdrawVolumes(d.doc.uri(), nil)
		return
	}
	for _, attachment := range attachmentsOf(d.doc) {
		uri := find(d.presentationsTo(d.doc.uri()), "storageVolumeUri", attachment["volumeUri"]).uri()
		lun, _ := strconv.Atoi(attachment.text("lun"))
		d.put(cmp.Or(uri, newURI(VolumeAttachmentsPath)), object{
			"type": "StorageVolumeAttachmentV2", "name": nil, "description": nil, "state": "Configured", "status": "OK",
			"ownerUri": d.doc.uri(), "storageVolumeUri": attachment["volumeUri"], "storageSystemUri": attachment["volumeStorageSystemUri"],
			"host": object{"name": d.doc.name(), "os": d.doc.child("sanStorage")["hostOSType"]}, "lun": lun, "paths": d.presentedPaths(attachment),
		})
	}
}

func (d *draft) presentedPaths(attachment object) []object {
	paths := []object{}
	for _, path := range attachment.objects("storagePaths") {
		connection, transport := find(connectionsOf(d.doc), "id", path["connectionId"]), "iSCSI"
		if connection.text("functionType") == "FibreChannel" {
			transport = "FC"
		}
		paths = append(paths, object{
			"status": "OK", "isEnabled": path["isEnabled"], "transport": transport, "connectionName": scalar(path["connectionId"]),
			"initiator": object{"name": connection["wwpn"]}, "expectedNetworkUri": connection["networkUri"], "targets": path["targets"],
		})
	}
	return paths
}

func (s *Simulator) presentationsTo(profile string) []object {
	return s.membersWith(VolumeAttachmentsPath, "ownerUri", profile)
}

func (s *Simulator) withdrawVolumes(profile string, kept []object) {
	for _, presentation := range s.presentationsTo(profile) {
		if find(kept, "volumeUri", presentation["storageVolumeUri"]) == nil {
			s.drop(presentation.uri())
		}
	}
}

// releaseVolumes detaches the volumes that a profile no longer lists, and deletes those that are not permanent.
func (s *Simulator) releaseVolumes(profile string, kept []object) {
	s.withdrawVolumes(profile, kept)
	for uri, owner := range s.volumeOwners {
		if owner == profile && find(kept, "volumeUri", uri) == nil && !s.docs[uri].flag("isPermanent") {
			s.deleteVolume(uri)
		}
	}
}

func regenerateCHAPSecrets(profile object) {
	const secretLength = 16
	for _, credentials := range profile.child("sanStorage").objects("sanSystemCredentials") {
		for _, key := range []string{"chapSecret", "mutualChapSecret"} {
			if credentials.has(key) {
				credentials[key] = rand.Text()[:secretLength]
			}
		}
	}
}
