package addresspool

import (
	"context"
	"net/http"
	"strings"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/mapper"
)

// giveOrders returns and takes the addresses that an update asks for. An order that
// is not carried out keeps its old value in state, so that the next apply gives it.
func giveOrders[M lifecycle.Model](ctx context.Context, change *lifecycle.Change[M], poolOf func(*M) *pool, write lifecycle.Step) error {
	if change.Prior == nil {
		warnOfEarlyOrders(change.Reporter, poolOf(change.Plan))
		return write(ctx)
	}
	prior, plan := poolOf(change.Prior), poolOf(change.Plan)
	collect, allocate := plan.Collect, plan.Allocate
	if err := write(ctx); err != nil {
		plan.Collect, plan.Allocate = prior.Collect, prior.Allocate
		return err
	}
	if addresses := mapper.Strings(collect); len(addresses) > 0 && !collect.Equal(prior.Collect) {
		if err := collectAddresses(ctx, change.Reporter, change.URI, addresses); err != nil {
			plan.Allocate = prior.Allocate
			return failed(change, "collector_id_list", err, func() { plan.Collect = prior.Collect })
		}
	}
	if count := allocate.ValueInt64(); count > 0 && !allocate.Equal(prior.Allocate) {
		if err := allocateAddresses(ctx, change.Reporter, change.URI, count); err != nil {
			return failed(change, "allocator_count", err, func() { plan.Allocate = prior.Allocate })
		}
	}
	return nil
}

// failed has an order planned again, unless it may have been carried out.
func failed[M lifecycle.Model](change *lifecycle.Change[M], argument string, err error, planAgain func()) error {
	if lifecycle.InDoubt(err) {
		err = change.NotRepeated(argument, err)
	} else {
		planAgain()
	}
	return &lifecycle.ArgumentError{Argument: argument, Err: err}
}

func oneOffs[M lifecycle.Model](poolOf func(*M) *pool) []lifecycle.OneOff[M] {
	return []lifecycle.OneOff[M]{{
		Argument: "allocator_count",
		IsSet:    func(m *M) bool { return poolOf(m).Allocate.ValueInt64() > 0 || poolOf(m).Allocate.IsUnknown() },
		Copy:     func(from, to *M) { poolOf(to).Allocate = poolOf(from).Allocate },
	}, {
		Argument: "collector_id_list",
		IsSet:    func(m *M) bool { return len(poolOf(m).Collect.Elements()) > 0 || poolOf(m).Collect.IsUnknown() },
		Copy:     func(from, to *M) { poolOf(to).Collect = poolOf(from).Collect },
	}}
}

func warnOfEarlyOrders(report lifecycle.Reporter, plan *pool) {
	if plan.Allocate.ValueInt64() > 0 || len(plan.Collect.Elements()) > 0 {
		report.Warn("no addresses were allocated or returned", "A pool gives out addresses only once a network or an enclosure group uses it, so "+
			strings.Join(orderArguments, " and ")+" have no effect in a create. Change them later to give the order.")
	}
}

func collectAddresses(ctx context.Context, report lifecycle.Reporter, uri string, addresses []string) error {
	for i, address := range addresses {
		addresses[i] = strings.TrimSpace(address)
	}
	_, err := report.Submit(ctx, client.Request{Method: http.MethodPut, URI: uri + "/collector", Body: jsondoc.Object{"idList": jsondoc.Strings(addresses)}})
	return err
}

func allocateAddresses(ctx context.Context, report lifecycle.Reporter, uri string, count int64) error {
	result, err := report.Submit(ctx, client.Request{Method: http.MethodPut, URI: uri + "/allocator", Body: jsondoc.Object{"count": jsondoc.Int(count)}})
	if given := result.Body.Strings("idList"); len(given) > 0 {
		report.Warn("addresses were allocated", lifecycle.Bullets(given)+"\n\nState does not hold them. To return them to the pool, put them in collector_id_list.")
	}
	return err
}
