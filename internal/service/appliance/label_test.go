package appliance_test

import (
	"fmt"
	"testing"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/simulator"
)

const labelType = "oneview_label"

func labelled(uri string, names ...string) string {
	config := fmt.Sprintf("resource_uri = %q", uri)
	for _, name := range names {
		config += acctest.Block("labels", fmt.Sprintf("name = %q", name))
	}
	return config
}

func TestLabelsOfOthersAreKept(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	network := env.Ethernet("front", 10)
	ours, theirs := env.Resource(labelType), env.Resource(labelType)
	theirs.Converge(labelled(network, "theirs"))
	ours.Converge(labelled(network+"/", "red", "row 7"))
	ours.Converge(labelled(network, "RED"))
	theirs.ExpectNoChanges(labelled(network, "theirs"))
	env.Expect(env.Get(simulator.LabelAssignmentsPath+network), want{"labels.#": "2", "labels.1.name": "red"})

	env.ExpectSuccess(ours.Destroy())
	env.Expect(env.Get(simulator.LabelAssignmentsPath+network), want{"labels.#": "1", "labels.0.name": "theirs"})
	env.ExpectSuccess(theirs.Destroy())
	env.Expect(env.Get(simulator.LabelAssignmentsPath+network), want{"labels.#": "0"})
}

func TestLabelsFollowTheirObject(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	front, back := env.Ethernet("front", 10), env.Ethernet("back", 20)
	it := env.Resource(labelType)
	env.ExpectError(it.Apply(labelled(simulator.EthernetNetworksPath+"/absent", "red")), "has no object at")
	it.Converge(labelled(front, "red"))
	it.Converge(labelled(back, "red"))
	env.Expect(env.Get(simulator.LabelAssignmentsPath+front), want{"labels.#": "0"})
	env.Expect(env.Get(simulator.LabelAssignmentsPath+back), want{"labels.0.name": "red"})
}

func TestLegacyLabelsAreTakenOffByADestroy(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	network := env.Ethernet("front", 10)
	env.Create(simulator.LabelAssignmentsPath, `{"resourceUri": %q, "labels": [{"name": "red"}, {"name": "theirs"}]}`, network)
	it := env.Resource(labelType)
	env.ExpectSuccess(it.Load(fmt.Appendf(nil, `{"id": %[1]q, "resource_uri": %[1]q, "uri": "/rest/labels/resources%[2]s", "labels": [{"name": "red", "uri": "/rest/labels/1"}]}`, network, network)))
	env.ExpectSuccess(it.Destroy())
	env.Expect(env.Get(simulator.LabelAssignmentsPath+network), want{"labels.#": "1", "labels.0.name": "theirs"})
}
