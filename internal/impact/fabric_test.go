package impact_test

import (
	"slices"
	"testing"

	"terraform-provider-oneview/internal/impact"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/oneview"
)

func TestNetworkIsLostOnlyIfNoConnectionReachesIt(t *testing.T) {
	side := func(name string) oneview.LogicalInterconnect {
		uplink := oneview.UplinkSet{URI: name, NetworkURIs: []string{"front"}, Ports: make([]struct{}, 1)}
		return oneview.LogicalInterconnect{
			URI: name, GroupURI: "/rest/logical-interconnect-groups/" + name,
			Frames: []string{"frame"}, Modules: []string{name}, UplinkSets: []oneview.UplinkSet{uplink},
		}
	}
	plugged := func(name string, modules ...string) oneview.User {
		user := oneview.User{Name: name, EnclosureURI: "frame"}
		for _, module := range modules {
			user.Connections = append(user.Connections, oneview.Plug{NetworkURI: "front", InterconnectURI: module})
		}
		return user
	}
	fabric := impact.Fabric{side("a"), side("b")}
	users := []oneview.User{plugged("only a", "a"), plugged("only b", "b"), plugged("both", "a", "b")}
	onlyB, err := jsondoc.View[oneview.EnclosureGroup](jsondoc.Object{
		"interconnectBayMappings": jsondoc.Array{jsondoc.Object{"logicalInterconnectGroupUri": fabric[1].GroupURI}},
	})
	if err != nil {
		t.Fatal(err)
	}
	enclosure := oneview.LogicalEnclosure{Frames: []string{"frame"}, Interconnects: []string{"a", "b"}}
	for name, after := range map[string]impact.Fabric{
		"the uplink set is deleted": fabric.WithUplinkSet("a", oneview.UplinkSet{}),
		"the bay is unmapped":       fabric.Remapped(enclosure, onlyB),
	} {
		want := []impact.Loss{{Profile: "only a", NetworkURI: "front"}}
		if got := impact.FabricLosses(users, nil, fabric, after); !slices.Equal(got, want) {
			t.Errorf("if %s, the losses are %v", name, got)
		}
	}
}
