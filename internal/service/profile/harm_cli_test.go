package profile_test

import (
	"fmt"
	"testing"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/simulator"
)

func TestAccChangedKeyAndSavedConsent(t *testing.T) {
	env := newEnv(t)
	keyed := func(key string) string {
		return resourceBlock(profileType, "it", fmt.Sprintf("for_each = toset([%q])\n", key)+running+storage(raid))
	}
	cli := env.CLI(t, keyed("a"))
	env.ExpectSuccess(cli.Apply())
	cli.Configure(keyed("b"))
	env.ExpectError(cli.Run("plan").Diagnostics, `JBOD "raid"`, "stop a running server", "moved")
	expectHarm(t, env, harm{})

	// Only the binary can be given a variable.
	cli.Configure("")
	cli.Environment = []string{"ONEVIEW_OV_ALLOW_DESTROY=db; web"}
	expectEndings(t, cli.Run("plan", "-out=saved").Diagnostics, destroysData, stopsServer)
	cli.Environment = nil
	env.ExpectSuccess(cli.Apply("saved"))
	expectHarm(t, env, harm{wiped: 1, stops: 1, leftOff: 1})
}

func TestAccImportAndDestroyOfOneObject(t *testing.T) {
	for typeName, collection := range map[string]string{profileType: profiles, "oneview_volume": simulator.VolumesPath} {
		t.Run(typeName, func(t *testing.T) {
			env := newEnv(t)
			body := web + storage(raid)
			if typeName != profileType {
				body = fmt.Sprintf("name = \"web\"\ntemplate_name = %q", simulator.VolumeTemplateName)
			}
			env.Arguments += `ov_allow_destroy = ["*"]`
			cli := env.CLI(t, resourceBlock(typeName, "old", body))
			env.ExpectSuccess(cli.Apply())
			env.ExpectError(env.Resource(typeName).Apply(body), "moved {", "import {")

			pasted := block("import", "to = "+typeName+".new", fmt.Sprintf("id = %q", env.URI(collection, "web")))
			cli.Configure(resourceBlock(typeName, "new", body) + pasted)
			env.ExpectError(cli.Apply(), "no consent allows it", "moved block")

			cli.Configure(resourceBlock(typeName, "new", body))
			cli.Text("import", typeName+".new", "web")
			env.ExpectError(cli.Apply(), "no consent allows it", "terraform state rm")
			expectHarm(t, env, harm{})
		})
	}
}

func TestAccTaintedProfileCreatedBeforeItIsDestroyed(t *testing.T) {
	env := newEnv(t)
	config := running + storage(raid) + block("lifecycle", "create_before_destroy = true")
	cli := env.CLI(t, resourceBlock(profileType, "it", config))
	env.ExpectSuccess(cli.Apply())
	cli.Text("taint", profileType+".it")
	cli.Configure(resourceBlock(profileType, "it", edited(config, `"web"`, `"www"`, "bay 1", "bay 2")))
	env.ExpectError(cli.Apply(), `server profile "web"`, `JBOD "raid"`, "stop a running server")
	expectHarm(t, env, harm{})
}

func TestAccUnknownValuePlansNoReplacement(t *testing.T) {
	env := newEnv(t)
	config := func(macType, note string) string {
		return resourceBlock("terraform_data", "late", fmt.Sprintf("input = [%q, %q]", macType, note)) +
			resourceBlock(profileType, "it", running+storage(raid)+consent+graceful+"mac_type = terraform_data.late.output[0]")
	}
	cli := env.CLI(t, config("Virtual", "a"))
	env.ExpectSuccess(cli.Apply())
	writes := env.Writes()
	cli.Configure(config("Virtual", "b"))
	expectEndings(t, cli.Apply())
	cli.Configure(config("Physical", "b"))
	env.ExpectError(cli.Apply(), "Only a replacement can change mac_type", "Plan again")
	acctest.ExpectWrites(t, writes())

	expectEndings(t, cli.Apply(), destroysData, stopsServer)
	expectHarm(t, env, harm{wiped: 1, stops: 1})
}

// nodes is running profiles, each with a JBOD.
func nodes(count int, more string) string {
	const each = "name = \"node-${count.index}\"\nhardware_name = \"Frame1, bay ${count.index + 1}\"\n"
	return resourceBlock(profileType, "it", fmt.Sprintln("count =", count)+each+storage(raid)+more)
}

func startNodes(t *testing.T, env *acctest.Env, count int) *acctest.CLI {
	t.Helper()
	cli := env.CLI(t, nodes(count, ""))
	env.ExpectSuccess(cli.Apply())
	for bay := range count {
		env.PowerOn(simulator.BladeName(1, bay+1))
	}
	return cli
}

func TestAccReplacementsTakeTurns(t *testing.T) {
	env := newEnv(t)
	cli := startNodes(t, env, 3)
	cli.Configure(nodes(3, physical+consent+graceful))
	expectEndings(t, cli.Apply(), destroysData, destroysData, destroysData, stopsServer, stopsServer, stopsServer)
	expectHarm(t, env, harm{wiped: 3, stops: 3})
	expectPower(t, env, pressOn, pressOn, pressOn, pressOff, pressOn, pressOff, pressOn, pressOff, pressOn)
}

// The deletes that wait for a turn fill the slots, and keep out the create that would end it.
func TestAccMoreReplacementsThanSlots(t *testing.T) {
	env := newEnv(t)
	cli := startNodes(t, env, 4)
	cli.Configure(nodes(4, physical+consent+graceful))
	env.ExpectError(cli.Apply("-parallelism=2"), "left running and unchanged", "Apply again", "-parallelism")
	replaced := len(env.Sim.Activity().Wiped)
	if replaced == 0 {
		t.Error("no profile was replaced, so applying again would not help")
	}
	expectHarm(t, env, harm{wiped: replaced, stops: replaced})

	env.ExpectSuccess(cli.Apply())
	expectHarm(t, env, harm{wiped: 4, stops: 4})
}
