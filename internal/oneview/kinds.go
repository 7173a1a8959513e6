// Package oneview has each kind of object on an appliance once, and typed, read-only
// views of their documents. Rules are written on the views, where a value of the
// wrong type is an error. Writes stay on the documents, which keep unknown fields.
package oneview

import (
	"strconv"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
)

// Profiles and Templates are server profiles and their templates.
var (
	Profiles = client.Kind{
		Noun: "server profile", Collection: "/rest/server-profiles", Type: typeFrom("ServerProfileV", 8),
		TemplateKey: "serverProfileTemplateUri", ClearOrders: ClearStorageOrders,
	}
	Templates = client.Kind{
		Noun: "server profile template", Collection: "/rest/server-profile-templates",
		Type: typeFrom("ServerProfileTemplateV", 4),
	}
)

// The disks of servers.
var (
	JBODs           = client.Kind{Noun: "SAS logical JBOD", Collection: "/rest/sas-logical-jbods", Type: jbodType}
	DriveEnclosures = client.Kind{
		Noun: "drive enclosure", Collection: "/rest/drive-enclosures", Aliases: aliasesAt("serialNumber"),
	}
)

// always is a "type" that no release has changed.
func always(wireType string) func(int) string { return func(int) string { return wireType } }

// typeFrom counts up from the "type" at API 600, which moved once a release.
func typeFrom(prefix string, at600 int) func(apiVersion int) string {
	return func(apiVersion int) string { return prefix + strconv.Itoa(at600+(min(apiVersion, 1200)-600)/200) }
}

func jbodType(apiVersion int) string {
	if apiVersion < 1200 {
		return "sas-logical-jbodV2"
	}
	return "sas-logical-jbodV4"
}

// aliasesAt takes the texts at some keys for other names.
func aliasesAt(keys ...string) func(jsondoc.Object) []string {
	return func(doc jsondoc.Object) (aliases []string) {
		for _, key := range keys {
			aliases = append(aliases, doc.String(key))
		}
		return aliases
	}
}
