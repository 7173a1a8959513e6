package lifecycle

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/mapper"
	"terraform-provider-oneview/internal/oneview"
)

// Reference is an argument, at any depth, that takes the name or URI of another
// object where the document holds the URI. It may be a list or a set. "" clears it.
type Reference struct {
	// Argument is its path, such as "interconnect_bay_mappings.logical_interconnect_group_name".
	Argument string
	// Kinds are searched in turn.
	Kinds []client.Kind
	// Key is the JSON key of a top-level argument whose tag is "-". Such a reference is
	// in the document before [Build.Start], and is looked up only when it changes.
	Key string
	// Sticky keeps a configured name good after the object has been renamed, as a
	// rack server is when it gets a profile. It needs Key.
	Sticky bool
	// Unread is for an argument that only chooses. It is not read back, and "" clears nothing. It needs Key.
	Unread bool
	// ShowURI reads a reference that nobody has typed as its URI, and not as its name.
	ShowURI bool
	// BuiltIn is for kinds that no apply can create, so that a name which matches nothing fails the plan.
	BuiltIn bool
}

// referent is what a reference led to at the last read. A plan consults this,
// not the appliance, so that it comes out the same when Terraform repeats it.
type referent struct {
	URI   string   `json:"uri,omitempty"`
	Names []string `json:"names,omitempty"`
	Typed string   `json:"typed,omitempty"`
}

// unmatchedName is a name for which a plan finds nothing.
type unmatchedName struct {
	kinds []client.Kind
	name  string
	err   error
}

func (u unmatchedName) advice() string {
	return fmt.Sprintf("%v\n\nIf the same apply creates that %s, refer to its resource", u.err, u.kinds[0].Noun)
}

// unplannedNames returns the unmatched names that the plan is not known to create.
func (op *operation) unplannedNames() []unmatchedName {
	return slices.DeleteFunc(slices.Clone(op.unmatched), func(miss unmatchedName) bool {
		return slices.ContainsFunc(miss.kinds, func(kind client.Kind) bool {
			return op.Run.ledger.isPlanned(kind, miss.name)
		})
	})
}

// NamesNothing also takes "null", which the legacy provider wrote and accepted.
func NamesNothing(text string) bool {
	text = strings.TrimSpace(text)
	return text == "" || text == "null"
}

// FindAmong returns the object that a name or URI stands for, from the first of the kinds that has one.
func FindAmong(ctx context.Context, c *client.Client, typed string, kinds ...client.Kind) (jsondoc.Object, error) {
	var misses error
	for _, kind := range kinds {
		doc, err := c.FindShared(ctx, kind, typed)
		if miss, ok := errors.AsType[*client.LookupError](err); !ok || miss.Ambiguous {
			return doc, err
		}
		if misses != nil {
			err = fmt.Errorf("%w\n\n%w", misses, err)
		}
		misses = err
	}
	return nil, misses
}

// isUnmatched reports whether a look-up found nothing, or too much.
func isUnmatched(err error) bool {
	_, unmatched := errors.AsType[*client.LookupError](err)
	return unmatched || errors.Is(err, client.ErrNotFound) || errors.Is(err, oneview.ErrUnassigned)
}

// resolveReferences puts URIs in place of the names in op.Declared. It returns the
// values of the references that have a Key.
func (op *operation) resolveReferences(ctx context.Context) (values jsondoc.Object, err error) {
	values, op.Targets = jsondoc.Object{}, map[string]jsondoc.Object{}
	for _, r := range op.References {
		resolve := func(typed string) (string, error) { return op.resolve(ctx, r, typed) }
		if r.Key == "" {
			if err := op.mapper.Rewrite(op.Declared, r.Argument, resolve); err != nil {
				return nil, err
			}
			continue
		}
		uri := ""
		switch declared := op.text(op.Declared, r); {
		case !mapper.Known(declared), r.Unread && NamesNothing(declared.ValueString()):
			continue
		case op.Prior != nil && declared.Equal(op.text(op.Prior, r)):
			// Sent back, a reply that lacks it would unassign or unlink the object.
			if uri = op.memory.Referents[r.Argument].URI; uri == "" || op.Before[r.Key] != nil {
				continue
			}
		default:
			if uri, err = resolve(declared.ValueString()); err != nil {
				return nil, err
			}
		}
		if uri != "" {
			values[r.Key] = uri
		} else if op.Before[r.Key] != nil {
			values[r.Key] = nil
		}
	}
	return values, nil
}

func (t *Type) text(model Model, r Reference) types.String {
	text, _ := t.mapper.Value(model, r.Argument).(types.String)
	return text
}

func (op *operation) resolve(ctx context.Context, r Reference, typed string) (uri string, _ error) {
	if NamesNothing(typed) {
		return "", nil
	}
	target, err := FindAmong(ctx, op.Client, typed, r.Kinds...)
	if err == nil && target.String("uri") == "" {
		err = errors.New("the appliance's reply has no URI for it")
	}
	if err == nil {
		op.Targets[r.Argument] = target
		return target.String("uri"), nil
	}
	topLevel, _, nested := strings.Cut(r.Argument, ".")
	blamed := &ArgumentError{topLevel, client.Aside(err)}
	if !nested {
		blamed.Err = fmt.Errorf("%s = %q: %w", r.Argument, typed, blamed.Err)
	}
	if !op.Planning || r.BuiltIn || !isUnmatched(err) {
		return "", blamed
	}
	// The same apply may create it. Whatever it will be, it is another object.
	op.unmatched = append(op.unmatched, unmatchedName{r.Kinds, typed, blamed})
	return typed, nil
}

