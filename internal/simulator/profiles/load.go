package profiles

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"terraform-provider-oneview/internal/simulator/activity"
	"terraform-provider-oneview/internal/simulator/core"
	"terraform-provider-oneview/internal/simulator/rest"
	"terraform-provider-oneview/internal/simulator/storage"
	"terraform-provider-oneview/internal/simulator/view"
)

var (
	// ownIdentifier matches the MACs, WWNs and serial numbers that the simulator gives out.
	ownIdentifier = regexp.MustCompile(`(?i)^(?:(?:9a:5e:a0|10:00:9a:5e:b[01]):([0-9a-f:]{8})|VCG([0-9a-f]{7}))$`)
)

// LoadStorage puts drives and data behind the loaded documents, which of selects by collection.
func (s *Family) LoadStorage(of func(...string) []core.Object, all map[string]core.Object) {
	for _, enclosure := range of(rest.DriveEnclosuresPath) {
		s.storage.LoadDrives(enclosure)
	}
	for _, volume := range of(rest.VolumesPath) {
		s.san.VolumeMarkers[volume.URI()] = activity.NewMarker()
	}
	// JBODs whose drives are known go first, so that no other is given them.
	for _, doc := range of(rest.JBODsPath) {
		listed := all[doc.URI()+"/drives"].Objects("members")
		if len(listed) > 0 {
			s.storage.LoadJBOD(doc.URI(), s.storage.ListedDrives(doc, listed))
		}
	}
	for _, profile := range of(rest.ProfilesPath) {
		s.loadProfileJBODs(profile)
		s.loadArrays(profile)
		s.loadVolumeOwner(profile)
	}
	for _, server := range of(rest.HardwarePath) {
		s.storage.LoadOldArrays(server, all)
	}
	for _, doc := range of(rest.JBODsPath) {
		if s.storage.JBODs[doc.URI()] == nil {
			s.storage.LoadJBOD(doc.URI(), s.storage.LikelyDrives(doc, ""))
		}
	}
	for _, attachment := range of(rest.JBODAttachmentsPath) {
		j := s.storage.JBODs[attachment.Text("sasLogicalJBODUri")]
		if j != nil {
			j.Attachment = attachment.URI()
		}
	}
	for _, profile := range of(rest.ProfilesPath) {
		s.addMissingAttachments(profile)
	}
	for _, doc := range of(rest.JBODsPath, rest.VolumesPath, rest.ProfilesPath) {
		s.labelData(doc.URI())
	}
}

func (s *Family) loadProfileJBODs(profile core.Object) {
	for _, entry := range view.JBODsOf(profile) {
		deviceInterface, media := storage.SplitTechnology(entry.Text("driveTechnology"))
		doc := s.AddPlaceholder(rest.JBODsPath, entry.Text("sasLogicalJBODUri"),
			entry.Pick("name", "description", "eraseData", "numPhysicalDrives").Set(core.Object{
				"minSizeGB": entry["driveMinSizeGB"], "maxSizeGB": entry["driveMaxSizeGB"], "state": "Configured",
				"driveTechnology": core.Object{"deviceInterface": deviceInterface, "driveMedia": media},
			}))
		if core.CollectionOf(doc.URI()) != rest.JBODsPath {
			continue
		}
		if s.storage.JBODs[doc.URI()] == nil {
			s.storage.LoadJBOD(doc.URI(), s.storage.LikelyDrives(doc, profile.Text("enclosureUri")))
		}
		j := s.storage.JBODs[doc.URI()]
		j.Profile, j.Persistent = profile.URI(), entry.Flag("persistent")
		j.RAIDLevel = raidLevelOn(profile, entry)
		if j.RAIDLevel != "" {
			j.BuiltBy = profile.URI()
		}
	}
}

func (s *Family) addMissingAttachments(profile core.Object) {
	for _, entry := range view.JBODsOf(profile) {
		j := s.storage.JBODs[entry.Text("sasLogicalJBODUri")]
		if j != nil && j.Attachment == "" {
			s.storage.PutAttachment(j, entry, profile["serverHardwareUri"])
		}
	}
}

func (s *Family) loadArrays(profile core.Object) {
	if !profile.Has("serverHardwareUri") {
		return
	}
	for _, controller := range view.ControllersOf(profile) {
		var arrays []storage.Array
		for _, logicalDrive := range controller.Objects("logicalDrives") {
			if !view.IsOnJBOD(logicalDrive) {
				arrays = append(arrays, storage.Array{Definition: logicalDrive.Clone(), Marker: activity.NewMarker()})
			}
		}
		s.storage.Arrays[storage.ControllerAddress{
			Server: profile.Text("serverHardwareUri"), Slot: controller.Text("deviceSlot"),
		}] = arrays
	}
}

func (s *Family) loadVolumeOwner(profile core.Object) {
	for _, attachment := range view.AttachmentsOf(profile) {
		volume := s.Linked(attachment, "volumeUri")
		if volume["isPermanent"] == false && !volume.Flag("isShareable") {
			s.san.VolumeOwners[volume.URI()] = profile.URI()
		}
	}
}

func PlatformOf(profile core.Object) string {
	if profile.Has("enclosureGroupUri") {
		return "BladeServer"
	}
	return "RackServer"
}

// LoadPlacement takes a missing server to be running, which is the careful guess.
func (s *Family) LoadPlacement(profile core.Object) {
	server := s.AddPlaceholder(rest.HardwarePath, profile.Text("serverHardwareUri"), core.Object{
		"serverHardwareTypeUri": profile["serverHardwareTypeUri"], "serverGroupUri": profile["enclosureGroupUri"],
		"locationUri": profile["enclosureUri"], "position": profile["enclosureBay"], "powerState": "On",
	})
	if server != nil && server.Text("serverProfileUri") != profile.URI() {
		server.Set(core.Object{"serverProfileUri": profile.URI(), "state": "ProfileApplied"})
	}
}

func (s *Family) ReserveIdentifiers(profile core.Object) {
	identifiers := []string{profile.Text("serialNumber")}
	for _, connection := range view.ConnectionsOf(profile) {
		identifiers = append(identifiers, connection.Text("mac"), connection.Text("wwpn"), connection.Text("wwnn"))
	}
	for _, identifier := range identifiers {
		match := ownIdentifier.FindStringSubmatch(identifier)
		if match != nil {
			n, _ := strconv.ParseInt(strings.ReplaceAll(match[1], ":", "")+match[2], 16, 32) // Zero is never given out.
			s.reserved[int(n)] = true
		}
	}
}

// LoadPasswords notes that each account has a password, though a read seldom shows it.
func (s *Family) LoadPasswords(doc core.Object) {
	passwords := map[string]string{}
	note := func(account string, holder core.Object) {
		passwords[account] = cmp.Or(holder.Text("password"), "unknown to the simulator")
	}
	for _, setting := range view.ILOSettingsOf(doc) {
		settingType, args := setting.Text("settingType"), setting.Child("args")
		switch settingType {
		case "AdministratorAccount":
			note("Administrator", args)
		case "Directory", "KeyManager":
			note(settingType, args)
		case "LocalAccounts":
			for _, account := range args.Objects("localAccounts") {
				note(account.Text("userName"), account)
			}
		}
	}
	s.iloPasswords[doc.URI()] = passwords
}
