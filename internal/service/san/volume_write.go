package san

import (
	"context"
	"errors"
	"fmt"
	"maps"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
)

type volumeChange = lifecycle.Change[volumeModel]

func startVolume(ctx context.Context, change *volumeChange) error {
	declared := change.Declared
	implied := declared.Properties.Get().asArguments()
	if change.Prior == nil {
		declared.fill(implied, implied)
	} else {
		// The plan has what compareVolume and ignore_changes made of the properties.
		declared.fill(implied, change.Plan)
	}
	argument, typed := declared.namedTemplate()
	if _, before := change.Prior.namedTemplate(); typed == "" || typed == before || !declared.VolumeTemplateURI.IsNull() {
		return nil
	}
	template, err := change.Client.FindShared(ctx, volumeTemplates, typed)
	switch {
	case err == nil:
		change.Doc["volumeTemplateUri"] = template["uri"]
	case !change.Planning(): // The same apply may create it.
		return &lifecycle.ArgumentError{Argument: argument, Err: fmt.Errorf("%s = %q: %w", argument, typed, client.Aside(err))}
	}
	return nil
}

func (v *volumeModel) namedTemplate() (argument, typed string) {
	switch {
	case v == nil:
		return "", ""
	case given(v.TemplateName) || v.TemplateName.IsUnknown():
		return "template_name", v.TemplateName.ValueString()
	}
	return "template_uri", v.TemplateURI.ValueString()
}

func completeVolume(ctx context.Context, change *volumeChange) error {
	if !change.Creating() {
		return checkNoShrink(change)
	}
	template, err := templateFor(ctx, change.Client, change.Doc)
	if err != nil {
		return err
	}
	request := jsondoc.Object{"templateUri": template["uri"], "isPermanent": true, "properties": requestedProperties(change.Doc, template)}
	if scopes := change.Doc["initialScopeUris"]; scopes != nil {
		request["initialScopeUris"] = scopes
	}
	change.Doc = request
	return nil
}

func checkNoShrink(change *volumeChange) error {
	has, wanted := bytesIn(change.Before.String("provisionedCapacity")), bytesIn(change.Doc.String("provisionedCapacity"))
	if wanted >= has {
		return nil
	}
	return fmt.Errorf("a volume cannot shrink. It has %s, and the configuration asks for %s.\n\n"+
		"Nothing was changed. If it was enlarged outside Terraform, set its size to %d. For a smaller one, make a new volume and copy the data",
		describeBytes(has), describeBytes(wanted), has)
}

func templateFor(ctx context.Context, c *client.Client, wanted jsondoc.Object) (jsondoc.Object, error) {
	switch template, pool := wanted.String("volumeTemplateUri"), wanted.String("storagePoolUri"); {
	case template != "":
		return c.FindShared(ctx, volumeTemplates, template)
	case pool != "":
		return rootTemplateFor(ctx, c, pool)
	}
	return nil, errors.New("a new volume needs a template or a pool. Set template_name or storage_pool_uri")
}

// requestedProperties gives a volume the shape that a POST takes. As HPE's
// clients do, it sends the template's default for whatever is left open.
func requestedProperties(wanted, template jsondoc.Object) jsondoc.Object {
	rules := template.Object("properties")
	properties := jsondoc.Object{
		"name": wanted["name"], "description": wanted["description"], "storagePool": wanted["storagePoolUri"],
		"provisioningType": wanted["provisioningType"], "isShareable": wanted["isShareable"],
	}
	if size := bytesIn(wanted.String("provisionedCapacity")); size > 0 {
		properties["size"] = jsondoc.Int(size)
	}
	maps.Copy(properties, wanted.Object(deviceAttributes))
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
		return value == nil || value == false && rules[name] == nil
	})
	return properties
}

func destroyVolume(ctx context.Context, change *volumeChange, remove lifecycle.Step) error {
	if change.Prior.KeepOnArray.ValueBool() {
		change.Query.Set("suppressDeviceUpdates", "true")
	}
	return remove(ctx)
}
