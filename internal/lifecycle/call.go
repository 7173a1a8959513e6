package lifecycle

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/diag"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/power"
)

// Call is one use of an [Action], a [Query] or an [Ephemeral].
type Call struct {
	Reporter
	Client *client.Client
	Run    *Run

	progress func(message string)
	planning bool
}

// Planning reports whether this is only the plan's look at an action.
func (c *Call) Planning() bool { return c.planning }

// Power switches servers for an action.
func (c *Call) Power() power.Operator {
	return power.Operator{Client: c.Client, Turns: c.Run.Turns, Submit: c.Submit}
}

// Progress tells the user of an action what is happening.
func (c *Call) Progress(message string) {
	if c.progress != nil {
		c.progress(c.redact(message))
	}
}

// Find reads afresh the object that an argument names.
func (c *Call) Find(ctx context.Context, argument string, kind client.Kind, nameOrURI string) (jsondoc.Object, error) {
	doc, err := c.Client.Find(ctx, kind, nameOrURI)
	if err != nil {
		return nil, &ArgumentError{argument, err}
	}
	return doc, nil
}

// Write sends a request, waits for its task and passes its warnings on.
func (c *Call) Write(ctx context.Context, request client.Request) error {
	_, err := c.Submit(ctx, request)
	return err
}

// caller is the part of a type that holds the provider's data.
type caller struct{ run *Run }

func (c *caller) configure(providerData any) { c.run, _ = providerData.(*Run) }

// call reports the body's error as: Cannot <verb> <noun> "<name>".
func (c *caller) call(verb, noun, name string, diags *diag.Diagnostics, body func(*Call) error) {
	call, err := &Call{Reporter: Reporter{noun: noun, name: name, diags: diags}, Run: c.run}, errUnconfigured
	if c.run != nil {
		call.Client, call.client = c.run.Client, c.run.Client
		err = body(call)
	}
	if err != nil {
		call.fail(verb, err)
	}
}

// Submit is Write for a caller that needs the result.
func (r Reporter) Submit(ctx context.Context, request client.Request) (client.Result, error) {
	result, err := r.client.Write(ctx, request)
	for _, warning := range result.Warnings {
		r.Warn("OneView finished with a warning", warning)
	}
	return result, err
}
