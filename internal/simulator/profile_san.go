package simulator

import (
	"crypto/rand"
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
	if err := checkAttachment(attachment); err != nil {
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

// storageSystemOf follows the pool of the volume, or that of a new volume's template.
func (s *Simulator) storageSystemOf(attachment object) any {
	source := s.linked(attachment, "volumeUri")
	if source == nil {
		source = s.linked(attachment.child("volume"), "templateUri")
	}
	return s.linked(source, "storagePoolUri")["storageSystemUri"]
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
		d.addVolume(uri, request)
		attachment.set(object{"volumeUri": uri, "volume": nil})
		if volume := d.docs[uri]; !volume.flag("isPermanent") && !volume.flag("isShareable") {
			d.volumeOwners[uri] = d.doc.uri()
		}
	}
	d.releaseVolumes(d.doc.uri(), attachmentsOf(d.doc))
}

// releaseVolumes deletes the non-permanent volumes that a profile no longer attaches.
func (s *Simulator) releaseVolumes(profile string, kept []object) {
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
