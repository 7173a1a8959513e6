package lifecycle

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"terraform-provider-oneview/internal/client"
)

// decideOrders returns the orders that are still to be given. Once the document
// has been stored they are not decided again, since that changes what a resource sees.
func (op *operation) decideOrders(ctx context.Context, req Request) (pending []Order, err error) {
	if op.Orders != nil && !op.stored && !op.leaving {
		decided, err := op.Orders(ctx, op.Input, req)
		if err != nil {
			return nil, err
		}
		given := slices.DeleteFunc(op.orders, op.isPending)
		op.orders = slices.Concat(given, slices.DeleteFunc(decided, op.wasGiven))
	}
	return slices.DeleteFunc(slices.Clone(op.orders), func(order Order) bool { return !op.isPending(order) }), nil
}

func (op *operation) wasGiven(order Order) bool { return slices.Contains(op.given, order.Name) }

// Withholds reports whether an order is only recorded, because state cannot tell whether it has been given.
func (c Change) Withholds(order Order) bool { return order.OneOff && !order.KnownNew && c.TakenOver() }

func (o Order) label() string { return cmp.Or(cmp.Or(o.Arguments...), o.Name) }

func (op *operation) isPending(order Order) bool { return !op.wasGiven(order) && !op.Withholds(order) }

// giveOrders sends those of the pending orders that are due.
func (op *operation) giveOrders(ctx context.Context, due func(Order) bool) error {
	for _, order := range op.request.Orders {
		if !due(order) || op.wasGiven(order) || op.URI == "" {
			continue
		}
		notes, err := order.Send(ctx, op.URI)
		maps.Copy(op.memory.Notes, notes)
		if order.OneOff && client.InDoubt(err) {
			op.given = append(op.given, order.Name)
			err = op.notRepeated(order, err)
		}
		if err != nil {
			return err
		}
		op.given = append(op.given, order.Name)
		if order.First || order.Rebuild {
			// The order may have removed an account, and its password with it.
			op.revealSecrets(true)
			return ErrBuildAgain
		}
	}
	return nil
}

// withoutPendingOrders returns the plan without the orders that were not given, to be planned again.
func (op *operation) withoutPendingOrders() Model {
	state := op.mapper.Copy(op.Plan)
	for _, order := range slices.Backward(op.orders) {
		for _, argument := range order.Arguments {
			switch {
			case !op.isPending(order):
			case order.Position > 0:
				op.mapper.RemoveElement(state, argument, order.Position-1)
			default:
				op.mapper.Restore(state, op.Prior, argument)
			}
		}
	}
	return state
}

// withGivenOrders returns the state of an update that did not get as far as the document.
func (op *operation) withGivenOrders(prior Model) Model {
	state := op.mapper.Copy(prior)
	for _, order := range op.orders {
		for _, argument := range order.Arguments {
			if order.OneOff && op.wasGiven(order) {
				op.mapper.Restore(state, op.Plan, argument)
			}
		}
	}
	return state
}

// notRepeated explains the failure of an order that stays in state. In a create
// it only warns: the replacement of a tainted object would give the order again.
func (op *operation) notRepeated(order Order, err error) error {
	argument := order.label()
	err = fmt.Errorf("%w\n\nThe order may have been carried out, so %s is recorded, and the next apply does not repeat it. "+
		"Look at the tasks in OneView. To send it again, apply without it and then with it", err, argument)
	if op.Prior != nil {
		return finalError{err}
	}
	op.Warn("the outcome of "+argument+" is not known", paragraphs(err.Error()))
	return nil
}

func (op *operation) warnOfWithheldOrders() {
	for _, order := range op.orders {
		if op.Withholds(order) {
			op.Warn(order.label()+" is recorded and not sent",
				"This is the first update since an import, or since the legacy provider wrote the state, "+
					"so the order may have been carried out already. To send it, apply this, then apply without it, and then add it again.")
		}
	}
}
