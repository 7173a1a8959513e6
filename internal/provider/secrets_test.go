package provider_test

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/simulator"
)

func iloSettingsBlock(settings ...string) string {
	return acctest.Block("management_processor", acctest.Block("mp_settings", settings...))
}

func iloAccount(user, password string) string {
	return acctest.Block("local_accounts", fmt.Sprintf("user_name = %q\npassword = %q", user, password))
}

func iloAdministrator(password string) string {
	return acctest.Block("administrator_account", fmt.Sprintf("password = %q", password))
}

func iloHostName(name string) string {
	return acctest.Block("ilo_host_name", fmt.Sprintf("hostname = %q", name))
}

func expectILOPasswords(t *testing.T, env *acctest.Env, uri string, want map[string]string) {
	t.Helper()
	for account, password := range want {
		if got := env.Sim.ILOPassword(uri, account); got != password {
			t.Errorf("the password of %s is %q, want %q", account, got, password)
		}
	}
}

// forEachPasswordPolicy sets the switches each way. An appliance is strict if
// it wants passwords back that it does not show.
func forEachPasswordPolicy(t *testing.T, test func(t *testing.T, env *acctest.Env, strict bool)) {
	t.Parallel()
	for _, echo := range []bool{false, true} {
		for _, refuse := range []bool{false, true} {
			t.Run(fmt.Sprintf("echo=%t,refuse=%t", echo, refuse), func(t *testing.T) {
				test(t, acctest.New(t, simulator.Options{Switches: simulator.Switches{EchoPasswords: echo, RefuseNullPasswords: refuse}}).WithoutTLS(), refuse && !echo)
			})
		}
	}
}

func TestSecretIsRotatedAndOtherwiseLeftAlone(t *testing.T) {
	forEachPasswordPolicy(t, func(t *testing.T, env *acctest.Env, _ bool) {
		for _, typeName := range []string{"oneview_server_profile", "oneview_server_profile_template"} {
			config := func(password, host string) string {
				return `name = "web"` + acctest.Blade + iloSettingsBlock(iloAdministrator("admin-1"), iloAccount("ops", password), iloHostName(host))
			}
			object := env.Resource(typeName)
			for _, step := range [][2]string{{"ops-1", "a"}, {"ops-2", "a"}, {"ops-2", "b"}} {
				object.Converge(config(step[0], step[1]))
				expectILOPasswords(t, env, object.URI(), map[string]string{"Administrator": "admin-1", "ops": step[0]})
			}
			writes := env.Writes()
			plan := object.Plan(config("ops-2", "b") + acctest.Block("timeouts", `update = "1h"`))
			env.ExpectSuccess(plan.Apply())
			if got := writes(); plan.Action != acctest.Update || len(got) > 0 {
				t.Errorf("a new time-out planned %s and wrote %q", plan.Action, got)
			}
		}
	})
}

// heirConfig is a profile whose template has the passwords in inheritedPasswords.
func heirConfig(description string, settings ...string) string {
	config := fmt.Sprintf("name = \"web\"\ntemplate = \"base\"\nhardware_name = %q\ndescription = %q", simulator.BladeName(1, 1), description)
	if len(settings) > 0 {
		config += iloSettingsBlock(settings...)
	}
	return config
}

var inheritedPasswords = map[string]string{"Administrator": "admin-1", "ops": "ops-1"}

func newHeir(env *acctest.Env) *acctest.Resource {
	env.ExpectSuccess(env.Resource("oneview_server_profile_template").Apply(
		`name = "base"` + acctest.Blade + iloSettingsBlock(iloAdministrator("admin-1"), iloAccount("ops", "ops-1"))))
	return env.Resource("oneview_server_profile")
}

