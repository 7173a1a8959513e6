// Package addresspool has the pools from which OneView gives out IPv4 addresses,
// MAC addresses, WWNs and serial numbers.
package addresspool

import (
	"context"
	"errors"
	"net/http"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/lookup"
	"terraform-provider-oneview/internal/mapper"
)

// Resources lists the package's resources.
func Resources() []*lifecycle.Type {
	return []*lifecycle.Type{
		lifecycle.New(subnet()), lifecycle.New(addressRange()), lifecycle.New(idPool()), lifecycle.New(idRange()),
	}
}

// DataSources lists the package's data sources.
func DataSources() []func() datasource.DataSource {
	return []func() datasource.DataSource{
		lookup.OneBy(subnet(), findSubnet, subnetDataSource()), lookup.OneBy(addressRange(), findRange, rangeDataSource()),
	}
}

// pool is what subnets and ranges share.
type pool struct {
	lifecycle.Base
	AllocatorURI types.String `tfsdk:"allocator_uri"     ov:"allocatorUri,readonly"`
	CollectorURI types.String `tfsdk:"collector_uri"     ov:"collectorUri,readonly"`
	Allocate     types.Int64  `tfsdk:"allocator_count"   ov:"-"`
	Collect      types.Set    `tfsdk:"collector_id_list" ov:"-"`

	Users mapper.Blocks[user] `tfsdk:"associated_resources" ov:"associatedResources,readonly"`
}

type user struct {
	Association types.String `tfsdk:"association_type"  ov:"associationType"`
	Category    types.String `tfsdk:"resource_category" ov:"resourceCategory"`
	Name        types.String `tfsdk:"resource_name"     ov:"resourceName"`
	URI         types.String `tfsdk:"resource_uri"      ov:"resourceUri"`
}

var orderArguments = []string{"allocator_count", "collector_id_list"}

// poolAttributes takes the constructor of the values that the appliance reports,
// since the legacy subnet let users set them.
func poolAttributes(reported func(description string) schema.StringAttribute) attrs.Map {
	const once = " It is a one-off order, given by the update that changes this value."
	allocate := attrs.Count("How many addresses to take out of the pool. A warning lists them." + once)
	allocate.Computed = false
	return attrs.Join(lifecycle.Metadata("type", "category", "created", "modified", "etag"), attrs.Map{
		"allocator_uri":     reported("URI at which addresses are taken out of the pool."),
		"collector_uri":     reported("URI at which addresses are returned to the pool."),
		"allocator_count":   allocate,
		"collector_id_list": attrs.SetOf(attrs.Uncomputed(attrs.Trimmed("Addresses to return to the pool." + once))),
	})
}

func usersBlock() attrs.Blocks {
	return attrs.Blocks{"associated_resources": attrs.List("A network or enclosure group that uses the pool. Declaring it has no effect: the data source reports them.", attrs.Map{
		"association_type":  attrs.UnusedString("How it uses the pool."),
		"resource_category": attrs.UnusedString("Its category."),
		"resource_name":     attrs.UnusedString("Its name."),
		"resource_uri":      attrs.UnusedString("Its URI."),
	}, nil)}
}

// find prefers an id to a name.
func find(
	ctx context.Context, c *client.Client, kind client.Kind, id, name types.String, arguments string,
) (jsondoc.Object, error) {
	switch {
	case id.ValueString() != "":
		return c.FindShared(ctx, kind, kind.MemberURI(id.ValueString()))
	case name.ValueString() != "":
		return c.FindShared(ctx, kind, name.ValueString())
	}
	return nil, errors.New("set " + arguments)
}

type poolModel interface {
	lifecycle.Model
	asPool() *pool
}

func (p *pool) asPool() *pool   { return p }
func (p *pool) allocates() bool { return p.Allocate.ValueInt64() > 0 || p.Allocate.IsUnknown() }
func (p *pool) collects() bool  { return len(p.Collect.Elements()) > 0 || p.Collect.IsUnknown() }

// poolOrders returns and takes the addresses that an update asks for.
func poolOrders[M poolModel](_ context.Context, in lifecycle.Input[M], _ lifecycle.Request) ([]lifecycle.Order, error) {
	plan := in.Plan.asPool()
	if in.Creating() {
		if !in.Planning && (plan.allocates() || plan.collects()) {
			in.Warn("no addresses were allocated or returned", "A pool gives out addresses only once a network or an enclosure group uses it, so "+
				"allocator_count and collector_id_list have no effect in a create. Change them later to give the order.")
		}
		return nil, nil
	}
	var orders []lifecycle.Order
	prior := in.Prior.asPool()
	if plan.collects() && !plan.Collect.Equal(prior.Collect) {
		addresses := mapper.Strings(plan.Collect)
		for i, address := range addresses {
			addresses[i] = strings.TrimSpace(address)
		}
		body := jsondoc.Object{"idList": jsondoc.Strings(addresses)}
		orders = append(orders, poolOrder(in.Call, "collector_id_list", "/collector", body, prior.collects()))
	}
	if plan.allocates() && !plan.Allocate.Equal(prior.Allocate) {
		body := jsondoc.Object{"count": jsondoc.Int(plan.Allocate.ValueInt64())}
		orders = append(orders, poolOrder(in.Call, "allocator_count", "/allocator", body, prior.allocates()))
	}
	return orders, nil
}

func poolOrder(call lifecycle.Call, argument, route string, body jsondoc.Object, knownNew bool) lifecycle.Order {
	send := func(ctx context.Context, uri string) (lifecycle.Notes, error) {
		result, err := call.Submit(ctx, client.Request{Method: http.MethodPut, URI: uri + route, Body: body})
		if given := result.Body.Strings("idList"); route == "/allocator" && len(given) > 0 {
			call.Warn("addresses were allocated", lifecycle.Bullets(given)+
				"\n\nState does not hold them. To return them to the pool, put them in collector_id_list.")
		}
		if err != nil {
			return nil, &lifecycle.ArgumentError{Argument: argument, Err: err}
		}
		return nil, nil
	}
	return lifecycle.Order{Name: argument, Arguments: []string{argument}, OneOff: true, KnownNew: knownNew, Send: send}
}
