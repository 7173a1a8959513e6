package provider_test

import (
	"archive/zip"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/mapper"
)

const writeOnlyRelease = "1.11"

const snmpSecrets = `
snmp_configuration {
  read_community = ""
  trap_destination {
    trap_destination = "192.0.2.162"
    community_string = ""
  }
  snmp_users {
    snmp_v3_user_name = "monitor"
    v3_auth_protocol  = "SHA256"
    user_credentials {
      property_name = "SnmpV3AuthorizationPassword"
      value         = ""
    }
  }
}`

// moreSecrets has, for a type whose contract leaves some secrets out, a body with those.
var moreSecrets = map[string]func(env *acctest.Env, first string) string{
	"oneview_server_profile": withProfileSecrets,
	"oneview_server_profile_template": func(env *acctest.Env, first string) string {
		// Only a profile has the mutual secret.
		return regexp.MustCompile(`mutual_chap.*|Mutual`).ReplaceAllString(withProfileSecrets(env, first), "")
	},
	"oneview_san_manager": func(*acctest.Env, string) string {
		return "provider_display_name = \"Brocade FOS Switch\"\nhostname = \"switch-b\"\nusername = \"oneview\"\npassword = \"\""
	},
	"oneview_logical_interconnect_group": func(_ *acctest.Env, first string) string { return first + snmpSecrets },
	"oneview_logical_interconnect":       func(_ *acctest.Env, first string) string { return first + snmpSecrets },
	"oneview_storage_system": func(*acctest.Env, string) string {
		return "hostname = \"array-2\"\nfamily = \"StoreServ\"\nusername = \"3paradm\"\npassword = \"\""
	},
}

func withProfileSecrets(env *acctest.Env, first string) string {
	_, body, _ := strings.Cut(secretsConfig, `"Frame1, bay 1"`)
	body, _, _ = strings.Cut(body, "\n}")
	return first + strings.Replace(body, "oneview_ethernet_network.iscsi.uri", fmt.Sprintf("%q", env.Ethernet("iscsi", 11)), 1)
}

// secretsOf returns the paths of a type's secrets.
func secretsOf(typeName string) (paths []string) {
	for path := range attributesOf(acctest.Schemas().ResourceSchemas[typeName].Block, "") {
		if secret, writeOnly := strings.CutSuffix(path, mapper.WriteOnlySuffix); writeOnly {
			paths = append(paths, secret)
		}
	}
	return paths
}

// A secretBody has numbered secrets, to be given as write-only arguments.
type secretBody struct {
	body    string
	secrets *regexp.Regexp
}

func (b secretBody) count() int { return len(b.secrets.FindAllString(b.body, -1)) }

func (b secretBody) with(give func(i int) (expression string, version int)) string {
	i := -1
	return b.secrets.ReplaceAllStringFunc(b.body, func(line string) string {
		i++
		expression, version := give(i)
		if strings.Contains(line, "license_key") {
			expression = `"${` + expression + `} AAAA BBBB"` // A key is longer than a CHAP secret may be.
		}
		if strings.Contains(line, "image_url") {
			expression = `"https://images.example.com/os.iso?key=${` + expression + `}"`
		}
		return fmt.Sprintf("%[1]s_wo = %[2]s\n%[1]s_wo_version = %[3]d", strings.Fields(line)[0], expression, version)
	})
}

func secretValue(i, generation int) string {
	return fmt.Sprintf("%s-%02d-%02d-x", secretMark, i, generation)
}

// forEachSecretBody tests, on an appliance each, bodies that together have all of a type's secrets.
func forEachSecretBody(t *testing.T, test func(t *testing.T, env *acctest.Env, typeName string, b secretBody) (state jsondoc.Object)) {
	hasSecrets := func(typeName string) bool { return len(secretsOf(typeName)) > 0 }
	forContractsThat(t, hasSecrets, func(t *testing.T, typeName string, c contract) {
		unset, names := secretsOf(typeName), []string{}
		for _, path := range unset {
			names = append(names, path[strings.LastIndex(path, ".")+1:])
		}
		// A BIOS setting has a value too, which is not empty.
		secrets := regexp.MustCompile(`(?m)^\s*(value\s*= ""|(` + strings.Join(slices.DeleteFunc(names, func(n string) bool { return n == "value" }), "|") + `)\s*= .*)$`)
		skipped := false
		try := func(name string, choose func(env *acctest.Env, first, second string) string) {
			t.Run(name, func(t *testing.T) {
				defer func() { skipped = skipped || t.Skipped() }()
				env := acctest.New(t).WithoutTLS()
				first, second := c.configs(env)
				state := test(t, env, typeName, secretBody{choose(env, first, second), secrets})
				unset = slices.DeleteFunc(unset, func(path string) bool {
					return !slices.Contains([]string{"null", "absent"}, acctest.At(state, strings.ReplaceAll(path, ".", ".0.")+mapper.VersionSuffix))
				})
			})
		}
		if more := moreSecrets[typeName]; more != nil {
			try("more", func(env *acctest.Env, first, _ string) string { return more(env, first) })
		}
		if len(unset) > 0 {
			try("second", func(_ *acctest.Env, _, second string) string { return second })
		}
		if len(unset) > 0 && !skipped {
			t.Errorf("no test sets the write-only arguments of %q", unset)
		}
	})
}

