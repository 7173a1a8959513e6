package provider_test

import (
	"fmt"
	"maps"
	"net/http"
	"path"
	"reflect"

	"github.com/HewlettPackard/oneview-golang/ov"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/simulator"
)

// These have the same URI in every run, since that is what names them.
const (
	labelledNetwork = simulator.EthernetNetworksPath + "/1"
	runningTask     = simulator.TasksPath + "/1"
)

func init() {
	maps.Copy(sdkTypes, map[string]reflect.Type{
		"oneview_appliance_snmp_v1_trap_destinations": reflect.TypeFor[ov.SNMPv1Trap](),
		"oneview_appliance_snmpv3_trap_destinations":  reflect.TypeFor[ov.SNMPv3Trap](),
		"oneview_appliance_snmpv3_user":               reflect.TypeFor[ov.SNMPv3User](),
		"oneview_appliance_ssh_access":                reflect.TypeFor[ov.ApplianceSshAccess](),
		"oneview_appliance_time_and_locale":           reflect.TypeFor[ov.ApplianceTimeandLocal](),
		"oneview_label":                               reflect.TypeFor[ov.AssignedLabel](),
		"oneview_task":                                reflect.TypeFor[ov.Task](),
		"oneview_user":                                nil,
	})
	notInSDK["SNMPv3Trap.trapType"] = "the SDK's tag has no capital T, which Go ignores when it reads"
	notInSDK["Task.isCancellable"] = "the SDK's field has no tag"

	contracts["oneview_appliance_ssh_access"] = contract{
		collection: simulator.SSHAccessPath, adopts: true, name: "ssh-access", id: func(string) string { return "SshAccess" },
		configs: func(*acctest.Env) (string, string) { return "allow_ssh_access = false", "allow_ssh_access = true" },
		first:   acctest.Want{"allowSshAccess": "false"},
		second:  acctest.Want{"allowSshAccess": "true"},
		drift:   func(doc simulator.Document) { doc["allowSshAccess"] = false },
	}
	contracts["oneview_appliance_time_and_locale"] = contract{
		collection: simulator.TimeAndLocalePath, adopts: true, name: "time-locale", id: func(string) string { return "ja_JP.UTF-8" },
		configs: func(*acctest.Env) (string, string) {
			const place = "locale = \"ja_JP.UTF-8\"\ntimezone = \"UTC\"\n"
			return place + "ntp_servers = []", place + `ntp_servers = ["192.0.2.123", "ntp.example.com"]`
		},
		first:  acctest.Want{"locale": "ja_JP.UTF-8", "ntpServers.#": "0"},
		second: acctest.Want{"locale": "ja_JP.UTF-8", "ntpServers": "[192.0.2.123 ntp.example.com]"},
		drift:  func(doc simulator.Document) { doc["ntpServers"] = []any{"198.51.100.1"} },
	}
	contracts["oneview_appliance_snmp_v1_trap_destinations"] = contract{
		collection: simulator.SNMPv1DestinationsPath, name: "traps.example.com", id: path.Base, unimported: []string{"community_string"},
		lookup: func(uri string) string { return fmt.Sprintf("destination_id = %q", path.Base(uri)) },
		configs: func(env *acctest.Env) (string, string) {
			env.Create(simulator.SNMPv1DestinationsPath+"/1", `{"destination": "192.0.2.1", "communityString": "another"}`)
			const host = "destination = \"traps.example.com\"\n"
			return host + `community_string = "first-community"`, host + "community_string = \"second-community\"\nport = 1162"
		},
		first:  acctest.Want{"communityString": "first-community", "port": "162", "uri": simulator.SNMPv1DestinationsPath + "/2"},
		second: acctest.Want{"communityString": "second-community", "port": "1162"},
		drift:  func(doc simulator.Document) { doc["port"] = 162 },
	}
	contracts["oneview_appliance_snmpv3_trap_destinations"] = contract{
		collection: simulator.SNMPv3DestinationsPath, name: "traps.example.com", id: path.Base,
		lookup: func(uri string) string { return fmt.Sprintf("id_field = %q", path.Base(uri)) },
		configs: func(env *acctest.Env) (string, string) {
			sender := func(name string) string {
				user := env.Create(simulator.SNMPv3UsersPath, `{"userName": %q, "securityLevel": "None"}`, name)
				return fmt.Sprintf("destination_address = \"traps.example.com\"\nuser_id = %q\n", path.Base(user))
			}
			return sender("first"), sender("second") + "port = 1162"
		},
		first:  acctest.Want{"port": "162"},
		second: acctest.Want{"port": "1162"},
		drift:  func(doc simulator.Document) { doc["port"] = 162 },
	}
	contracts["oneview_appliance_snmpv3_user"] = contract{
		collection: simulator.SNMPv3UsersPath, name: subject, unimported: []string{"authentication_passphrase", "privacy_passphrase"},
		lookup: func(uri string) string { return fmt.Sprintf("user_id = %q", path.Base(uri)) },
		configs: func(*acctest.Env) (string, string) {
			const signs = "user_name = \"subject\"\nauthentication_passphrase = \"signing-phrase\"\n"
			return signs + "security_level = \"Authentication\"\nauthentication_protocol = \"SHA1\"", signs + `
				security_level          = "Authentication and privacy"
				authentication_protocol = "SHA512"
				privacy_protocol        = "AES-256"
				privacy_passphrase      = "privacy-phrase"`
		},
		first:  acctest.Want{"securityLevel": "Authentication", "authenticationProtocol": "SHA1", "privacyProtocol": "null"},
		second: acctest.Want{"securityLevel": "Authentication and privacy", "authenticationProtocol": "SHA512", "privacyProtocol": "AES-256"},
		drift:  func(doc simulator.Document) { doc["privacyProtocol"] = "DES" },
	}
	contracts["oneview_user"] = contract{
		collection: simulator.UsersPath, name: subject, unimported: []string{"password"},
		configs: func(env *acctest.Env) (string, string) {
			const login = "user_name = \"subject\"\npassword = \"first-password\"\n"
			return login + `permissions = [{ role_name = "Network administrator", scope_uri = null }]`, login + fmt.Sprintf(`
				enabled       = false
				full_name     = "Sam O'Neill"
				email_address = "sam@example.com"
				office_phone  = "555-0100"
				mobile_phone  = "555-0101"
				permissions   = [{ role_name = "Read only", scope_uri = null }, { role_name = "Server administrator", scope_uri = %q }]`,
				env.Create(simulator.ScopesPath, `{"name": "team"}`))
		},
		first:  acctest.Want{"enabled": "true", "permissions.#": "1", "permissions.0.roleName": "Network administrator"},
		second: acctest.Want{"enabled": "false", "fullName": "Sam O'Neill", "permissions.#": "2", "permissions.scopeUri=null.roleName": "Read only"},
		drift: func(doc simulator.Document) {
			doc["permissions"] = []any{simulator.Document{"roleName": "Infrastructure administrator", "scopeUri": nil}}
		},
		causeDrift: func(env *acctest.Env, _ string) {
			env.Send(http.MethodPut, simulator.UsersPath, env.JSON(`{"userName": "subject", "replaceRoles": true, "permissions": [{"roleName": "Read only"}]}`))
		},
	}
	contracts["oneview_label"] = contract{
		collection: simulator.LabelAssignmentsPath, adopts: true, name: labelledNetwork,
		lookup: func(string) string { return fmt.Sprintf("resource_uri = %q", labelledNetwork) },
		configs: func(env *acctest.Env) (string, string) {
			env.EthernetAt(labelledNetwork, "front")
			// The labels get their URIs here, so that a repair gives the same document.
			env.Create(simulator.LabelAssignmentsPath, `{"resourceUri": %q, "labels": [{"name": "red"}, {"name": "row 7"}]}`, labelledNetwork)
			env.Send(http.MethodDelete, simulator.LabelAssignmentsPath+labelledNetwork, nil)
			first := fmt.Sprintf("resource_uri = %q", labelledNetwork) + acctest.Block("labels", `name = "red"`)
			return first, first + acctest.Block("labels", `name = "row 7"`)
		},
		first:  acctest.Want{"labels.#": "1", "labels.0.name": "red"},
		second: acctest.Want{"labels.#": "2", "labels.name=row 7.name": "row 7"},
		drift: func(doc simulator.Document) {
			labels, _ := doc["labels"].([]any)
			doc["labels"] = labels[:min(len(labels), 1)]
		},
	}
	running := simulator.Document{"taskState": "Running", "isCancellable": true}
	contracts["oneview_task"] = contract{
		collection: simulator.TasksPath, adopts: true, onlyAdopts: true, name: path.Base(runningTask), unimported: []string{"cancel"},
		lookup: func(uri string) string { return fmt.Sprintf("task_id = %q", path.Base(uri)) }, lookupIDIsURI: true,
		configs: func(env *acctest.Env) (string, string) {
			task := env.JSON(`{"name": "Update", "category": "tasks", "owner": "administrator", "created": "2025-05-01T12:00:00.000Z", "eTag": "0", "data": {"task-category": "GenericAdd"},
				"associatedResource": {"resourceName": "db-01"}, "progressUpdates": [{"id": 1, "statusUpdate": "Stage firmware."}]}`)
			maps.Copy(task, running)
			env.Load(runningTask, task)
			adopted := fmt.Sprintf("uri = %q\n", runningTask)
			return adopted + "cancel = false", adopted + "cancel = true"
		},
		first:  acctest.Want{"taskState": "Running"},
		second: acctest.Want{"taskState": "Cancelled"},
		drift:  func(doc simulator.Document) { maps.Copy(doc, running) },
	}
}
