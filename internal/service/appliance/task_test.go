package appliance_test

import (
	"fmt"
	"testing"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/simulator"
)

const taskType = "oneview_task"

func addTask(t *testing.T, env *acctest.Env, id, state string, cancellable bool) (uri string) {
	t.Helper()
	uri = simulator.TasksPath + "/" + id
	doc := simulator.Document{"name": "Update", "taskState": state, "isCancellable": cancellable, "created": "2025-05-0" + id + "T12:00:00.000Z"}
	if _, err := env.Sim.Load(map[string]simulator.Document{uri: doc}); err != nil {
		t.Fatal(err)
	}
	return uri
}

func TestOnlyACreateCancelsATask(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	running, firm, ended := addTask(t, env, "1", "Running", true), addTask(t, env, "2", "Running", false), addTask(t, env, "3", "Completed", false)
	at, writes := func(uri string) string { return fmt.Sprintf("uri = %q\n", uri) }, env.Writes()

	imported := env.Resource(taskType)
	env.ExpectSuccess(imported.Import("1"))
	imported.Converge(at(running))
	env.ExpectSuccess(imported.Destroy())
	env.ExpectError(env.Resource(taskType).Plan(at(firm)).Diagnostics, "does not allow", "cancel = false")
	env.ExpectWarning(env.Resource(taskType).Converge(at(ended)), "ended before it could be cancelled", "Completed")
	env.ExpectError(env.Resource(taskType).Apply(at(simulator.TasksPath+"/9")), "no such task")
	acctest.ExpectWrites(t, writes())

	it := env.Resource(taskType)
	env.ExpectWarning(it.Converge(at(running)), "the apply cancels it")
	env.Expect(it.State(), want{"task_state": "Cancelled", "task_is_done": "true", "created": "1746100800"})
	acctest.ExpectWrites(t, writes(), "PATCH "+running)
}

func TestTaskIsFoundByFilter(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	older, newer := addTask(t, env, "1", "Running", true), addTask(t, env, "3", "Completed", false)
	addTask(t, env, "2", "Completed", false)
	for filter, uri := range map[string]string{"name='Update'": older, "taskState='Completed'": newer} {
		found, diagnostics := env.Lookup(taskType, fmt.Sprintf("filter = %q", filter))
		env.ExpectSuccess(diagnostics)
		env.Expect(found, want{"id": uri})
	}
	_, diagnostics := env.Lookup(taskType, `filter = "taskState='Error'"`)
	env.ExpectError(diagnostics, "No task matches")
}
