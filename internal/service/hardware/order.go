package hardware

import (
	"context"
	"errors"
	"maps"
	"net/http"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/power"
)

// mostWaits bounds how often an order waits for another task to end.
const mostWaits = 5

// operator gives orders to hardware, for a resource or an action.
type operator struct {
	lifecycle.Reporter
	client *client.Client
	run    *lifecycle.Run
}

func operatorOf[M lifecycle.Model](change *lifecycle.Change[M]) operator {
	return operator{change.Reporter, change.Client, change.Run}
}

func (o operator) power() power.Operator {
	return power.Operator{Client: o.client, Turns: o.run.Turns, Submit: o.Submit}
}

// send waits its turn at the object at uri. It never repeats an order that may have arrived.
func (o operator) send(ctx context.Context, uri string, request client.Request) (err error) {
	for range mostWaits {
		if _, err = o.Submit(ctx, request); !errors.Is(err, client.ErrBusy) {
			break
		}
		if _, waitErr := o.client.AwaitIdle(ctx, uri); waitErr != nil {
			// The task in the way is not the order's, so its fate is left out.
			return errors.Join(err, ctx.Err())
		}
	}
	return err
}

// patch skips the eTag check: hardware moves its eTag by itself, and the operation depends on nothing else in it.
func (o operator) patch(ctx context.Context, uri string, operation jsondoc.Object) error {
	return o.send(ctx, uri, client.Request{Method: http.MethodPatch, URI: uri, Body: jsondoc.Array{operation}, ETag: "*"})
}

// refresh has the appliance read a server or an enclosure again.
func (o operator) refresh(ctx context.Context, uri string, options jsondoc.Object) error {
	body := jsondoc.Object{"refreshState": "RefreshPending"}
	maps.Copy(body, options)
	return o.send(ctx, uri, client.Request{Method: http.MethodPut, URI: uri + "/refreshState", Body: body})
}
