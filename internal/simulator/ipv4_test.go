package simulator

import (
	"fmt"
	"strings"
	"testing"

	"terraform-provider-oneview/internal/simulator/core"
)

const labSubnet = `{"networkId":"10.1.0.0","subnetmask":"255.255.255.0","gateway":"10.1.0.1"}`

func rangeIn(subnet string, start, end int) string {
	return fmt.Sprintf(`{"subnetUri":%q,"startStopFragments":[{"startAddress":"10.1.0.%d","endAddress":"10.1.0.%d"}]}`,
		subnet, start, end)
}

func TestAddressPoolRefusals(t *testing.T) {
	t.Parallel()
	r := newRig(t, Switches{})
	subnet := r.must(r.send("POST", SubnetsPath+"/", labSubnet)).body.URI()
	pool := r.must(r.send("POST", RangesPath, rangeIn(subnet, 10, 19))).body.URI()

	r.expect(r.send("POST", SubnetsPath, `{"networkId":"10.0.0.0","subnetmask":"255.0.0.0"}`), "SUBNET_OVERLAP")
	r.expect(r.send("POST", SubnetsPath, `{"networkId":"10.2.0.5","subnetmask":"255.255.255.0"}`), "INVALID_SUBNET")
	r.expect(r.send("POST", SubnetsPath, `{"networkId":"10.2.0.0","subnetmask":"255.0.255.0"}`), "INVALID_SUBNET")
	r.expect(r.send("POST", SubnetsPath, `{"networkId":"10.2.0.0","subnetmask":"255.255.0.0","gateway":"10.3.0.1"}`),
		"INVALID_GATEWAY")
	r.expect(r.update(subnet, r.sets(`"subnetmask":"255.255.255.248"`)), "INVALID_RANGE")
	r.expect(r.send("POST", RangesPath, rangeIn(subnet, 19, 30)), "RANGE_OVERLAP")
	r.expect(r.send("POST", RangesPath, rangeIn(subnet, 1, 5)), "INVALID_RANGE")
	r.expect(r.send("POST", RangesPath, rangeIn(subnet, 40, 30)), "INVALID_RANGE")
	r.expect(r.send("GET", RangesPath, ""), "GENERIC_HTTP_405")
	r.expect(r.update(pool, r.sets(`"name":"both","enabled":false`)), "INVALID_RANGE_OPERATION")
	r.expect(r.send("PUT", pool+"/allocator", `{"count":1}`), "POOL_NOT_ASSOCIATED")
	r.expect(r.send("POST", EthernetNetworksPath, `{"name":"n","vlanId":5,"subnetUri":"`+SubnetsPath+`/none"}`),
		"INVALID_RESOURCE_URI")

	r.must(r.send("DELETE", subnet, ""))
	r.expect(r.send("GET", pool, ""), "RESOURCE_NOT_FOUND")
}

func TestAddressesAreAllocatedAndCollected(t *testing.T) {
	t.Parallel()
	r := newRig(t, Switches{})
	subnet := r.must(r.send("POST", SubnetsPath, labSubnet)).body.URI()
	pool := r.must(r.send("POST", RangesPath, rangeIn(subnet, 10, 12))).body.URI()
	network := r.create(EthernetNetworksPath, `{"name":"lan","vlanId":5,"subnetUri":"`+subnet+`"}`)
	equal(t, "user", core.Find(r.read(subnet).Objects("associatedResources"), "resourceName", "lan").Text("resourceUri"),
		network)

	given := r.must(r.send("PUT", subnet+"/allocator", `{"count":2}`)).body.Texts("idList")
	equal(t, "addresses", strings.Join(given, " "), "10.1.0.10 10.1.0.11")
	r.expect(r.send("PUT", pool+"/allocator", `{"count":2}`), "POOL_EXHAUSTED")
	r.expect(r.send("PUT", pool, rangeIn(subnet, 11, 12)), "ADDRESS_IN_USE")
	r.must(r.send("PUT", pool, `{"type":"Range","enabled":false}`))
	r.expect(r.send("PUT", pool+"/allocator", `{"count":1}`), "POOL_EXHAUSTED")

	r.expect(r.send("DELETE", subnet, ""), "RESOURCE_IN_USE")
	r.must(r.send("DELETE", network, ""))
	r.expect(r.send("DELETE", pool, ""), "RESOURCE_IN_USE")
	r.must(r.send("PUT", pool+"/collector", `{"idList":["10.1.0.10","10.1.0.11"]}`))
	equal(t, "free", r.read(pool).Number("freeIdCount"), 3)
	r.must(r.send("DELETE", pool, ""))
	equal(t, "ranges", len(r.read(subnet).Texts("rangeUris")), 0)
}
