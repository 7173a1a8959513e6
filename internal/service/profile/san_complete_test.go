package profile_test

import (
	"fmt"
	"net/http"
	"testing"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/simulator"
)

func attachedOver(connectionID int, volume string) string {
	return block("volume_attachments", "id = 1", volume, block("storage_paths", fmt.Sprint("connection_id = ", connectionID)))
}

func TestNewVolumeWithNoTemplateGetsTheRootTemplate(t *testing.T) {
	env := newEnv(t)
	fabric := connections(connection(1, "a", env.FibreChannel("a"), ""))
	inPool := func(name string) string {
		pool := fmt.Sprintf("storage_pool = %q", env.URI(simulator.StoragePoolsPath, name))
		return attachedOver(1, block("volume", block("properties", `name = "boot"`, pool)))
	}
	template := addTemplate(env, fabric+inPool(simulator.StoragePoolName))
	env.Expect(env.Get(template.URI()), want{
		"sanStorage.volumeAttachments.0.volume.templateUri":                env.URI(simulator.VolumeTemplatesPath, simulator.RootVolumeTemplateName),
		"sanStorage.volumeAttachments.0.volume.properties.templateVersion": "1.1",
	})

	it := env.Resource(profileType)
	nowhere := attachedOver(1, block("volume", block("properties", `name = "boot"`)))
	env.ExpectError(it.Plan(web+fabric+nowhere).Diagnostics, "needs a template_uri, or a storage_pool")
	it.Converge(web + fabric + inPool(simulator.AlletraPoolName))
	env.Expect(env.Doc(simulator.VolumesPath, "boot"), want{"storagePoolUri": env.URI(simulator.StoragePoolsPath, simulator.AlletraPoolName)})
}

func TestStoragePathWithNoConnectionFailsInThePlan(t *testing.T) {
	env := newEnv(t)
	fabric, base := connection(1, "a", env.FibreChannel("a"), ""), `name = "base"`+acctest.Blade
	shared := fmt.Sprintf("volume_uri = %q", env.URI(simulator.VolumesPath, simulator.SharedVolumeName))
	unmanaged := base + connections("manage_connections = false", fabric) + attachedOver(1, shared)
	env.ExpectError(env.Resource(templateType).Plan(unmanaged).Diagnostics, "connection 1", "manage_connections is false")
	env.ExpectError(env.Resource(profileType).Plan(web+connections(fabric)+attachedOver(2, shared)).Diagnostics, "connection 2", "no connections block")

	template := addTemplate(env, connections(fabric)+attachedOver(1, shared))
	env.ExpectError(template.Plan(unmanaged).Diagnostics, "manage_connections is false")
	doc := env.Get(template.URI())
	doc.Object("connectionSettings")["manageConnections"] = false
	if env.Attempt(http.MethodPut, template.URI(), doc) == nil {
		t.Error("the simulator took a path over a connection that is not managed")
	}
}
