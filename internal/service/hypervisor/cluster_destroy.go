package hypervisor

import (
	"context"
	"fmt"
	"strconv"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
)

const (
	// softDeleteFrom is the first API version known to take softDelete.
	softDeleteFrom = 1600
	// deleteClusterNote repeats the argument for the guard, which sees no model.
	deleteClusterNote = "delete_cluster"
)

func noteFateOfCluster(ctx context.Context, change *lifecycle.Change[clusterModel], write lifecycle.Step) error {
	noteFate(change.Notes, change.Plan)
	return write(ctx)
}

func noteFate(notes lifecycle.Notes, model *clusterModel) {
	if delete(notes, deleteClusterNote); model.DeleteCluster.ValueBool() {
		notes[deleteClusterNote] = []string{"true"}
	}
}

func goesWithProfile(_ context.Context, _ *client.Client, doc jsondoc.Object, notes lifecycle.Notes) (contents []string, _ error) {
	if notes[deleteClusterNote] == nil {
		return nil, nil
	}
	contents = []string{fmt.Sprintf("the cluster %q in the hypervisor manager, since delete_cluster is true", doc.String("name"))}
	for _, uri := range doc.Strings("hypervisorHostProfileUris") {
		contents = append(contents, "the host with the profile "+uri)
	}
	for _, volume := range doc.Objects("sharedStorageVolumes") {
		contents = append(contents, describeVolume(volume))
	}
	return contents, nil
}

func checkSoftDelete(ctx context.Context, change *lifecycle.Change[clusterModel]) error {
	// The replacement of a tainted profile has lost its notes.
	noteFate(change.Notes, change.Prior)
	version, err := change.Client.APIVersion(ctx)
	if err != nil || version >= softDeleteFrom || change.Prior.DeleteCluster.ValueBool() {
		return err
	}
	return fmt.Errorf("API %d is not known to leave the cluster and its hosts in the hypervisor manager. "+
		"Raise ov_apiversion to %d or more, or forget the profile with \"terraform state rm\". To remove the cluster too, apply delete_cluster = true first", version, softDeleteFrom)
}

func destroyClusterProfile(ctx context.Context, change *lifecycle.Change[clusterModel], remove lifecycle.Step) error {
	change.Query.Set("softDelete", strconv.FormatBool(!change.Prior.DeleteCluster.ValueBool()))
	return remove(ctx)
}
