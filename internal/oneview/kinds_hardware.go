package oneview

import (
	"context"
	"errors"
	"slices"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
)

// Servers, and what holds them. A rack manager is a system, such as a Superdome
// Flex, that a rack management controller runs.
var (
	Servers       = client.Kind{Noun: "server", Collection: "/rest/server-hardware", Aliases: serverAliases}
	HardwareTypes = client.Kind{Noun: "server hardware type", Collection: "/rest/server-hardware-types"}
	Enclosures    = client.Kind{Noun: "enclosure", Collection: "/rest/enclosures", Aliases: enclosureAliases}
	RackManagers  = client.Kind{Noun: "rack manager", Collection: "/rest/rack-managers", Aliases: rackManagerAliases}
)

// Where hardware stands.
var (
	Racks       = client.Kind{Noun: "rack", Collection: "/rest/racks"}
	DataCenters = client.Kind{Noun: "data center", Collection: "/rest/datacenters"}
)

func enclosureAliases(doc jsondoc.Object) []string {
	names := aliasesAt("serialNumber", "activeOaPreferredIP", "standbyOaPreferredIP")(doc)
	for _, bay := range doc.Objects("managerBays") {
		names = append(names, bay.String("ipAddress"), bay.String("fqdnHostName"))
	}
	return withoutBlanks(names)
}

func rackManagerAliases(doc jsondoc.Object) []string {
	return withoutBlanks(aliasesAt("serialNumber", "hostname")(doc))
}

func withoutBlanks(names []string) []string {
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

// EnclosureBays is what an enclosure holds.
type EnclosureBays struct {
	Name             string      `ov:"name"`
	DeviceBays       []DeviceBay `ov:"deviceBays"`
	InterconnectBays []struct {
		Number          int64  `ov:"bayNumber"`
		InterconnectURI string `ov:"interconnectUri"`
	} `ov:"interconnectBays"`
}

// DeviceBay is a place for a blade or a drive enclosure.
type DeviceBay struct {
	Number    int64  `ov:"bayNumber"`
	Presence  string `ov:"devicePresence"`
	DeviceURI string `ov:"deviceUri"`
	// CoveredByDevice is also set for the further bays of a large device.
	CoveredByDevice string `ov:"coveredByDevice"`
}

// IPv4RangeType is the "type" of a range at every API version.
const IPv4RangeType = "Range"

// The pools of addresses. A subnet's name is optional, so its network address stands
// for it. The appliance has no list of ranges: each is reached through its subnet.
var (
	IPv4Subnets = client.Kind{
		Noun: "IPv4 subnet", Collection: "/rest/id-pools/ipv4/subnets", NameKey: "networkId", Type: always("Subnet"),
		Aliases: func(doc jsondoc.Object) []string { return []string{client.LastPart(doc), doc.String("name")} },
	}
	IPv4Ranges = client.Kind{
		Noun: "IPv4 range", Collection: "/rest/id-pools/ipv4/ranges", Gather: allRanges, Type: always(IPv4RangeType),
		Aliases: func(doc jsondoc.Object) []string { return []string{client.LastPart(doc)} },
	}
)

func allRanges(ctx context.Context, c *client.Client) ([]jsondoc.Object, error) {
	subnets, err := c.Members(ctx, IPv4Subnets)
	if err != nil {
		return nil, err
	}
	return RangesOf(ctx, c, subnets...)
}

// RangesOf reads the ranges of some subnets or ID pools.
func RangesOf(ctx context.Context, c *client.Client, pools ...jsondoc.Object) ([]jsondoc.Object, error) {
	var uris []string
	for _, pool := range pools {
		uris = append(uris, pool.Strings("rangeUris")...)
	}
	return readEach(ctx, c, uris)
}

// readEach leaves out what has gone.
func readEach(ctx context.Context, c *client.Client, uris []string) (found []jsondoc.Object, _ error) {
	for _, uri := range uris {
		switch doc, err := c.Get(ctx, uri); {
		case err == nil:
			found = append(found, doc)
		case !errors.Is(err, client.ErrNotFound):
			return nil, err
		}
	}
	return found, nil
}
