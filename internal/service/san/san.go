// Package san has storage systems, pools, volumes and SAN managers.
package san

import (
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
)

// deviceAttributes is the JSON key of what differs between families of arrays.
const deviceAttributes = "deviceSpecificAttributes"

var (
	// A system is added by its address, and has a name of its own.
	systems         = client.Kind{Noun: "storage system", Collection: "/rest/storage-systems", NameKey: "hostname", Aliases: aliasAt("name")}
	pools           = client.Kind{Noun: "storage pool", Collection: "/rest/storage-pools"}
	volumeTemplates = client.Kind{Noun: "volume template", Collection: "/rest/storage-volume-templates"}
	managedSANs     = client.Kind{Noun: "managed SAN", Collection: "/rest/fc-sans/managed-sans", Unfiltered: true}
	volumes         = client.Kind{Noun: "volume", Collection: "/rest/storage-volumes"}
)

// Resources lists the package's resources.
func Resources() []func() resource.Resource {
	return []func() resource.Resource{
		lifecycle.NewResource(storageSystem()), lifecycle.NewResource(storagePool()), lifecycle.NewResource(volumeTemplate()),
		lifecycle.NewResource(volume()), lifecycle.NewResource(sanManager()),
	}
}

// DataSources lists the package's data sources.
func DataSources() []func() datasource.DataSource {
	return []func() datasource.DataSource{
		storageSystemDataSource(), storagePoolDataSource(), volumeDataSource(), attachmentDataSource(), sanManagerDataSource(), managedSANDataSource(),
		lifecycle.NewDataSource(volumeTemplate(), lifecycle.Differences{Description: "Looks up a volume template, or the root template of a family of arrays."}),
	}
}

func aliasAt(key string) func(jsondoc.Object) []string {
	return func(doc jsondoc.Object) []string { return []string{doc.String(key)} }
}

// metadata is [lifecycle.Metadata] for objects whose type is never sent.
func metadata(names ...string) attrs.Map {
	return attrs.Join(lifecycle.Metadata(names...), attrs.Map{"type": attrs.ReadOnlyString("Version of the object's JSON form.")})
}

// ignoredMetadata is for those that the legacy provider let users set.
func ignoredMetadata(names ...string) attrs.Map {
	all, ignored := metadata(names...), attrs.Map{}
	for _, name := range names {
		ignored[name] = attrs.IgnoredString(all[name].GetMarkdownDescription())
	}
	return ignored
}

func ignoredBool(description string) schema.BoolAttribute {
	a := attrs.Bool(description + attrs.IgnoredNote)
	a.Validators = []validator.Bool{attrs.Ignored{}}
	return a
}

// given reports whether an argument is known, and is not the "" that legacy configurations use for none.
func given(argument types.String) bool { return argument.ValueString() != "" }

// uriIn returns the URI in an argument, as the appliance spells it, or "".
func uriIn(kind client.Kind, argument types.String) string {
	uri, _ := kind.URI(argument.ValueString())
	return uri
}
