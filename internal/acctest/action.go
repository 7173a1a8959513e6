package acctest

import "github.com/hashicorp/terraform-plugin-go/tfprotov6"

// PlanAction validates and plans an action. Its configuration is the body of the config block.
func (e *Env) PlanAction(typeName, body string) Diagnostics {
	e.t.Helper()
	config := e.actionConfig(typeName, body)
	return e.run(func(c *command) {
		validation := &tfprotov6.ValidateActionConfigRequest{ActionType: typeName, Config: config}
		if c.ok(must(c.ValidateActionConfig(c.ctx, validation)).Diagnostics) {
			c.ok(must(c.PlanAction(c.ctx, &tfprotov6.PlanActionRequest{ActionType: typeName, Config: config})).Diagnostics)
		}
	})
}

// Invoke plans an action, and invokes it unless that fails. Its diagnostics include the plan's.
func (e *Env) Invoke(typeName, body string) Diagnostics {
	e.t.Helper()
	planned := e.PlanAction(typeName, body)
	if planned.Errors() != "" {
		return planned
	}
	request := &tfprotov6.InvokeActionRequest{ActionType: typeName, Config: e.actionConfig(typeName, body)}
	return append(planned, e.run(func(c *command) {
		for event := range must(c.InvokeAction(c.ctx, request)).Events {
			if completed, ok := event.Type.(tfprotov6.CompletedInvokeActionEventType); ok {
				c.ok(completed.Diagnostics)
			}
		}
	})...)
}

func (e *Env) actionConfig(typeName, body string) *tfprotov6.DynamicValue {
	e.t.Helper()
	action := Schemas().ActionSchemas[typeName]
	if action == nil {
		e.t.Fatalf("there is no action %s", typeName)
		return nil
	}
	return e.decode(body, action.Schema)
}
