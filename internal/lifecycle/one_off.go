package lifecycle

import (
	"errors"
	"fmt"

	"terraform-provider-oneview/internal/client"
)

// OneOff is an argument that gives an order, which is sent when the plan's value
// differs from the prior one.
type OneOff[M Model] struct {
	Argument string
	// IsSet reports whether a model has an order, or an unknown value for it.
	IsSet func(*M) bool
	Copy  func(from, to *M)
}

// recordFoundOrders has the first update since an import or a takeover take its
// orders for given. One that differs from an order in state is known to be new.
func (r *managed[M]) recordFoundOrders(change *Change[M]) {
	if change.Prior == nil || !change.memory.takenOver() {
		return
	}
	change.Prior = new(*change.Prior)
	for _, order := range r.OneOffs {
		if order.IsSet(change.Prior) || !order.IsSet(change.Declared) {
			continue
		}
		order.Copy(change.Plan, change.Prior)
		if change.planning {
			change.Warn(order.Argument+" is recorded and not sent", "This is the first update since an import, or since the legacy provider wrote the state, "+
				"so the order may have been carried out already. To send it, apply this, then apply without it, and then add it again.")
		}
	}
}

// InDoubt reports whether an order that failed may have been carried out.
func InDoubt(err error) bool {
	_, unfinished := errors.AsType[*client.WaitError](err)
	return unfinished || errors.Is(err, client.ErrUncertain)
}

// NotRepeated explains the failure of an order that stays in state. In a create
// it only warns: the replacement of a tainted object would give the order again.
func (c *Change[M]) NotRepeated(argument string, err error) error {
	err = fmt.Errorf("%w\n\nThe order may have been carried out, so %s is recorded, and the next apply does not repeat it. "+
		"Look at the tasks in OneView. To send it again, apply without it and then with it", err, argument)
	if c.Prior != nil {
		return err
	}
	c.Warn("the outcome of "+argument+" is not known", paragraphs(err.Error()))
	return nil
}
