package san_test

import (
	"net/http"
	"path"
	"testing"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/simulator"
)

func firstPool(env *acctest.Env) string {
	return env.URI(simulator.StoragePoolsPath, simulator.StoragePoolName)
}

func secondPool(env *acctest.Env) string {
	uri := env.URI(simulator.StoragePoolsPath, simulator.DiscoveredPoolName)
	env.Change(uri, func(doc jsondoc.Object) { doc["isManaged"] = true })
	return uri
}

func database(env *acctest.Env) string {
	return "name = \"db\"\n" + argument("storage_pool_uri", firstPool(env))
}

// sizeForms has the two ways to give a size.
var sizeForms = map[string]func(bytes string) string{
	"provisioned_capacity": func(bytes string) string { return argument("provisioned_capacity", bytes) },
	"properties":           func(bytes string) string { return block("properties", "size = "+bytes) },
}

func TestVolumeGrowsInPlaceAndNeverShrinks(t *testing.T) {
	t.Parallel()
	for name, size := range sizeForms {
		t.Run(name, func(t *testing.T) {
			env := newEnv(t)
			it := env.Resource(volumeType)
			it.Converge(database(env) + size("1000000000"))
			env.Expect(env.Get(it.URI()), want{
				"provisionedCapacity": "1073741824", "volumeTemplateUri": env.URI(simulator.VolumeTemplatesPath, simulator.RootVolumeTemplateName),
			})
			kept := watchData(t, env)

			// That the array rounded it up must not look like a wish to shrink.
			it.Converge(database(env) + size("1000000000") + `description = "Edited"`)
			it.Converge(edited(database(env), `"db"`, `"renamed"`) + size("2000000000"))
			env.Expect(env.Get(it.URI()), want{"name": "renamed", "provisionedCapacity": "2147483648"})

			env.ExpectError(it.Plan(database(env)+size("1073741824")+consent).Diagnostics, "cannot shrink", "2 GiB", "1 GiB")
			env.Change(it.URI(), func(doc jsondoc.Object) { doc["provisionedCapacity"] = "4294967296" })
			env.ExpectError(it.Plan(database(env)+size("2000000000")).Diagnostics, "enlarged outside Terraform", "4294967296")
			kept()
		})
	}
}

func TestVolumeIsReplacedOnlyWithConsent(t *testing.T) {
	env := newEnv(t)
	it, first, second := env.Resource(volumeType), firstPool(env), secondPool(env)
	inProperties := func(pool, provisioning string) string {
		return block("properties", `name = "db"`, argument("storage_pool", pool), argument("provisioning_type", provisioning))
	}
	it.Converge(inProperties(first, "Thin"))
	kept, uri := watchData(t, env), it.URI()
	for _, plan := range []*acctest.Plan{
		it.Plan(inProperties(second, "Thin")), it.Plan(inProperties(first, "Full")), it.PlanReplace(inProperties(first, "Thin")),
		it.Plan(edited(database(env), first, second)), it.Plan(database(env) + `provisioning_type = "Full"`),
	} {
		env.ExpectError(plan.Diagnostics, `SAN volume "db"`, "allow_data_loss")
	}
	it.Converge(inProperties(first+"/", "thin "))
	it.Converge(database(env))
	kept()

	env.ExpectWarning(it.Converge(inProperties(second, "Thin")+consent), "destroys data")
	env.Expect(env.Get(it.URI()), want{"storagePoolUri": second})
	if env.Sim.DataMarkers()[uri] != "" {
		t.Error("the old volume is still there")
	}
}

func TestPoolThatIsUnknownInThePlanDoesNotReplaceAVolume(t *testing.T) {
	env := newEnv(t)
	it, open := env.Resource(volumeType), "name = \"db\"\nstorage_pool_uri = unknown\n"
	it.Converge(database(env))
	kept := watchData(t, env)
	env.ExpectSuccess(it.Plan(open).ApplyKnowing(database(env)))
	env.ExpectError(it.Plan(open).ApplyKnowing(edited(database(env), firstPool(env), secondPool(env))), "storage_pool_uri", "Plan again")
	kept()
}

func TestGapInAReplyDoesNotReplaceAVolume(t *testing.T) {
	env := newEnv(t)
	it, config := env.Resource(volumeType), database(env)+consent+`provisioning_type = "Thin"`
	it.Converge(config)
	env.Sim.Inject(simulator.Fault{Path: it.URI(), Rewrite: func(doc simulator.Document) { doc["storagePoolUri"], doc["provisioningType"] = nil, nil }})
	if plan := it.Plan(config); plan.Action != acctest.Update {
		t.Errorf("the plan is %q: %s", plan.Action, plan.Errors())
	}
}

