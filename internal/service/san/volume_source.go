package san

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"path"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	tfpath "github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/oneview"
)

// volumeSource is where the data of a new volume comes from, if it is not to be empty.
type volumeSource struct {
	SnapshotURI types.String `tfsdk:"snapshot_uri"         ov:"-"`
	NameOnArray types.String `tfsdk:"existing_volume_name" ov:"-"`
	SystemURI   types.String `tfsdk:"storage_system_uri"   ov:"-"`
}

var sourceArguments = []string{"snapshot_uri", "existing_volume_name", "storage_system_uri"}

func sourceAttributes() attrs.Map {
	const onlyInCreate = " Only a create uses it."
	name := attrs.Uncomputed(attrs.Trimmed("Name of a volume that the array has, to add to OneView with its data." + onlyInCreate))
	name.Validators = append(name.Validators, stringvalidator.AlsoRequires(tfpath.MatchRoot("storage_system_uri")),
		stringvalidator.ConflictsWith(tfpath.MatchRoot("snapshot_uri")))
	system := attrs.Uncomputed(attrs.URI("URI of the array that has `existing_volume_name`.", oneview.StorageSystems.Collection))
	system.Validators = append(system.Validators, stringvalidator.AlsoRequires(tfpath.MatchRoot("existing_volume_name")))
	return attrs.Map{
		"snapshot_uri": attrs.Uncomputed(attrs.URI("URI of a snapshot whose data it starts with. " +
			"Its pool and template are then by default those of the snapshot's volume." + onlyInCreate)),
		"existing_volume_name": name, "storage_system_uri": system,
	}
}

// checkSource refuses a replacement that would delete what the new volume is made from.
func checkSource(in volumeInput) error {
	const advice = " Nothing was changed. Untaint it if it is tainted, or take the argument out to get an empty volume"
	snapshot, _ := oneview.Snapshots.URI(in.Plan.SnapshotURI.ValueString())
	switch {
	case !in.Creating() || !in.Replacing():
		return nil
	case given(in.Plan.NameOnArray):
		err := errors.New("a replacement would erase the array's volume, and then not find it." + advice)
		return &lifecycle.ArgumentError{Argument: "existing_volume_name", Err: err}
	case snapshot != "" && in.Run.Destroys(snapshot, path.Dir(path.Dir(snapshot))):
		return &lifecycle.ArgumentError{
			Argument: "snapshot_uri", Err: errors.New("this plan deletes that snapshot." + advice),
		}
	}
	return nil
}

// fromArray is the request that adds an array's own volume. An update then sets what else is declared.
func (s volumeSource) fromArray(req lifecycle.Request) lifecycle.Request {
	volume := req.Doc
	req.Doc = jsondoc.Object{
		"storageSystemUri": uriIn(oneview.StorageSystems, s.SystemURI),
		"deviceVolumeName": strings.TrimSpace(s.NameOnArray.ValueString()),
	}
	for _, key := range []string{"name", "description", "isShareable", "initialScopeUris"} {
		if volume[key] != nil {
			req.Doc[key] = volume[key]
		}
	}
	req.Partial = true
	return req
}

// fromSnapshot fills a request in from the snapshot's volume, as HPE's PowerShell library does.
func (s volumeSource) fromSnapshot(ctx context.Context, c *client.Client, request jsondoc.Object) error {
	snapshot, ok := oneview.Snapshots.URI(s.SnapshotURI.ValueString())
	if !ok {
		err := fmt.Errorf("such a URI has the form %s/<id>", oneview.Snapshots.Collection)
		return &lifecycle.ArgumentError{Argument: "snapshot_uri", Err: err}
	}
	if _, err := c.Get(ctx, snapshot); err != nil {
		return &lifecycle.ArgumentError{Argument: "snapshot_uri", Err: client.Aside(err)}
	}
	parent, err := c.GetShared(ctx, path.Dir(path.Dir(snapshot)))
	if err != nil {
		return fmt.Errorf("reading its snapshot's volume: %w", client.Aside(err))
	}
	properties := request.Object("properties")
	request["snapshotUri"], request["templateUri"] = snapshot, cmp.Or(request["templateUri"], parent["volumeTemplateUri"])
	properties["storagePool"] = cmp.Or(properties["storagePool"], parent["storagePoolUri"])
	properties["provisioningType"] = cmp.Or(properties["provisioningType"], parent["provisioningType"])
	if size := sizeOf(parent); size > 0 && properties["size"] == nil {
		properties["size"] = jsondoc.Int(size)
	}
	return nil
}

func postVolume(ctx context.Context, in volumeInput, req lifecycle.Request) (client.Result, error) {
	uri := oneview.Volumes.Collection
	switch {
	case given(in.Plan.NameOnArray):
		uri += "/from-existing"
	case given(in.Plan.SnapshotURI):
		uri += "/from-snapshot"
	}
	return in.Submit(ctx, client.Request{Method: http.MethodPost, URI: uri, Body: req.Doc})
}
