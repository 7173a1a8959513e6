package oneview

import "terraform-provider-oneview/internal/client"

// Storage arrays, and the SANs that lead to them.
var (
	// StorageSystems are added by their addresses, and have names of their own.
	StorageSystems = client.Kind{
		Noun: "storage system", Collection: "/rest/storage-systems", NameKey: "hostname", Aliases: aliasesAt("name"),
	}
	StoragePools = client.Kind{Noun: "storage pool", Collection: "/rest/storage-pools"}
	Volumes      = client.Kind{Noun: "volume", Collection: "/rest/storage-volumes"}
	Snapshots    = client.Kind{
		Noun: "volume snapshot", Collection: "/rest/storage-volumes/*/snapshots", Gather: gatherBelow(Volumes, "/snapshots"),
	}
	VolumeTemplates   = client.Kind{Noun: "volume template", Collection: "/rest/storage-volume-templates"}
	VolumeAttachments = client.Kind{Noun: "volume attachment", Collection: "/rest/storage-volume-attachments"}
	ManagedSANs       = client.Kind{Noun: "managed SAN", Collection: "/rest/fc-sans/managed-sans", Unfiltered: true}
	SANManagers       = client.Kind{Noun: "SAN manager", Collection: "/rest/fc-sans/device-managers", Unfiltered: true}
	SANProviders      = client.Kind{Noun: "SAN provider", Collection: "/rest/fc-sans/providers", NameKey: "displayName"}
)
