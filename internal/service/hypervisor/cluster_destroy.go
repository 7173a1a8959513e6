package hypervisor

import (
	"context"
	"fmt"
	"strconv"

	"terraform-provider-oneview/internal/impact"
	"terraform-provider-oneview/internal/lifecycle"
)

const (
	// softDeleteFrom is the first API version known to take softDelete.
	softDeleteFrom = 1600
)

func goesWithProfile(_ context.Context, change *lifecycle.Change[clusterModel]) (harm impact.Impact, _ error) {
	doc := change.Before
	if !change.Prior.DeleteCluster.ValueBool() {
		return nil, nil
	}
	contents := []string{fmt.Sprintf("the cluster %q in the hypervisor manager, since delete_cluster is true", doc.String("name"))}
	for _, uri := range doc.Strings("hypervisorHostProfileUris") {
		contents = append(contents, "the host with the profile "+uri)
	}
	for _, volume := range doc.Objects("sharedStorageVolumes") {
		contents = append(contents, describeVolume(volume))
	}
	for _, what := range contents {
		harm = append(harm, impact.Item{Kind: impact.DataLoss, What: what})
	}
	return harm, nil
}

func checkSoftDelete(ctx context.Context, change *lifecycle.Change[clusterModel]) error {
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
