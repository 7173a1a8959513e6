package provider_test

import (
	"strings"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/simulator"
)

type operation string

const (
	creating   operation = "create"
	refreshing operation = "refresh"
	updating   operation = "update"
	destroying operation = "destroy"
)

// story is one operation on one resource, whose requests the sweep fails.
type story struct {
	typeName string
	contract
	operation
	// running powers the server on once the first configuration is applied.
	running bool
	// wipes is how often the operation is meant to wipe a logical drive.
	wipes int
	// thorough fails each request in every way, even in a sample.
	thorough bool
}

const sweptServer = "Frame1, bay 1"

// smallProfile is quick to plan, and still has data to lose.
var smallProfile = "name = \"subject\"\nhardware_name = \"" + sweptServer + "\"\n" + acctest.Block("local_storage", acctest.BootMirror)

var smallTemplate = `name = "subject"` + acctest.Blade + acctest.Block("local_storage", acctest.BootMirror)

// described is the contract of a body that gains a description.
func described(collection, body string) contract {
	return contract{
		collection: collection, second: acctest.Want{"description": "Edited", "localStorage.controllers.0.logicalDrives.0.name": "boot"},
		configs: func(*acctest.Env) (string, string) { return body, body + `description = "Edited"` },
	}
}

func profileContract(want acctest.Want, configs func(*acctest.Env) (string, string)) contract {
	return contract{collection: simulator.ProfilesPath, configs: configs, second: want}
}

// stories has the four operations of every contract, and what only a profile does.
func stories() map[string]story {
	all := map[string]story{}
	const profile = "oneview_server_profile"
	for _, op := range []operation{creating, refreshing, updating, destroying} {
		for typeName, c := range contracts {
			thorough := typeName == "oneview_ethernet_network" || typeName == "oneview_sas_logical_jbod"
			all[typeName+"/"+string(op)] = story{typeName: typeName, contract: c, operation: op, thorough: thorough}
		}
		// The contracts of these two declare every section, which is too slow to be thorough with.
		all["small profile/"+string(op)] = story{typeName: profile, contract: described(simulator.ProfilesPath, smallProfile), operation: op, thorough: true}
		all["small template/"+string(op)] = story{typeName: profile + "_template", contract: described(simulator.TemplatesPath, smallTemplate), operation: op, thorough: true}
	}
	for _, op := range []operation{creating, refreshing, updating} {
		all["from a template/"+string(op)] = story{typeName: profile, contract: fromTemplate, operation: op}
	}
	all["running server/update"] = story{typeName: profile, contract: needsPowerOff, operation: updating, running: true}
	all["running server/destroy"] = story{typeName: profile, contract: needsPowerOff, operation: destroying, running: true}
	all["initialize/update"] = story{typeName: profile, contract: initializesAgain, operation: updating, wipes: 1}
	return all
}

var fromTemplate = profileContract(
	acctest.Want{"localStorage.controllers.0.logicalDrives.0.name": "boot", "localStorage.sasLogicalJBODs.#": "1"},
	func(env *acctest.Env) (string, string) {
		env.ExpectSuccess(env.Resource("oneview_server_profile_template").Apply(`name = "base"` + acctest.Blade + acctest.Block("local_storage", acctest.BootMirror)))
		const identity = "name = \"subject\"\ntemplate = \"base\"\nhardware_name = \"" + sweptServer + "\"\n"
		return identity, identity + acctest.Block("local_storage", acctest.JBOD(1, "data", 2, ""))
	})

var needsPowerOff = profileContract(acctest.Want{"bootMode.secureBoot": "Enabled"}, func(*acctest.Env) (string, string) {
	return smallProfile, smallProfile + `power_off = "graceful"` +
		acctest.Block("boot_mode", "manage_mode = true", `mode = "UEFIOptimized"`, `secure_boot = "Enabled"`)
})

var initializesAgain = profileContract(acctest.Want{"description": "Wiped"}, func(*acctest.Env) (string, string) {
	return strings.Replace(smallProfile, "initialize  = true", "initialize = false", 1), smallProfile + "allow_data_loss = true\ndescription = \"Wiped\""
})