func TestDeletionProtectionHoldsAVolume(t *testing.T) {
	env := newEnv(t)
	it, config := env.Resource(volumeType), database(env)+consent+"deletion_protection = true\n"
	it.Converge(config)
	for _, plan := range []*acctest.Plan{it.PlanDestroy(), it.PlanReplace(config), it.Plan(config + `provisioning_type = "Full"`)} {
		env.ExpectError(plan.Diagnostics, "deletion_protection")
	}
	it.Converge(database(env))
	uri := it.URI()
	env.ExpectError(it.PlanDestroy().Diagnostics, "destroy data", "ov_allow_destroy")
	env.ExpectWarning(it.DestroyWithConsent(), "destroys data", `SAN volume "db"`)
	if env.Sim.DataMarkers()[uri] != "" {
		t.Error("the volume is still on the array")
	}
}

func TestVolumeLeavesOneViewAndStaysOnTheArray(t *testing.T) {
	env := newEnv(t)
	it := env.Resource(volumeType)
	it.Converge(database(env))
	kept, unwritten := watchData(t, env), watchWrites(t, env)
	it.Converge(database(env) + "keep_on_array = true")
	unwritten()
	env.ExpectError(it.PlanReplace(database(env)+"keep_on_array = true").Diagnostics, "left on the array", "allow_data_loss")
	env.ExpectSuccess(it.Destroy())
	env.ExpectNames(simulator.VolumesPath, simulator.SharedVolumeName, simulator.SecondSharedVolumeName)
	kept()
}

func TestVolumeFollowsItsTemplate(t *testing.T) {
	env := newEnv(t)
	template := env.Resource(templateType)
	template.Converge("name = \"Gold\"\n" + argument("storage_pool_uri", secondPool(env)) +
		block("tp_size", "default = 2147483648", "maximum = 4294967296") + block("tp_is_shareable", "default = true", "meta_locked = true"))
	it, config := env.Resource(volumeType), "name = \"db\"\ntemplate_name = \" gold\"\n"
	for slip, phrases := range map[string][]string{
		edited(config, "gold", "golf"):               {`" golf"`, `"Gold"`},
		config + "is_shareable = false":              {"locks the isShareable"},
		config + "provisioned_capacity = 8589934592": {"does not allow the size"},
		config + `provisioned_capacity = "10GB"`:     {"whole number of bytes"},
		`name = "db"`:                                {"needs a template or a pool"},
		`template_name = "Gold"`:                     {"Set name"},
	} {
		env.ExpectError(it.Apply(slip), phrases...)
	}
	it.Converge(config)
	made := want{"provisionedCapacity": "2147483648", "isShareable": "true", "storagePoolUri": template.State().String("storage_pool_uri")}
	env.Expect(env.Get(it.URI()), made)
	kept := watchData(t, env)

	other := env.URI(simulator.VolumeTemplatesPath, simulator.VolumeTemplateName)
	it.Converge("name = \"db\"\n" + argument("template_uri", other))
	made["volumeTemplateUri"] = other
	env.Expect(env.Get(it.URI()), made)
	kept()
}

func TestTemplateMovesToAnotherPoolByEitherArgument(t *testing.T) {
	env := newEnv(t)
	it, first, second := env.Resource(templateType), firstPool(env), secondPool(env)
	env.ExpectError(it.Apply(`name = "gold"`), "needs a pool")
	outer := func(pool string) string { return argument("storage_pool_uri", pool) }
	inner := func(pool string) string { return block("tp_storage_pool", argument("default", pool)) }
	for _, step := range []struct{ config, pool string }{
		{outer(first), first}, {outer(second), second}, {inner(first), first}, {inner(second), second},
		{outer(second) + inner(first), first}, {outer(second) + block("tp_storage_pool", "meta_locked = true"), second},
		{outer(first) + block("tp_storage_pool", "meta_locked = true"), first},
	} {
		it.Converge("name = \"gold\"\n" + step.config)
		env.Expect(env.Get(it.URI()), want{"storagePoolUri": step.pool, "properties.storagePool.default": step.pool})
	}
}