func TestEverySecretHasAWriteOnlyArgument(t *testing.T) {
	for typeName, schema := range acctest.Schemas().ResourceSchemas {
		for path, a := range attributesOf(schema.Block, "") {
			if a.Sensitive && !a.Computed && !a.WriteOnly && !slices.Contains(secretsOf(typeName), path) {
				t.Errorf("%s of %s has no write-only argument", path, typeName)
			}
		}
	}
}

// secretsSent returns a function that lists the secrets sent since its last call.
func secretsSent(t *testing.T, env *acctest.Env, typeName string) func() []string {
	received := env.Sim.Requests
	if contracts[typeName].boots {
		received = env.Sim.ILORequests
	}
	seen, pattern := len(received()), regexp.MustCompile(secretMark+`-\d\d-\d\d-x`)
	return func() (sent []string) {
		requests := received()
		for _, request := range requests[seen:] {
			if sent = append(sent, pattern.FindAllString(string(request.Body), -1)...); strings.Contains(string(request.Body), `\u0000`) {
				t.Errorf("a stand-in was sent: %s", request.Body)
			}
		}
		seen = len(requests)
		return slices.Compact(slices.Sorted(slices.Values(sent)))
	}
}

func TestContractSendsASecretOnlyWithANewVersion(t *testing.T) {
	forEachSecretBody(t, func(t *testing.T, env *acctest.Env, typeName string, b secretBody) jsondoc.Object {
		it, sent := env.Resource(typeName), secretsSent(t, env, typeName)
		// Every generation has new values, and raises one more version.
		config := func(generation, raised int) string {
			return b.with(func(i int) (string, int) {
				return fmt.Sprintf("%q", secretValue(i, generation)), map[bool]int{true: 2, false: 1}[i < raised]
			})
		}
		it.Converge(config(0, 0))
		if got := sent(); len(got) != b.count() {
			t.Errorf("the create sent %q of %d secrets", got, b.count())
		}
		it.ExpectNoChanges(config(99, 0))
		for i := range b.count() {
			generation := fmt.Sprintf("-%02d-x", i+1)
			it.Converge(config(i+1, i+1))
			// A secret that replies show goes back as it was read.
			fresh := slices.DeleteFunc(sent(), func(secret string) bool { return !strings.HasSuffix(secret, generation) })
			want := []string{secretValue(i, i+1)}
			if contracts[typeName].boots {
				want = nil // A new image alone installs nothing.
			}
			if !slices.Equal(fresh, want) {
				t.Errorf("raising version %d sent %q, want %q", i, fresh, want)
			}
		}
		return it.State()
	})
}

func TestAccContractKeepsWriteOnlySecretsOutOfFiles(t *testing.T) {
	forEachSecretBody(t, func(t *testing.T, env *acctest.Env, typeName string, b secretBody) jsondoc.Object {
		acctest.NeedsTerraform(t, writeOnlyRelease)
		body := b.with(func(i int) (string, int) { return fmt.Sprintf(`format("%%s-%02d-00-x", var.mark)`, i), 1 })
		cli, sent := env.CLI(t, acctest.Block(`variable "mark"`, "ephemeral = true")+acctest.Block(fmt.Sprintf(`resource %q "it"`, typeName), body)), secretsSent(t, env, typeName)
		cli.Environment = []string{"TF_VAR_mark=" + secretMark, "TF_LOG=TRACE"}

		// The second plan holds the state of a refresh too.
		written := map[string]string{"log": cli.Text("apply", "-auto-approve", "-no-color") + cli.Text("plan", "-out=saved", "-no-color")}
		if !acctest.Words("[TRACE]", "Apply complete", "No changes").MatchString(written["log"]) || len(sent()) != b.count() {
			t.Fatalf("the secrets were not applied:\n%s", written["log"][max(len(written["log"])-4000, 0):])
		}
		written["state"] = cli.Read("terraform.tfstate")
		maps.Copy(written, unzip(t, filepath.Join(cli.Directory, "saved")))
		for place, content := range written {
			if at := strings.Index(content, secretMark); at >= 0 {
				t.Errorf("the %s has a secret: %q", place, content[max(at-200, 0):min(at+30, len(content))])
			}
		}
		return onlyState(env, cli)
	})
}

func unzip(t *testing.T, name string) map[string]string {
	t.Helper()
	archive, err := zip.OpenReader(name)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = archive.Close() }()
	files := map[string]string{}
	for _, file := range archive.File {
		content, err := fs.ReadFile(archive, file.Name)
		if err != nil {
			t.Fatal(err)
		}
		files[file.Name] = string(content)
	}
	return files
}
