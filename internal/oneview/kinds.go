// Package oneview has the kinds of object on an appliance, and typed, read-only
// views of their documents. Rules are written on the views, where a value of the
// wrong type is an error. Writes stay on the documents, which keep unknown fields.
package oneview

import "terraform-provider-oneview/internal/client"

// The kinds that several families use.
var (
	Profiles  = client.Kind{Noun: "server profile", Collection: "/rest/server-profiles"}
	Templates = client.Kind{Noun: "server profile template", Collection: "/rest/server-profile-templates"}
	Volumes   = client.Kind{Noun: "volume", Collection: "/rest/storage-volumes"}
)
