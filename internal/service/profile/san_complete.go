package profile

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/mapper"
	"terraform-provider-oneview/internal/oneview"
	"terraform-provider-oneview/internal/service/san"
)

const volumesBlock = "volume_attachments"

// completeNewVolumes gives each new volume that has no volume template the root template of its array.
func completeNewVolumes(ctx context.Context, in lifecycle.Change, req lifecycle.Request) error {
	for _, attachment := range attachmentsOf(req.Doc) {
		volume := attachment.Object("volume")
		untouched := attachment.Equal(withID(attachmentsOf(req.Base), attachment))
		var err error
		switch {
		case volume == nil, volume.String("templateUri") != "", untouched, in.Undecided(volumesBlock):
		case volume.Object("properties").String("storagePool") == "":
			err = errors.New("a new volume needs a template_uri, or a storage_pool in its properties")
		default:
			err = san.CompleteNewVolume(ctx, in.Client, volume)
		}
		if err != nil {
			return &lifecycle.ArgumentError{Argument: volumesBlock, Err: err}
		}
	}
	return nil
}

// reviewStoragePaths refuses a path over a connection that the appliance will not find.
func reviewStoragePaths(in lifecycle.Change, req lifecycle.Request, declared *settings) error {
	unchanged := func(key string) bool { return req.Doc.Object(key).Equal(req.Base.Object(key)) }
	if pathsUndecided(in, declared) || (unchanged("sanStorage") && unchanged("connectionSettings")) {
		return nil
	}
	paths, err := jsondoc.View[oneview.StoragePaths](req.Doc)
	if err != nil {
		return err
	}
	text := "a storage path names the connection %d, and no connections block has that id"
	if req.Doc.Object("connectionSettings")["manageConnections"] == false {
		paths.Connections = nil
		text = "a storage path names the connection %d, and a template has none while manage_connections is false. " +
			"Set that to true, or remove the storage_paths"
	}
	if id := paths.Dangling(); id != 0 {
		return &lifecycle.ArgumentError{Argument: volumesBlock, Err: fmt.Errorf(text, id)}
	}
	return nil
}

// pathsUndecided reports whether a value that is not known yet could change which connections and paths there are.
func pathsUndecided(in lifecycle.Change, declared *settings) bool {
	section := declared.Connections.Get()
	unnumbered := func(c connection) bool { return c.ID.ValueInt64() == 0 }
	connectionsOpen := declared.Connections.Unknown || section.Manage.IsUnknown() || section.Connections.Unknown ||
		slices.ContainsFunc(section.Connections.Items, unnumbered)
	attachmentsOpen := declared.Volumes.Unknown || slices.ContainsFunc(declared.Volumes.Items, volumeAttachment.isOpen)
	return in.Undecided("san_storage") || (connectionsOpen && in.Undecided("connection_settings")) ||
		(attachmentsOpen && in.Undecided(volumesBlock))
}

// isOpen reports whether an attachment or one of its paths lacks the number by which it is known.
func (a volumeAttachment) isOpen() bool {
	unnumbered := func(path storagePath) bool { return !mapper.Known(path.ConnectionID) }
	return a.ID.ValueInt64() == 0 || a.Paths.Unknown || slices.ContainsFunc(a.Paths.Items, unnumbered)
}
