package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/mapper"
)

// Reference is a top-level argument that takes another object's name or URI,
// where the document holds the URI. "" clears it.
type Reference[M Model] struct {
	Argument string
	Key      string
	Kind     client.Kind
	Field    func(*M) *types.String
	// Sticky keeps a configured name good after the object has been renamed, as
	// a rack server is when it gets a profile.
	Sticky bool
}

// referent is what a reference led to at the last read. A plan consults this,
// not the appliance, so that it comes out the same when Terraform repeats it.
type referent struct {
	URI   string   `json:"uri,omitempty"`
	Names []string `json:"names,omitempty"`
	Typed string   `json:"typed,omitempty"`
}

// namesNothing also takes "null", which the legacy provider wrote and accepted.
func namesNothing(text string) bool {
	text = strings.TrimSpace(text)
	return text == "" || text == "null"
}

func (r Reference[M]) names(known referent, text string) bool {
	if uri, ok := r.Kind.URI(text); ok {
		return uri == known.URI
	}
	return slices.ContainsFunc(known.Names, func(name string) bool { return strings.EqualFold(name, strings.TrimSpace(text)) })
}

// keepSpelling plans the state's value where the configuration names the same
// object in another way.
func (r Reference[M]) keepSpelling(config, prior *M, m *memory) {
	configured, before, known := r.Field(config), *r.Field(prior), m.Referents[r.Argument]
	if !mapper.Known(*configured) || before.IsNull() || known.URI == "" {
		return
	}
	text := configured.ValueString()
	// Two objects' names may differ only in case, so another case is looked up.
	exact := slices.Contains(known.Names, strings.TrimSpace(text))
	_, isURI := r.Kind.URI(text)
	if exact || isURI && r.names(known, text) || r.Sticky && text == known.Typed && text != "" {
		*configured = before
	}
}

// read sets the reference in the live model: as typed, if that still names the
// object, and else by its name.
func (r Reference[M]) read(ctx context.Context, reading *Reading[M], m *memory) error {
	uri, err := jsondoc.NewPath(r.Key).Text(reading.Doc, "")
	typed, remembered := *r.Field(reading.Known), m.Referents[r.Argument]
	if err != nil || uri == "" {
		if typed.ValueString() == remembered.Typed && remembered.URI == "" && remembered.Typed != "" {
			*r.Field(reading.Live) = typed
		} else {
			delete(m.Referents, r.Argument)
		}
		return err
	}
	target, err := reading.Client.GetShared(ctx, uri)
	if err != nil && !errors.Is(err, client.ErrNotFound) {
		return fmt.Errorf("reading its %s: %w", r.Kind.Noun, err)
	}
	reading.Targets[r.Argument] = target
	known := referent{URI: uri, Names: []string{uri}}
	if name := target.String("name"); name != "" {
		known.Names[0] = name
	}
	if r.Kind.Aliases != nil && target != nil {
		known.Names = append(known.Names, r.Kind.Aliases(target)...)
	}
	if remembered.URI == uri {
		known.Typed = remembered.Typed
	}
	m.Referents[r.Argument] = known
	if !r.names(known, typed.ValueString()) {
		typed = types.StringValue(known.Names[0])
	}
	*r.Field(reading.Live) = typed
	return nil
}

// resolve looks the reference up if the plan changes it, and returns the value
// for the document. One that the plan leaves alone is set only if the reply lacks it.
func (r Reference[M]) resolve(ctx context.Context, change *Change[M]) (value jsondoc.Value, set bool, err error) {
	declared := *r.Field(change.Declared)
	if !mapper.Known(declared) {
		return nil, false, nil
	}
	if change.Prior != nil && declared.Equal(*r.Field(change.Prior)) {
		// Sent back, a reply that lacks it would unassign or unlink the object.
		uri := change.memory.Referents[r.Argument].URI
		return uri, uri != "" && change.Doc[r.Key] == nil, nil
	}
	text := declared.ValueString()
	if namesNothing(text) {
		return nil, true, nil
	}
	target, err := change.Client.FindShared(ctx, r.Kind, text)
	_, unmatched := errors.AsType[*client.LookupError](err)
	switch {
	case change.planning && (unmatched || errors.Is(err, client.ErrNotFound)):
		// The same apply may create it. Whatever it will be, it is another object.
		change.Unmatched(r.Kind, text, &ArgumentError{r.Argument, fmt.Errorf("%s = %q: %w", r.Argument, text, client.Aside(err))})
		return text, true, nil
	case err == nil && target.String("uri") == "":
		err = errors.New("the appliance's reply has no URI for it")
	}
	if err != nil {
		return nil, false, &ArgumentError{r.Argument, fmt.Errorf("%s = %q: %w", r.Argument, text, client.Aside(err))}
	}
	change.Targets[r.Argument] = target
	return target.String("uri"), true, nil
}

// rememberTyped records how the configuration named what a write referred to.
func (r Reference[M]) rememberTyped(change *Change[M]) {
	declared := *r.Field(change.Declared)
	if mapper.Known(declared) && (change.Prior == nil || !declared.Equal(*r.Field(change.Prior))) {
		change.memory.Referents[r.Argument] = referent{URI: change.Doc.String(r.Key), Typed: declared.ValueString()}
	}
}