func TestSecretsInheritedSurviveAnUnrelatedUpdate(t *testing.T) {
	forEachPasswordPolicy(t, func(t *testing.T, env *acctest.Env, _ bool) {
		profile := newHeir(env)
		for _, c := range []struct {
			settings []string
			own      string
		}{{nil, ""}, {[]string{iloHostName("a")}, ""}, {[]string{iloAccount("extra", "extra-1")}, "extra-1"}} {
			env.ExpectSuccess(profile.Apply(heirConfig("first", c.settings...)))
			profile.Converge(heirConfig("second", c.settings...))
			env.Expect(env.Sim.Get(profile.URI()), acctest.Want{"description": "second"})
			expectILOPasswords(t, env, profile.URI(), inheritedPasswords)
			expectILOPasswords(t, env, profile.URI(), map[string]string{"extra": c.own})
			env.ExpectSuccess(profile.Destroy())
		}
	})
}

func TestSecretsInheritedSurviveAnILOUpdate(t *testing.T) {
	for name, settings := range map[string][]string{
		"host name": {iloHostName("b"), iloAccount("extra", "extra-1")},
		"account":   {iloHostName("a"), iloAccount("extra", "extra-1"), iloAccount("more", "more-1")},
		"rotation":  {iloHostName("a"), iloAccount("extra", "extra-2")},
	} {
		t.Run(name, func(t *testing.T) {
			forEachPasswordPolicy(t, func(t *testing.T, env *acctest.Env, strict bool) {
				profile, settings := newHeir(env), slices.Clone(settings)
				env.ExpectSuccess(profile.Apply(heirConfig("", iloHostName("a"), iloAccount("extra", "extra-1"))))
				if strict {
					env.ExpectError(profile.Apply(heirConfig("", settings...)),
						"needs a password", "administrator_account", `local_accounts with user_name = "ops"`, "Declare", "template")
					settings = append(settings, iloAdministrator("admin-1"), iloAccount("ops", "ops-1"))
				}
				profile.Converge(heirConfig("", settings...))
				expectILOPasswords(t, env, profile.URI(), inheritedPasswords)
				if name == "rotation" {
					expectILOPasswords(t, env, profile.URI(), map[string]string{"extra": "extra-2"})
				}
			})
		})
	}
}

func TestSecretUnknownToAnImportedTemplateIsAskedFor(t *testing.T) {
	t.Parallel()
	env := acctest.New(t, simulator.Options{Switches: simulator.Switches{RefuseNullPasswords: true}})
	newHeir(env)
	template := env.Resource("oneview_server_profile_template")
	env.ExpectSuccess(template.Import("base"))
	env.ExpectError(template.Apply(`name = "base"`+iloSettingsBlock(iloAccount("ops", "ops-2"))), "needs a password", "administrator_account", "Declare")
}

// secretsConfig has its secrets in variables that are not sensitive, so that
// only the provider can hide them.
const secretsConfig = `
variable "secret" { type = map(string) }

resource "oneview_ethernet_network" "iscsi" {
  name    = "iscsi"
  vlan_id = 10
}

resource "oneview_server_profile" "it" {
  name          = "web"
  hardware_name = "Frame1, bay 1"
  boot { manage_boot = true }
  boot_mode { mode = "UEFIOptimized" }
  connection_settings {
    connections {
      id          = 1
      network_uri = oneview_ethernet_network.iscsi.uri
      boot {
        priority           = "Primary"
        ethernet_boot_type = "iSCSI"
        boot_volume_source = "UserDefined"
        iscsi {
          chap_level         = "MutualChap"
          chap_name          = "web"
          chap_secret        = var.secret.chap
          mutual_chap_name   = "array"
          mutual_chap_secret = var.secret.mutual
        }
      }
    }
  }
  management_processor {
    mp_settings {
      administrator_account {
        password = var.secret.administrator
      }
      local_accounts {
        user_name = "ops"
        password  = var.secret.account
      }
      directory {
        directory_authentication = "extendedSchema"
        password                 = var.secret.directory
        kerberos_key_tab         = var.secret.keytab
      }
      key_manager {
        password = var.secret.keys
      }
    }
  }
}

data "oneview_server_profile" "it" { name = oneview_server_profile.it.id }
`

