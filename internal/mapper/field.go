package mapper

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-oneview/internal/jsondoc"
)

// field is one attribute (a leaf) or block, with its place in model and JSON.
type field struct {
	name    string
	index   []int
	goType  reflect.Type
	rawType tftypes.Type

	path     jsondoc.Path
	absolute string // the path from the document's root, without array indexes
	shape    string // absolute, without selectors
	link     string // the first key of a path into a linked document
	local    bool   // not in the document
	options

	// Leaves only.
	attrType                      attr.Type
	null, unknown                 attr.Value
	required, settable, computed  bool
	secret, hasWriteOnly, trigger bool
	sensitive                     bool // a secret, whether it is sent or only reported
	converted                     bool // a string in the model, but not in the schema
	meaning                       Meaning
	unless, with                  []condition

	// Blocks only.
	element *object
	single  bool

	unordered bool
}

// options are the words of a tag; the package comment explains them.
type options struct {
	readonly, createOnly, fixed, volatile bool
	key, qualifier, renamable, layout     bool
	assigned, consumed, echoed            bool
	jsonNumber, jsonBool, nonzero         bool
	implied                               bool
	follows, needs, unlessWords           []string
	withWords, defaults, initial          []string
}

func (f *field) parseTag(tag string) error {
	words := strings.Split(tag, ",")
	switch where := words[0]; where {
	case "":
		return errors.New(`the field has no "ov" tag`)
	case "-":
		f.local = true
	default:
		f.path = jsondoc.NewPath(where)
		if strings.HasPrefix(where, "@") {
			f.link = f.path.Keys()[0]
		}
	}
	if len(words) == 1 {
		return nil
	}
	return f.parseOptions(words[1:])
}

func (f *field) parseOptions(words []string) error {
	flags := map[string]*bool{
		"readonly": &f.readonly, "createonly": &f.createOnly, "fixed": &f.fixed, "volatile": &f.volatile,
		"key": &f.key, "qualifier": &f.qualifier, "renamable": &f.renamable, "layout": &f.layout,
		"assigned": &f.assigned, "consumed": &f.consumed, "echoed": &f.echoed,
		"number": &f.jsonNumber, "bool": &f.jsonBool, "nonzero": &f.nonzero, "implied": &f.implied,
	}
	lists := map[string]*[]string{
		"follows": &f.follows, "needs": &f.needs, "unless": &f.unlessWords, "with": &f.withWords, "default": &f.defaults,
		"initial": &f.initial,
	}
	for _, word := range words {
		switch name, value, _ := strings.Cut(word, "="); {
		case flags[word] != nil:
			*flags[word] = true
		case lists[name] != nil && value != "":
			*lists[name] = strings.Split(value, "|")
		default:
			return fmt.Errorf("unknown tag option %q", word)
		}
	}
	return nil
}

// sent reports whether the field is ever written to a document.
func (f *field) sent() bool { return !f.local && !f.readonly }

// wrapper reports whether the block only groups others, with no JSON of its own.
func (f *field) wrapper() bool { return !f.local && len(f.path) == 0 }

// item is one struct of a model: its root, or the content of a block. The zero
// item stands for one that does not exist, and reads as all null.
type item struct{ v reflect.Value }

// itemOf takes a pointer to a model, which may be in an interface.
func itemOf[M any](model M) item {
	pointer := reflect.ValueOf(model)
	if !pointer.IsValid() {
		return item{}
	}
	return item{pointer.Elem()}
}

func modelOf[M any](it item) M {
	var model M
	if it.exists() {
		model, _ = it.v.Addr().Interface().(M)
	}
	return model
}

func (o *object) newItem() item { return item{reflect.New(o.goType).Elem()} }

// copyItem shares nothing that the mapper changes in place.
func (o *object) copyItem(from item) item {
	copied := o.newItem()
	copied.v.Set(from.v)
	return copied
}

func (o *object) deepCopy(from item) item {
	if !from.exists() {
		return from
	}
	copied := o.copyItem(from)
	for _, f := range o.blocks {
		items := from.items(f)
		for i, it := range items {
			items[i] = f.element.deepCopy(it)
		}
		copied.setItems(f, items)
	}
	return copied
}

func (it item) exists() bool { return it.v.IsValid() }

func (it item) get(f *field) attr.Value {
	if !it.exists() {
		return f.null
	}
	value, _ := it.v.FieldByIndex(f.index).Interface().(attr.Value)
	return value
}

func (it item) set(f *field, value attr.Value) {
	it.v.FieldByIndex(f.index).Set(reflect.ValueOf(value))
}

// Block and Blocks have the same two fields.
const (
	unknownField = iota
	itemsField
)

func (it item) items(f *field) []item {
	if !it.exists() {
		return nil
	}
	slice := it.v.FieldByIndex(f.index).Field(itemsField)
	items := make([]item, slice.Len())
	for i := range items {
		items[i] = item{slice.Index(i)}
	}
	return items
}

func (it item) first(f *field) item { return at(it.items(f), 0) }

func (it item) setItems(f *field, items []item) {
	target := it.v.FieldByIndex(f.index).Field(itemsField)
	slice := reflect.Zero(target.Type())
	for _, element := range items {
		slice = reflect.Append(slice, element.v)
	}
	target.Set(slice)
}

func (it item) itemsUnknown(f *field) bool {
	return it.exists() && it.v.FieldByIndex(f.index).Field(unknownField).Bool()
}

func (it item) setItemsUnknown(f *field) {
	it.v.FieldByIndex(f.index).Field(unknownField).SetBool(true)
}

// at returns items[i], or the item that does not exist.
func at(items []item, i int) item {
	if i < 0 || i >= len(items) {
		return item{}
	}
	return items[i]
}

// isPlaceholder reports whether an element is wholly empty, as in
// "connections {}", which stands for "no elements".
func (o *object) isPlaceholder(it item) bool {
	hasValue := func(f *field) bool { return !it.get(f).IsNull() }
	hasItems := func(f *field) bool { return len(it.items(f)) > 0 || it.itemsUnknown(f) }
	return !slices.ContainsFunc(o.leaves, hasValue) && !slices.ContainsFunc(o.blocks, hasItems)
}

// clear makes null each leaf of the item, at any depth, for which test holds.
func (o *object) clear(it item, test func(*field, attr.Value) bool) {
	for _, f := range o.leaves {
		if test(f, it.get(f)) {
			it.set(f, f.null)
		}
	}
	for _, f := range o.blocks {
		for _, child := range it.items(f) {
			f.element.clear(child, test)
		}
	}
}

// anyLeaf reports whether test holds for a leaf of the item, at any depth. A
// block that is unknown is tested as one unknown value.
func (o *object) anyLeaf(it item, test func(*field, attr.Value) bool) bool {
	for _, f := range o.leaves {
		if test(f, it.get(f)) {
			return true
		}
	}
	for _, f := range o.blocks {
		if it.itemsUnknown(f) && test(f, unknownBlock) {
			return true
		}
		for _, child := range it.items(f) {
			if f.element.anyLeaf(child, test) {
				return true
			}
		}
	}
	return false
}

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
