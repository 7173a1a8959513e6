package lifecycle

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
)

// typeOptionalFrom is the API version from which a request needs no "type".
const typeOptionalFrom = 1600

// create sends the POST. Whatever comes of that, the engine does not send it again.
func (op *operation) create(ctx context.Context) error {
	namesakes, err := op.existing(ctx)
	if err != nil {
		return finalError{err}
	}
	if taken := op.duplicate(namesakes); taken != nil {
		return op.BlameName(op.nameTaken(taken))
	}
	if err := op.addType(ctx, op.request.Doc); err != nil {
		return err
	}
	post := posted{name: op.plannedName(), namesakes: namesakes}
	if op.Store.Create != nil {
		post.result, post.err = op.Store.Create(ctx, op.Input, op.request)
	} else {
		post.result, post.err = op.Submit(ctx, client.Request{
			Method: http.MethodPost, URI: op.Kind.Collection, Query: op.request.Query, Body: op.request.Doc,
		})
	}
	op.sent = true
	if err := op.identify(ctx, post); err != nil {
		return finalError{err}
	}
	return nil
}

func (op *operation) plannedName() string {
	return cmp.Or(op.addressIn(op.Plan), strings.TrimSpace(op.NameIn(op.Plan).ValueString()))
}

// existing returns the objects that could be taken for the one that is created.
func (op *operation) existing(ctx context.Context) ([]jsondoc.Object, error) {
	if op.Identity.Existing != nil {
		return op.Identity.Existing(ctx, op.Input)
	}
	return op.Client.Named(ctx, op.Kind, op.plannedName())
}

// duplicate returns the one of those that is the planned object, or nil.
func (op *operation) duplicate(existing []jsondoc.Object) jsondoc.Object {
	if op.Identity.Existing != nil && len(existing) > 0 {
		return existing[0]
	}
	return op.withName(existing, op.plannedName())
}

// nameTaken prints the ways out, because a run that was killed saved nothing.
func (op *operation) nameTaken(taken jsondoc.Object) error {
	uri := taken.String("uri")
	if op.Identity.Existing != nil || op.Kind.NameKey != "" {
		return fmt.Errorf("the appliance has it already, as %s. %s", uri, AdoptionAdvice(op.TypeName(), uri))
	}
	return fmt.Errorf("that name is taken by %s. %s\n\nIf it is another %s, choose another name", uri, AdoptionAdvice(op.TypeName(), uri), op.Kind.Noun)
}

func (op *operation) addType(ctx context.Context, doc jsondoc.Object) error {
	version, err := op.Client.APIVersion(ctx)
	if err == nil && version < typeOptionalFrom && op.Kind.Type != nil && doc.String("type") == "" {
		doc["type"] = op.Kind.Type(version)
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

// identify finds out what a POST made, and sets op.URI if it made anything.
func (op *operation) identify(ctx context.Context, post posted) error {
	uncertain := errors.Is(post.err, client.ErrUncertain)
	_, unfinished := errors.AsType[*client.WaitError](post.err)
	uri, _ := op.Kind.URI(post.result.ResourceURI)
	switch {
	case uri != "" && !post.wasThere(uri) && (post.err == nil || unfinished):
		op.URI = uri
		return post.err
	case post.err != nil && !uncertain && post.result.TaskURI == "":
		return post.err // refused outright
	case uncertain:
		if _, err := op.Client.AwaitNamed(ctx, op.Kind, post.name); err != nil {
			unfinished = true
		}
	}

	ctx, cancel := afterwards(ctx)
	defer cancel()
	made, err := op.findMade(ctx, post, uri)
	switch {
	case err != nil && uri != "" && !post.wasThere(uri):
		op.URI = uri // the next refresh settles whether it exists
		return post.err
	case err != nil, made == nil && (post.err == nil || unfinished):
		return errors.Join(post.err, err, fmt.Errorf("it is not known whether the %s was created. Apply again: if it was, the error will show how to import it", op.Kind.Noun))
	case made == nil && uncertain:
		return fmt.Errorf("%w\n\nNo such %s has appeared, so it is safe to apply again", post.err, op.Kind.Noun)
	case made == nil:
		return post.err
	}
	op.URI = made.String("uri")
	if uncertain && !unfinished {
		return op.lastTaskError(ctx, made)
	}
	return post.err
}

// findMade returns the object that a POST left, or nil. It never returns one
// that was there before, or that another task made.
func (op *operation) findMade(ctx context.Context, post posted, uri string) (jsondoc.Object, error) {
	candidates, err := op.existing(ctx)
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
