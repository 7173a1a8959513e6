package oneview

import (
	"context"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
)

// The pools of virtual MAC addresses, WWNs and serial numbers.
const (
	idPoolsPath = "/rest/id-pools"
	MACPool     = idPoolsPath + "/vmac"
	WWNPool     = idPoolsPath + "/vwwn"
	SerialPool  = idPoolsPath + "/vsn"
	// RangesPart follows a pool's URI to give the collection of its ranges.
	RangesPart = "/ranges"
)

// The appliance lists neither. Ranges share their names, so the first address stands for one.
var (
	IDPools  = client.Kind{Noun: "ID pool", Collection: idPoolsPath, NameKey: "poolType", Gather: allIDPools}
	IDRanges = client.Kind{
		Noun: "ID range", NameKey: "startAddress", Gather: allIDRanges, Type: always("Range"),
		Collection: MACPool + RangesPart, Others: []string{WWNPool + RangesPart, SerialPool + RangesPart},
	}
)

func allIDPools(ctx context.Context, c *client.Client) ([]jsondoc.Object, error) {
	return readEach(ctx, c, []string{MACPool, WWNPool, SerialPool})
}

func allIDRanges(ctx context.Context, c *client.Client) ([]jsondoc.Object, error) {
	pools, err := allIDPools(ctx, c)
	if err != nil {
		return nil, err
	}
	return RangesOf(ctx, c, pools...)
}
