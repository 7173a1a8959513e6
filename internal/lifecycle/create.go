package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/resource"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
)

// typeOptionalFrom is the API version from which a request needs no "type".
const typeOptionalFrom = 1600

func (r *managed[M]) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	diags := &resp.Diagnostics
	plan := r.load(ctx, req.Plan.Raw, diags)
	change := r.startChange(ctx, req.Config.Raw, plan, nil, newMemory(), diags)
	if change == nil {
		return
	}
	if r.client == nil {
		change.fail("create", errUnconfigured)
		return
	}
	ctx, cancel := limit(ctx, baseOf(plan).Timeouts.Create, r.timeout(), diags)
	defer cancel()
	defer r.run.Turns.Working()()

	// Whatever happens once the object exists, it must reach state.
	var state *M
	defer func() {
		if recovered := recover(); recovered != nil {
			diags.AddError(PanicSummary, change.redact(PanicDetail(recovered)))
		}
		// An adopted object cannot be orphaned, and tainting it could only do harm.
		if change.URI == "" || r.Adopts != nil && diags.HasError() {
			return
		}
		if state == nil {
			state = r.unread(change)
		}
		change.memory.CreateFailed = diags.HasError()
		r.save(ctx, change.secrets.Conceal(state), change.memory, record{&resp.State, resp.Identity, resp.Private}, diags)
	}()

	write := r.create
	if r.Adopts != nil {
		change.URI, write = r.Adopts(plan), r.update
	}
	var err error
	if state, err = r.apply(ctx, change, write); err == nil {
		return
	}
	if change.URI != "" && r.Adopts == nil {
		err = fmt.Errorf("%w\n\nThe %s exists as %s and is in state, marked as tainted: the next plan is to replace it. "+
			"To keep it instead, run \"terraform untaint\" on it", err, r.Kind.Noun, change.URI)
	}
	change.fail("create", err)
}

func (r *managed[M]) create(ctx context.Context, change *Change[M]) error {
	if change.URI != "" {
		// An earlier attempt left the object behind, so a second POST would be refused.
		return r.update(ctx, change)
	}
	name := r.plannedName(change)
	unlock, err := r.client.Lock(ctx, r.Kind.Collection+"?name="+strings.ToLower(name))
	if err != nil {
		return err
	}
	defer unlock()

	namesakes, err := r.twins(ctx, change)
	if err != nil {
		return err
	}
	if taken := r.duplicate(namesakes, change); taken != nil {
		return r.blameName(r.nameTaken(taken))
	}
	if err := r.prepare(ctx, change); err != nil {
		return err
	}
	if err := r.gateWrite(ctx, change); err != nil {
		return err
	}
	if err := r.addWireType(ctx, change.Doc); err != nil {
		return err
	}
	result, err := r.post(ctx, change)
	change.sent = true
	return r.identify(ctx, change, posted{name, namesakes, result, err})
}

func (r *managed[M]) post(ctx context.Context, change *Change[M]) (client.Result, error) {
	if r.Post != nil {
		return r.Post(ctx, change)
	}
	return change.Submit(ctx, client.Request{Method: http.MethodPost, URI: r.Kind.Collection, Query: change.Query, Body: change.Doc})
}

// nameTaken prints the ways out, because a run that was killed saved nothing.
func (r *managed[M]) nameTaken(taken jsondoc.Object) error {
	uri := taken.String("uri")
	if r.Twins != nil || r.Kind.NameKey != "" {
		return fmt.Errorf("the appliance has it already, as %s. %s", uri, AdoptionAdvice(r.TypeName(), uri))
	}
	return fmt.Errorf("that name is taken by %s. %s\n\nIf it is another %s, choose another name", uri, AdoptionAdvice(r.TypeName(), uri), r.Kind.Noun)
}

func (r *managed[M]) addWireType(ctx context.Context, doc jsondoc.Object) error {
	version, err := r.client.APIVersion(ctx)
	if err == nil && version < typeOptionalFrom && r.WireType != nil && doc.String("type") == "" {
		doc["type"] = r.WireType(version)
	}
	return err
}

// posted is a POST and what came of it.
type posted struct {
	name      string
	namesakes []jsondoc.Object // those that were there before
	result    client.Result
	err       error
}

func (p posted) wasThere(uri string) bool {
	return slices.ContainsFunc(p.namesakes, func(doc jsondoc.Object) bool { return doc.String("uri") == uri })
}

// identify finds out what a POST made, and sets change.URI if it made anything.
func (r *managed[M]) identify(ctx context.Context, change *Change[M], post posted) error {
	uncertain := errors.Is(post.err, client.ErrUncertain)
	_, unfinished := errors.AsType[*client.WaitError](post.err)
	uri, _ := r.Kind.URI(post.result.ResourceURI)
	switch {
	case uri != "" && !post.wasThere(uri) && (post.err == nil || unfinished):
		change.URI = uri
		return post.err
	case post.err != nil && !uncertain && post.result.TaskURI == "":
		return post.err // refused outright
	case uncertain:
		if _, err := r.client.AwaitNamed(ctx, r.Kind, post.name); err != nil {
			unfinished = true
		}
	}

	ctx, cancel := afterwards(ctx)
	defer cancel()
	made, err := r.findMade(ctx, change, post, uri)
	switch {
	case err != nil && uri != "" && !post.wasThere(uri):
		change.URI = uri // the next refresh settles whether it exists
		return post.err
	case err != nil, made == nil && (post.err == nil || unfinished):
		return errors.Join(post.err, err, fmt.Errorf("it is not known whether the %s was created. Apply again: if it was, the error will show how to import it", r.Kind.Noun))
	case made == nil && uncertain:
		return fmt.Errorf("%w\n\nNo such %s has appeared, so it is safe to apply again", post.err, r.Kind.Noun)
	case made == nil:
		return post.err
	}
	change.URI = made.String("uri")
	if uncertain && !unfinished {
		return r.lastTaskError(ctx, made)
	}
	return post.err
}

// findMade returns the object that a POST left, or nil. It never returns one
// that was there before, or that another task made.
func (r *managed[M]) findMade(ctx context.Context, change *Change[M], post posted, uri string) (jsondoc.Object, error) {
	candidates, err := r.twins(ctx, change)
	_, failed := errors.AsType[*client.APIError](post.err)
	failed = failed && post.result.TaskURI != ""
	for _, doc := range candidates {
		found, task := doc.String("uri"), doc.String("taskUri")
		ours := !failed || task == post.result.TaskURI || task == "" && found == uri
		if found != "" && !post.wasThere(found) && (uri == "" || found == uri) && ours {
			return doc, nil
		}
	}
	return nil, err
}

// lastTaskError tells how a write ended whose reply was lost, where the object
// records its last task.
func (e *engine[M]) lastTaskError(ctx context.Context, doc jsondoc.Object) error {
	if doc.String("taskUri") == "" {
		return nil
	}
	return e.client.TaskFailure(ctx, doc.String("taskUri"))
}

// Needs returns a Complete hook that gives a new object those of the values
// that it lacks.
func Needs[M Model](values jsondoc.Object) func(context.Context, *Change[M]) error {
	return func(_ context.Context, change *Change[M]) error {
		for key, value := range values {
			if change.Creating() && change.Doc[key] == nil {
				change.Doc[key] = value
			}
		}
		return nil
	}
}
