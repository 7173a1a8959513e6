package client

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"terraform-provider-oneview/internal/jsondoc"
)

// Get reads the object at uri afresh. The URI may carry an encoded query. A reply
// that shows itself to be something else is an error.
func (c *Client) Get(ctx context.Context, uri string) (jsondoc.Object, error) {
	target, err := c.target(uri, nil)
	if err != nil {
		return nil, err
	}
	call := call{method: http.MethodGet, target: target}
	reply, err := c.do(ctx, call)
	if err != nil {
		return nil, err
	}
	document, err := c.document(call, reply)
	if err != nil {
		return nil, err
	}
	if err := target.checkDocument(document); err != nil {
		return nil, c.wrongReply(call, err)
	}
	return document, nil
}

// Ask sends a POST that only asks, so it needs no gate and may be repeated.
func (c *Client) Ask(ctx context.Context, uri string, question jsondoc.Object) (jsondoc.Object, error) {
	target, err := c.target(uri, nil)
	if err != nil {
		return nil, err
	}
	body, err := c.encode(question)
	if err != nil {
		return nil, err
	}
	call := call{method: http.MethodPost, target: target, body: body}
	reply, err := c.do(ctx, call)
	if err != nil {
		return nil, err
	}
	return c.document(call, reply)
}

// GetValue reads a reply of any shape, which may be as large as a page.
func (c *Client) GetValue(ctx context.Context, uri string) (jsondoc.Value, error) {
	target, err := c.target(uri, nil)
	if err != nil {
		return nil, err
	}
	var memory memoryBudget
	defer c.endTurn(&memory)
	call, reply, err := c.readWithin(ctx, target, &memory)
	if err != nil {
		return nil, err
	}
	if reply.bodyErr != nil {
		return nil, c.errorf("the reply to %s %v", call, reply.bodyErr)
	}
	if err := c.errorIn(reply.object()); err != nil {
		return nil, c.wrongReply(call, err)
	}
	return reply.value, nil
}

var errNoContent = errors.New("it has nothing that describes an object")

var (
	// errorKeys are all that the errors of gateways and web frameworks usually have.
	errorKeys = strings.Fields("code detail details error errorCode errors message path status timestamp title type")
	// objectKeys show a document that has lost its URI to be an object all the same.
	objectKeys = strings.Fields("category destination eTag id name taskState type")
	// perObjectCollections hold a document for each other object, under that object's URI.
	perObjectCollections = []string{"/rest/labels/resources", "/rest/scopes/resources"}
)

// wrongReply is the error for a successful reply that does not answer its call.
// It has no meaning: an error body with status 200 proves nothing gone.
func (c *Client) wrongReply(call call, why error) error {
	return c.errorf("the reply to %s is not what was asked for: %v\n\nA proxy may have answered, or the appliance may be unwell", call, why)
}

// errorIn returns what a body says, if it is one of OneView's errors.
func (c *Client) errorIn(body jsondoc.Object) error {
	if body.String("errorCode") == "" || body.String("uri") != "" {
		return nil
	}
	refusal := c.readError(body, "")
	return fmt.Errorf("it is an error with the status of a success: %s", refusal.Error())
}

// checkDocument refuses a document that shows itself not to be the one at t.
func (t target) checkDocument(body jsondoc.Object) error {
	if shown := shownIn(body); shown != (target{}) {
		return t.checkShown(shown)
	}
	hasContent, isObject := false, false
	for key, value := range body {
		if value != nil {
			hasContent = hasContent || !slices.Contains(errorKeys, key)
			isObject = isObject || slices.Contains(objectKeys, key)
		}
	}
	lacksIdentity := t.isMember() && !isObject
	if !hasContent || lacksIdentity {
		return errNoContent
	}
	return nil
}

// checkShown lets a part of an object show any URI of that object, as a
// profile's transformation shows the profile's.
func (t target) checkShown(shown target) error {
	same := shown.owner() == t.owner()
	if t.isMember() {
		same = shown.plain() == t.plain()
	}
	if !same {
		return fmt.Errorf("it is the document of %.200s", shown.path)
	}
	return nil
}

// checkPage refuses a page of another listing. Only a plain collection is known
// to list nothing but its own kind.
func (t target) checkPage(p page) error {
	hasURI := p.self != target{}
	if !t.isCollection() {
		if hasURI && p.self.family() == t.family() {
			return t.checkShown(p.self)
		}
		return nil
	}
	for _, member := range p.members {
		if shown := shownIn(member); shown != (target{}) && shown.family() != t.family() {
			return fmt.Errorf("it lists %.200s", shown.path)
		}
	}
	if hasURI && len(p.members) == 0 && p.self.family() != t.family() {
		return fmt.Errorf("it is a page of %.200s", p.self.path)
	}
	return nil
}

// shownIn returns the URI that a document gives as its own, or the zero target.
func shownIn(body jsondoc.Object) target {
	shown, _ := parseTarget(strings.TrimRight(withoutOrigin(body.String("uri")), "/"))
	return shown
}

// plain returns the path in one spelling.
func (t target) plain() string {
	path, _ := url.PathUnescape(t.path) // A target's escapes are valid.
	return strings.ToLower(path)
}

// owner returns the plain path of the object that t is, or is a part of.
func (t target) owner() string {
	path, collection := t.plain(), restRoot+t.family()
	for _, nested := range nestedCollections {
		if strings.HasPrefix(path+"/", nested+"/") {
			collection = nested
		}
	}
	below, found := strings.CutPrefix(path, collection+"/")
	if !found || slices.Contains(perObjectCollections, collection) {
		return path
	}
	id, _, _ := strings.Cut(below, "/")
	return collection + "/" + id
}

func (t target) isMember() bool { return !t.isCollection() && t.owner() == t.plain() }
