package san

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/oneview"
)

var errUnplaced = errors.New("a new volume needs a template or a pool. Set template_name or storage_pool_uri")

// CompleteNewVolume gives the request for a volume, such as a profile holds, its template and its
// defaults. With no template, that is the root template of its pool's array.
func CompleteNewVolume(ctx context.Context, c *client.Client, request jsondoc.Object) error {
	properties := jsondoc.NewPath("properties").Make(request)
	template, err := templateFor(ctx, c, request.String("templateUri"), properties.String("storagePool"))
	if err != nil {
		return err
	}
	request["templateUri"] = template["uri"]
	rules := template.Object("properties")
	fillDefaults(properties, rules)
	if rules[policyKey] == nil && properties[policyKey] == nil {
		return nil
	}
	return choosePolicy(ctx, c, cmp.Or(properties.String("storagePool"), template.String("storagePoolUri")), properties)
}

// fillDefaults sends the template's default for whatever is left open, as HPE's clients do.
func fillDefaults(properties, rules jsondoc.Object) {
	for name := range rules {
		if properties[name] == nil {
			properties[name] = rules.Object(name)["default"]
		}
	}
	if rules["snapshotPool"] != nil && properties["snapshotPool"] == nil {
		properties["snapshotPool"] = properties["storagePool"]
	}
	// An array refuses a property that it lacks, even to turn it off.
	maps.DeleteFunc(properties, func(name string, value jsondoc.Value) bool {
		return value == nil || (value == false && rules[name] == nil)
	})
}

// requestFor gives a volume the shape that a POST takes.
func requestFor(volume jsondoc.Object) jsondoc.Object {
	properties := jsondoc.Object{
		"name": volume["name"], "description": volume["description"], "storagePool": volume["storagePoolUri"],
		"provisioningType": volume["provisioningType"], "isShareable": volume["isShareable"],
	}
	if size := sizeOf(volume); size > 0 {
		properties["size"] = jsondoc.Int(size)
	}
	maps.Copy(properties, volume.Object(deviceAttributes))
	request := jsondoc.Object{"templateUri": volume["volumeTemplateUri"], "isPermanent": true, "properties": properties}
	if scopes := volume["initialScopeUris"]; scopes != nil {
		request["initialScopeUris"] = scopes
	}
	return request
}

// templateFor returns the chosen template, or else the root template of a pool's array.
func templateFor(ctx context.Context, c *client.Client, chosen, poolURI string) (jsondoc.Object, error) {
	if uri, ok := oneview.VolumeTemplates.URI(chosen); ok {
		return c.FindShared(ctx, oneview.VolumeTemplates, uri)
	}
	if poolURI == "" {
		return nil, errUnplaced
	}
	pool, err := c.GetShared(ctx, poolURI)
	if err != nil {
		return nil, fmt.Errorf("reading its storage pool: %w", client.Aside(err))
	}
	system, ok := oneview.StorageSystems.URI(pool.String("storageSystemUri"))
	if !ok {
		return nil, fmt.Errorf("the appliance's reply does not say which storage system has the pool %s", poolURI)
	}
	templates, err := c.ListAll(ctx, system+"/templates", nil)
	if err != nil {
		return nil, fmt.Errorf("finding the root template of its storage system: %w", client.Aside(err))
	}
	if i := slices.IndexFunc(templates, isRoot); i >= 0 {
		return templates[i], nil
	}
	return nil, fmt.Errorf("the storage system %s has no root volume template. Check that it is managed", system)
}

func isRoot(template jsondoc.Object) bool { return template.Bool("isRoot") }
