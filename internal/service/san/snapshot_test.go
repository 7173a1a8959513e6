package san_test

import (
	"testing"

	"terraform-provider-oneview/internal/simulator"
)

const snapshotType = "oneview_volume_snapshot"

var thinVolume = argument("name", "data") + argument("template_name", "Thin-10GiB")

func TestSnapshotGoesOnlyWithConsent(t *testing.T) {
	env := newEnv(t)
	volume, it := env.Resource(volumeType), env.Resource(snapshotType)
	volume.Converge(thinVolume)
	config := argument("name", "monday") + argument("volume_uri", volume.URI())
	it.Converge(config)

	unchanged := watchData(t, env)
	env.ExpectError(it.Destroy(), "would destroy data", `the snapshot "monday"`)
	env.ExpectError(it.Apply(edited(config, "monday", "tuesday")), "would destroy data", "allow_data_loss")
	unchanged()
	env.ExpectWarning(it.Converge(edited(config, "monday", "tuesday")+consent), "destroys data")
	env.ExpectNames(volume.URI()+"/snapshots", "tuesday")
}

func TestVolumeFromASnapshot(t *testing.T) {
	env := newEnv(t)
	volume, snapshot, it := env.Resource(volumeType), env.Resource(snapshotType), env.Resource(volumeType)
	volume.Converge(thinVolume)
	snapshot.Converge(argument("name", "monday") + argument("volume_uri", volume.URI()))
	it.Converge(argument("name", "copy") + argument("snapshot_uri", snapshot.URI()))
	env.Expect(env.LastBody("POST", simulator.VolumesPath+"/from-snapshot"), want{"snapshotUri": snapshot.URI()})
	env.Expect(env.Get(it.URI()), want{"name": "copy", "storagePoolUri": env.Get(volume.URI()).String("storagePoolUri")})

	// The snapshot may go once the volume is made, which then cannot be made again.
	config := argument("name", "copy") + argument("snapshot_uri", snapshot.URI()) + consent
	env.ExpectSuccess(snapshot.DestroyWithConsent())
	defer watchWrites(t, env)()
	env.ExpectError(it.PlanReplace(config).Apply(), "snapshot_uri")
	it.Converge(argument("name", "copy"))
}

func TestVolumeFromTheArrayKeepsItsData(t *testing.T) {
	env := newEnv(t)
	volume, it := env.Resource(volumeType), env.Resource(volumeType)
	volume.Converge(thinVolume + "keep_on_array = true")
	doc := env.Get(volume.URI())
	system := argument("storage_system_uri", env.Get(doc.String("storagePoolUri")).String("storageSystemUri"))
	env.ExpectSuccess(volume.Destroy())

	env.ExpectError(it.Apply(argument("name", "back")+system+argument("existing_volume_name", "other")), "no unmanaged volume")
	config := argument("name", "back") + system + argument("existing_volume_name", doc.String("deviceVolumeName"))
	it.Converge(config)
	env.ExpectError(it.PlanReplace(config+consent).Apply(), "would erase the array's volume")
	env.Expect(env.Get(it.URI()), want{"name": "back", "deviceVolumeName": doc.String("deviceVolumeName")})
	if wiped := env.Sim.Activity().Wiped; len(wiped) > 0 {
		t.Errorf("it has wiped %q", wiped)
	}
}
