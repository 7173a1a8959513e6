package provider_test

import (
	"fmt"
	"reflect"

	"github.com/HewlettPackard/oneview-golang/ov"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/simulator"
)

func init() {
	sdkTypes["oneview_connection_templates"] = reflect.TypeFor[ov.ConnectionTemplate]()
	contracts["oneview_connection_templates"] = contract{
		collection: simulator.ConnectionTemplatesPath, adopts: true,
		id:     func(uri string) string { return uri },
		lookup: func(uri string) string { return fmt.Sprintf("name = %q\nuri = %q", subject, uri) },
		configs: func(env *acctest.Env) (string, string) {
			uri := env.Get(env.Ethernet("a", 10)).String("connectionTemplateUri")
			env.Change(uri, func(doc jsondoc.Object) { doc["name"] = subject })
			identity := fmt.Sprintf("name = \"subject\"\nuri = %q", uri)
			return identity + acctest.Block("bandwidth", "typical_bandwidth = 1000"), identity + bandwidthBlock
		},
		first:  acctest.Want{"bandwidth.typicalBandwidth": "1000", "bandwidth.maximumBandwidth": "10000"},
		second: acctest.Want{"bandwidth.typicalBandwidth": "2000", "bandwidth.maximumBandwidth": "8000"},
		drift: func(doc simulator.Document) {
			doc["bandwidth"] = simulator.Document{"typicalBandwidth": 500.0, "maximumBandwidth": 8000.0}
		},
	}

	sdkTypes["oneview_logical_switch_group"] = reflect.TypeFor[ov.LogicalSwitchGroup]()
	const switches = "switchMapTemplate.switchMapEntryTemplates"
	contracts["oneview_logical_switch_group"] = contract{
		collection: simulator.SwitchGroupsPath,
		configs: func(*acctest.Env) (string, string) {
			const identity = "name = \"subject\"\nswitch_type_name = \"Arista 7060X\"\n"
			return identity + "switch_count = 1", identity + "switch_count = 2\ndescription = \"Top of rack\""
		},
		first:  acctest.Want{switches + ".#": "1", switches + ".0.logicalLocation.locationEntries.0.type": "StackingMemberId"},
		second: acctest.Want{switches + ".#": "2", "description": "Top of rack"},
		drift:  func(doc simulator.Document) { doc["description"] = "Elsewhere" },
	}
}