func TestAttachedVolumeIsFoundAndNotDeleted(t *testing.T) {
	env := newEnv(t)
	it, fabric := env.Resource(volumeType), env.FibreChannel("fabric")
	it.Converge(database(env) + "is_shareable = true")
	attach := func(bay int) string {
		profile := env.Resource("oneview_server_profile")
		profile.Converge(argument("name", simulator.BladeName(1, bay)) + argument("hardware_name", simulator.BladeName(1, bay)) +
			block("connection_settings", block("connections", "id = 1", `function_type = "FibreChannel"`, argument("network_uri", fabric))) +
			block("san_storage", `host_os_type = "VMware (ESXi)"`) +
			block("volume_attachments", argument("volume_uri", it.URI()), `lun = "7"`, block("storage_paths", "connection_id = 1")))
		return profile.URI()
	}
	const attachmentType = "oneview_storage_attachment"
	ofVolume := argument("storage_volume_uri", it.URI()+"/ ")
	refused := func(config, phrase string) {
		t.Helper()
		_, diagnostics := env.Lookup(attachmentType, config)
		env.ExpectError(diagnostics, phrase)
	}
	refused(ofVolume, "No attachment fits")
	attach(1)
	owner := attach(2)
	refused(ofVolume, "2 attachments fit")
	refused("", "Set name, storage_volume_uri or owner_uri")
	refused(`name = "absent"`, "absent")

	found, diagnostics := env.Lookup(attachmentType, ofVolume+argument("owner_uri", owner))
	env.ExpectSuccess(diagnostics)
	uri := found.String("uri")
	for _, name := range []string{uri, path.Base(uri) + " "} {
		found, diagnostics = env.Lookup(attachmentType, argument("name", name))
		env.ExpectSuccess(diagnostics)
		env.Expect(found, want{"id": path.Base(uri), "owner_uri": owner, "lun": "7", "host.0.os": "VMware (ESXi)", "paths.0.transport": "FC"})
	}
	refused(argument("name", uri)+argument("owner_uri", owner+"0"), "No attachment fits")

	env.Sim.Inject(simulator.Fault{Method: http.MethodGet, Path: uri, Rewrite: func(doc simulator.Document) { doc["host"], doc["paths"], doc["lun"] = nil, nil, nil }})
	found, diagnostics = env.Lookup(attachmentType, argument("name", uri))
	env.ExpectSuccess(diagnostics)
	env.Expect(found, want{"lun": "null", "host.#": "0", "paths.#": "0"})

	kept := watchData(t, env)
	it.Converge(database(env) + "is_shareable = true\n" + consent)
	env.ExpectError(it.Destroy(), "cut servers off", simulator.BladeName(1, 1), "stays in state")
	it.Converge(database(env) + "is_shareable = true\nkeep_on_array = true")
	env.ExpectError(it.Destroy(), "cut servers off", simulator.BladeName(1, 1), "stays in state")
	system := env.Resource(systemType)
	env.ExpectSuccess(system.Import(simulator.StorageSystemAddress))
	env.ExpectError(system.Destroy(), "cut servers off", simulator.BladeName(1, 1))
	kept()
}

func TestNimbleVolumeHasAPerformancePolicy(t *testing.T) {
	env := newEnv(t)
	system, it := env.Resource(systemType), env.Resource(volumeType)
	system.Converge(edited(array, "StoreServ", "Nimble"))
	config := "name = \"db\"\n" + argument("storage_pool_uri", system.State().Object("pool_uris").String("default"))
	ids := system.State().Object("performance_policy_ids")
	policy := func(name string) string { return block("properties", argument("performance_policy", name)) }
	const held = "deviceSpecificAttributes.performancePolicy"

	it.Converge(config)
	env.Expect(env.Get(it.URI()), want{held: ids.String("default")})
	it.Converge(config + policy("sql server"))
	env.Expect(env.Get(it.URI()), want{held: ids.String("SQL Server")})
	env.ExpectError(it.Plan(config+policy("Oracle")).Diagnostics, `no performance policy "Oracle"`, "VMware ESX")

	unwritten := watchWrites(t, env)
	it.Converge(config + policy(ids.String("SQL Server")))
	unwritten()

	other := env.Resource(volumeType)
	other.Converge(edited(config, `"db"`, `"vm"`) + policy("VMware ESX"))
	env.Expect(env.Get(other.URI()), want{held: ids.String("VMware ESX")})
}

func TestVolumeOnTheAlletra(t *testing.T) {
	env := newEnv(t)
	it, pool := env.Resource(volumeType), env.URI(simulator.StoragePoolsPath, simulator.AlletraPoolName)
	it.Converge("name = \"db\"\n" + argument("storage_pool_uri", pool) + block("properties", "is_data_reduction_enabled = true"))
	env.Expect(env.Get(it.URI()), want{"deviceSpecificAttributes.isDataReductionEnabled": "true"})
}

func TestCreateWithNoPoolFailsInThePlan(t *testing.T) {
	env := newEnv(t)
	env.ExpectError(env.Resource(volumeType).Plan(`name = "db"`).Diagnostics, "needs a template or a pool")
	env.ExpectError(env.Resource(templateType).Plan(`name = "db"`).Diagnostics, "needs a pool")
}