// secretKeeper holds every secret that a configuration has had. Each starts
// with secretMark, which is found however the rest has been escaped.
type secretKeeper struct {
	env     *acctest.Env
	cli     *acctest.CLI
	secrets []string
}

const secretMark = "Hush0"

func (k *secretKeeper) rotate(generation int) {
	values := ""
	for _, name := range strings.Fields("chap mutual administrator account directory keytab keys") {
		secret := fmt.Sprintf(`%s%s%d<"&\ ü`, secretMark, name, generation)
		k.secrets, values = append(k.secrets, secret), values+fmt.Sprintf("%s = %q\n", name, secret)
	}
	k.cli.Write("terraform.tfvars", acctest.Block("secret =", values))
}

// tokens are those of all sessions so far.
func (k *secretKeeper) tokens() []string {
	tokens := map[string]bool{}
	for _, request := range k.env.Sim.Requests() {
		tokens[request.Header.Get("Auth")] = true
	}
	delete(tokens, "")
	return slices.Collect(maps.Keys(tokens))
}

// echo is what a careless appliance says about a request.
func (k *secretKeeper) echo(request simulator.Request) string {
	return fmt.Sprintf("Echo of %s in session %s of %s with %s", strings.Join(k.secrets, ", "), request.Header.Get("Auth"), simulator.Password, request.Body)
}

// run fails the test if the output or the log has a secret, or lacks the phrases.
func (k *secretKeeper) run(t *testing.T, args []string, phrases ...string) {
	t.Helper()
	output := k.cli.Text(append(args, "-no-color")...)
	secrets := append(k.tokens(), secretMark, simulator.Password)
	for line := range strings.Lines(output) {
		if slices.ContainsFunc(secrets, func(secret string) bool { return strings.Contains(line, secret) }) {
			t.Errorf("terraform %s shows a secret: %s", args[0], line)
		}
	}
	for _, phrase := range append(phrases, "[TRACE]") {
		if !acctest.Words(phrase).MatchString(output) {
			t.Fatalf("terraform %s does not say %q:\n%s", args[0], phrase, output[max(len(output)-6000, 0):])
		}
	}
}

func TestAccSecretsAreNeverShown(t *testing.T) {
	t.Parallel()
	env := acctest.New(t, simulator.Options{Switches: simulator.Switches{EchoPasswords: true}})
	k := &secretKeeper{env: env, cli: env.CLI(t, secretsConfig)}
	k.cli.Environment = []string{"TF_LOG=TRACE"}
	apply := []string{"apply", "-auto-approve"}

	k.rotate(1)
	env.Sim.Inject(simulator.Fault{Method: http.MethodPost, Path: simulator.ProfilesPath, Before: func(request simulator.Request) {
		echo := k.echo(request)
		env.Sim.InjectTask(simulator.TaskFault{State: "Warning", Message: echo, Times: 1})
		env.Sim.Inject(simulator.Fault{Path: "/rest/tasks/", Rewrite: func(task simulator.Document) {
			task["progressUpdates"] = []any{simulator.Document{"statusUpdate": echo}}
		}})
	}})
	k.run(t, apply, "Apply complete", "finished with a warning", "Echo of (sensitive)", `step="Echo of (sensitive)`)
	expectILOPasswords(t, env, env.Sim.URI(simulator.ProfilesPath, "web"), map[string]string{"Administrator": k.secrets[2], "KeyManager": k.secrets[6]})
	k.run(t, []string{"show"}, "data.oneview_server_profile.it", "(sensitive value)")

	k.rotate(2)
	env.Sim.Inject(simulator.Fault{Method: http.MethodGet, Path: simulator.ProfilesPath, Before: func(request simulator.Request) {
		env.Sim.Inject(simulator.Fault{Method: http.MethodPut, Status: http.StatusBadRequest, Message: k.echo(request), Match: func(put simulator.Request) bool {
			return put.Header.Get("Auth") == request.Header.Get("Auth")
		}})
	}})
	k.run(t, apply, "will be updated in-place", "Cannot update", "Echo of (sensitive)")
}
