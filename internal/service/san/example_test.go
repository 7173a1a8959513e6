package san_test

import (
	"maps"
	"testing"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/simulator"
)

func TestAccBootFromSAN(t *testing.T) {
	const example = "../../../examples/boot-from-san"
	env := newEnv(t)
	storage, servers := acctest.ReadFile(t, example, "storage.tf"), acctest.ReadFile(t, example, "servers.tf")
	cli, untouched := env.CLI(t, storage+servers), watchData(t, env)
	cli.Write("versions.tf", acctest.ReadFile(t, example, "versions.tf"))
	cli.Environment = []string{"TF_VAR_array_password=array-secret"}
	if said := cli.Apply(); len(said) > 0 {
		t.Fatalf("%s%s", said.Errors(), said.Warnings())
	}
	cli.ExpectNoChanges()

	datastore := env.URI(simulator.VolumesPath, "esx-datastore")
	attached := func() map[string]string {
		volumes := map[string]string{}
		for _, attachment := range env.List(simulator.VolumeAttachmentsPath) {
			env.Expect(attachment, want{"paths.#": "2"})
			volumes[attachment.String("uri")] = attachment.String("storageVolumeUri")
		}
		return volumes
	}
	before, kept, bootVolumes := attached(), watchData(t, env), map[string]bool{}
	for _, name := range []string{"esx-01", "esx-02"} {
		profile := env.Doc(simulator.ProfilesPath, name)
		env.Expect(profile, want{"sanStorage.volumeAttachments.id=1.bootVolumePriority": "Primary", "sanStorage.volumeAttachments.id=2.volumeUri": datastore})
		boot := profile.Object("sanStorage").Objects("volumeAttachments")[0].String("volumeUri")
		env.Expect(env.Get(boot), want{"provisionedCapacity": "34359738368", "isPermanent": "false"})
		bootVolumes[boot] = true
	}
	if len(before) != 4 || len(bootVolumes) != 2 {
		t.Fatalf("the attachments are %v, and the boot volumes %v", before, bootVolumes)
	}

	storage = edited(edited(edited(storage, "Boot volumes", "Edited"), "500 *", "600 *"), `"3paradm"`, "\"3paradm\"\ndescription = \"Edited\"")
	servers = edited(edited(servers, "Boots from SAN", "Edited"), "Hypervisor", "Edited")
	cli.Configure(storage + servers)
	applied := cli.Run("apply", "-auto-approve")
	env.ExpectSuccess(applied.Diagnostics)
	cli.ExpectNoChanges()
	kept()
	if len(applied.Actions) != 6 || !maps.Equal(attached(), before) {
		t.Errorf("after %v the attachments are %v, and were %v", applied.Actions, attached(), before)
	}
	env.Expect(env.Doc(simulator.ProfilesPath, "esx-01"), want{"description": "Edited", "templateCompliance": "Compliant"})
	env.Expect(env.Doc(simulator.HardwarePath, simulator.BladeName(1, 1)), want{"powerState": "On"})

	cli.Configure(storage + edited(servers, "Frame1, bay 2", ""))
	env.ExpectError(cli.Apply(), "esx-02", "esx-boot", "allow_data_loss")
	kept()

	cli.Configure(storage + servers)
	cli.Environment = append(cli.Environment, "ONEVIEW_OV_ALLOW_DESTROY=*")
	cli.Destroy()
	untouched()
	env.ExpectNames(simulator.StorageSystemsPath, simulator.StorageSystemAddress, simulator.AlletraAddress)
}