// uri returns the URI in what was typed, if it is one.
func (r Reference) uri(typed string) (string, bool) {
	for _, kind := range r.Kinds {
		if uri, ok := kind.URI(typed); ok {
			return uri, true
		}
	}
	return "", false
}

func (r Reference) names(known referent, typed string) bool {
	if uri, ok := r.uri(typed); ok {
		return uri == known.URI
	}
	return slices.ContainsFunc(known.Names, func(name string) bool {
		return strings.EqualFold(name, strings.TrimSpace(typed))
	})
}

// keepSpelling plans the state's value where the configuration names the same object in another way.
func (t *Type) keepSpelling(r Reference, config, prior Model, known referent) {
	if known.URI == "" || !mapper.Known(t.text(config, r)) || t.text(prior, r).IsNull() {
		return
	}
	typed := t.text(config, r).ValueString()
	uri, _ := r.uri(typed)
	// Two objects' names may differ only in case, so another case is looked up.
	exact := slices.Contains(known.Names, strings.TrimSpace(typed))
	sticks := r.Sticky && typed == known.Typed && typed != ""
	if exact || uri == known.URI || sticks {
		t.mapper.Restore(config, prior, r.Argument)
	}
}

// spellReference sets a reference in the live model: as typed, if that still names the object.
func (t *Type) spellReference(ctx context.Context, r Reference, in Reading[Model], live Model, m *memory) error {
	if r.Unread {
		return nil
	}
	typed := t.mapper.Texts(in.Known, r.Argument)
	if r.Key == "" {
		return t.mapper.Respell(live, in.Known, r.Argument, func(uri string, own []string) (string, error) {
			if r.ShowURI && (len(typed) == 0 || slices.Contains(typed, uri)) {
				return uri, nil
			}
			known, _, err := r.describe(ctx, in.Client, uri, referent{})
			// Two elements may name one object in different ways.
			return r.spell(known, slices.Concat(own, typed)), err
		})
	}
	uri, err := jsondoc.NewPath(r.Key).Text(in.Doc, "")
	remembered := m.Referents[r.Argument]
	if err != nil || uri == "" {
		if remembered.URI == "" && remembered.Typed != "" && slices.Contains(typed, remembered.Typed) {
			t.mapper.Restore(live, in.Known, r.Argument)
		} else {
			delete(m.Referents, r.Argument)
		}
		return err
	}
	known, target, err := r.describe(ctx, in.Client, uri, remembered)
	if remembered.URI == uri {
		known.Typed = remembered.Typed
	}
	in.Targets[r.Argument], m.Referents[r.Argument] = target, known
	t.mapper.Set(live, r.Argument, types.StringValue(r.spell(known, typed)))
	return err
}

// describe reads the names of the object at uri. One that is gone has only its URI.
func (r Reference) describe(
	ctx context.Context, c *client.Client, uri string, remembered referent,
) (referent, jsondoc.Object, error) {
	known := referent{URI: uri, Names: []string{uri}}
	if _, ok := attrs.CleanURI(uri); !ok {
		return known, nil, nil
	}
	target, err := c.GetShared(ctx, uri)
	if errors.Is(err, client.ErrNotFound) {
		return known, nil, nil
	}
	if err != nil {
		return known, nil, fmt.Errorf("reading its %s: %w", r.Kinds[0].Noun, err)
	}
	name, err := jsondoc.NewPath("name").Text(target, uri)
	if name == "" && err == nil {
		name, err = r.missingName(ctx, c, uri, remembered)
	}
	known.Names[0] = cmp.Or(name, uri)
	if aliases := r.Kinds[0].Aliases; aliases != nil {
		known.Names = append(known.Names, aliases(target)...)
	}
	return known, target, err
}

// missingName is for a reply that lacks its name, which would otherwise read as a rename.
func (r Reference) missingName(ctx context.Context, c *client.Client, uri string, remembered referent) (string, error) {
	if remembered.URI == uri && len(remembered.Names) > 0 {
		return remembered.Names[0], nil
	}
	members, err := c.List(ctx, path.Dir(uri), nil)
	if err != nil {
		return "", fmt.Errorf("looking for the name of its %s: %w", r.Kinds[0].Noun, client.Aside(err))
	}
	for _, member := range members {
		if member.String("uri") == uri {
			return member.String("name"), nil
		}
	}
	return "", nil
}

func (r Reference) spell(known referent, typed []string) string {
	if i := slices.IndexFunc(typed, func(text string) bool { return r.names(known, text) }); i >= 0 {
		return typed[i]
	}
	if r.ShowURI {
		return known.URI
	}
	return known.Names[0]
}

// rememberTyped records how the configuration named what a write referred to.
func (op *operation) rememberTyped() {
	for _, r := range op.References {
		declared := op.text(op.declared, r)
		if r.Key != "" && !r.Unread && mapper.Known(declared) && !declared.Equal(op.text(op.Prior, r)) {
			op.memory.Referents[r.Argument] = referent{URI: op.request.Doc.String(r.Key), Typed: declared.ValueString()}
		}
	}
}
