package mapper

import (
	"context"
	"reflect"

	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
)

// Blocks holds a repeated block, which is a JSON array of objects. Unknown is
// set while a dynamic block's for_each is not known.
type Blocks[T any] struct {
	Unknown bool
	Items   []T
}

// Block holds a block that is written at most once, which is a JSON object.
type Block[T any] struct {
	Unknown bool
	Items   []T
}

// Get returns the block's content, which is all null if it is not declared.
func (b Block[T]) Get() T {
	if len(b.Items) == 0 {
		var undeclared T
		return undeclared
	}
	return b.Items[0]
}

type blockHolder interface {
	shape() (element reflect.Type, single bool)
}

func (Blocks[T]) shape() (reflect.Type, bool) { return reflect.TypeFor[T](), false }
func (Block[T]) shape() (reflect.Type, bool)  { return reflect.TypeFor[T](), true }

// Meaning is implemented by a validator that knows which spellings of its
// attribute mean the same. For such an attribute "" is sent as null.
type Meaning interface {
	// Spell returns what the user typed as the appliance spells it.
	Spell(typed string) string
	// Same reports whether the appliance's value satisfies what the user typed.
	Same(typed, reply string) bool
}

// Inert is implemented by a validator that marks an argument as never sent,
// although another schema of the same model may send it.
type Inert interface {
	NeverSent()
}

// Trigger, among a boolean's validators, marks a one-off order. State keeps it
// as typed. It is sent for a new element, or when an owned one turns it on.
type Trigger struct{}

func (Trigger) Description(context.Context) string { return "a one-off order" }

func (t Trigger) MarkdownDescription(ctx context.Context) string { return t.Description(ctx) }

func (Trigger) ValidateBool(context.Context, validator.BoolRequest, *validator.BoolResponse) {}
