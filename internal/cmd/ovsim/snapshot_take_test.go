package main

import (
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/provider"
	"terraform-provider-oneview/internal/simulator"
)

var smallEstate = simulator.Options{Frames: -1, RackServers: 2}

func TestSnapshotHasNoSecrets(t *testing.T) {
	env := acctest.New(t, smallEstate)
	env.Sim.Edit(env.Ethernet("lan", 10), func(doc simulator.Document) {
		doc["novelty"] = env.JSON(`{"size": 5, "passwordRequired": true, "deep": [[{
			"password": "hush", "mutualChapSecret": "hush", "kerberosKeytab": "hush", "authToken": "hush", "sessionID": "hush",
			"readCommunity": "hush", "communityStrings": ["hush"], "iloSsoUrl": "hush", "licenseKey": "hush", "secrets": {"first": "hush"},
			"console": "hplocons://addr=192.0.2.1&sessionkey=hush", "share": "https://user:hush@files.example.test/a.iso",
			"snmp": [{"name": "SnmpAuthString", "value": "hush"}, {"propertyName": "SnmpV3PrivacyPassword", "value": "hush"}, {"valueFormat": "SecuritySensitive", "value": "hush"}],
			"pairs": [{"id": "AdminPassword", "value": "hush"}, {"name": "root", "type": "password", "value": "hush"}, {"id": "TimeFormat", "value": "Utc"}]}]]}`)
	})
	pointAt(t, env)
	file := writeFile(t, "an older snapshot")
	expectText(t, snapshotTo(t, file, 0), "does not know, and keeps as they are (1):\n  ethernet-networks: novelty\n")

	content := acctest.ReadFile(t, file)
	expectText(t, content, `"passwordRequired": true`, `"value": "Utc"`, `"ethernet-networks: novelty"`)
	if leak := regexp.MustCompile(`.*(hush|` + simulator.Password + `).*`).FindString(content); leak != "" {
		t.Errorf("the file has %s", leak)
	}
	if info, err := os.Stat(file); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("the file is %v, %v", info, err)
	}
}

func TestSnapshotReadsEveryPageAndSkipsWhatIsWithheld(t *testing.T) {
	const servers = 40
	env := acctest.New(t, simulator.Options{Frames: -1, RackServers: servers})
	env.Sim.Inject(simulator.Fault{Match: func(r simulator.Request) bool { return r.Query.Get("count") == "256" }, Status: http.StatusBadRequest})
	env.Sim.Inject(simulator.Fault{Path: simulator.JBODsPath, Status: http.StatusNotFound})
	env.Sim.Inject(simulator.Fault{Path: simulator.StoragePoolsPath, Status: http.StatusUnauthorized, Code: "INSUFFICIENT_PRIVILEGES"})
	env.Sim.Inject(simulator.Fault{Pattern: regexp.MustCompile(`V2$`), Status: http.StatusForbidden})
	pointAt(t, env)
	file := filepath.Join(t.TempDir(), "estate.json")
	expectText(t, snapshotTo(t, file, 0), "would not show them (3)", "/rest/sas-logical-jbods: HTTP 404",
		"/rest/storage-pools: HTTP 401 INSUFFICIENT_PRIVILEGES", "/rest/server-hardware/*/localStorageV2: HTTP 403")
	if got := strings.Count(acctest.ReadFile(t, file), `"category": "server-hardware"`); got != servers {
		t.Errorf("the file has %d servers", got)
	}
}

func TestFailedSnapshotKeepsTheOldFile(t *testing.T) {
	for want, spoil := range map[string]func(*testing.T, *acctest.Env){
		"cannot log in":         func(t *testing.T, _ *acctest.Env) { t.Setenv(provider.EnvPassword, "mistyped") },
		"has ended":             func(t *testing.T, _ *acctest.Env) { t.Setenv(provider.EnvSessionToken, "expired") },
		"not trusted":           func(t *testing.T, _ *acctest.Env) { t.Setenv(provider.EnvCACertificate, "") },
		"must be true or false": func(t *testing.T, _ *acctest.Env) { t.Setenv(provider.EnvSSLVerify, "never") },
		provider.EnvEndpoint:    func(t *testing.T, _ *acctest.Env) { t.Setenv(provider.EnvEndpoint, "") },
		"cannot read /rest/server-profiles": func(_ *testing.T, env *acctest.Env) {
			env.Sim.Inject(simulator.Fault{Path: simulator.ProfilesPath, RawBody: "<html>"})
		},
		"refused every read": func(_ *testing.T, env *acctest.Env) {
			env.Sim.Inject(simulator.Fault{Match: func(r simulator.Request) bool { return r.Query.Has("count") }, Status: http.StatusForbidden})
		},
	} {
		t.Run(want, func(t *testing.T) {
			env := acctest.New(t, smallEstate)
			pointAt(t, env)
			spoil(t, env)
			file := writeFile(t, "an older snapshot")
			expectText(t, snapshotTo(t, file, exitFailure), want)
			if files, _ := os.ReadDir(filepath.Dir(file)); len(files) != 1 || acctest.ReadFile(t, file) != "an older snapshot" {
				t.Errorf("the folder has %v, and the file %q", files, acctest.ReadFile(t, file))
			}
		})
	}
}
