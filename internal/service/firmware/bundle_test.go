package firmware_test

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-log/tflogtest"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/simulator"
)

type want = acctest.Want

const (
	bundleType = "oneview_firmware_bundle"
	uploaded   = "POST " + simulator.FirmwareUploadPath
	signed     = "POST " + simulator.SignatureUploadPath
)

func fileWith(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func source(path string) string { return fmt.Sprintf("source = %q\n", path) }

func sumOf(content string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(content))) }

func TestBundleIsUploadedOnce(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	it, writes, path := env.Resource(bundleType), env.Writes(), fileWith(t, "SY-2025.11.01.iso", "image")
	it.Converge(source(path + " "))
	acctest.ExpectWrites(t, writes(), uploaded)
	env.Expect(env.LastBody(http.MethodPost, simulator.FirmwareUploadPath), want{"fileName": "SY-2025.11.01.iso", "sha256": sumOf("image")})
	env.Expect(it.State(), want{"id": "SY-2025_11_01", "sha256": sumOf("image"), "bundle_size": "5"})

	if err := os.Remove(path); err != nil {
		t.Fatal(err)
	}
	it.ExpectNoChanges(source(path))
	it.ExpectNoChanges(source(path) + fmt.Sprintf("sha256 = %q", strings.ToUpper(sumOf("image"))+"\n"))
	it.Converge(source(`C:\elsewhere\SY-2025.11.01.iso`))

	// A run that lost its state is told to import, and then only records the path.
	again, copied := env.Resource(bundleType), source(fileWith(t, "SY-2025.11.01.iso", "image"))
	env.ExpectError(again.Apply(copied), "has it already", "import {", it.URI())
	env.ExpectSuccess(again.Import("SY-2025_11_01.iso"))
	env.ExpectWarning(again.Plan(source("other.iso")).Diagnostics, "seems to be another file")
	again.Converge(copied + fmt.Sprintf("sha256 = %q", sumOf("image")))
	acctest.ExpectWrites(t, writes())
}

func TestBundleIsReplacedOnlyByAGoodFile(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	it := env.Resource(bundleType)
	it.Converge(source(fileWith(t, "spp.iso", "old")))
	writes, rebuilt := env.Writes(), source(fileWith(t, "spp.iso", "new"))

	for config, phrases := range map[string][]string{
		source(filepath.Join(t.TempDir(), "absent.iso")):        {"Cannot use source", "absent.iso"},
		source(fileWith(t, "empty.iso", "")):                    {"is empty"},
		source(t.TempDir()):                                     {"is not a file"},
		source("https://me:hunter2@files.example.com/next.iso"): {"local file", "oneview_repository"},
		rebuilt + fmt.Sprintf("sha256 = %q", sumOf("other")):    {"SHA-256 of spp.iso is " + sumOf("new")},
		rebuilt + `sha256 = "abc"`:                              {"64 hexadecimal digits"},
	} {
		plan := it.Plan(config)
		if env.ExpectError(plan.Diagnostics, phrases...); strings.Contains(plan.Errors(), "hunter2") {
			t.Errorf("the error shows a password:\n%s", plan.Errors())
		}
	}
	env.ExpectError(env.Resource(bundleType).Plan("").Diagnostics, "source", "must be set")
	acctest.ExpectWrites(t, writes())

	it.Converge(rebuilt + fmt.Sprintf("sha256 = %q", sumOf("new")))
	it.Converge(source(fileWith(t, "next.iso", "next")))
	acctest.ExpectWrites(t, writes(), "DELETE "+simulator.FirmwarePath+"/spp", uploaded, "DELETE "+simulator.FirmwarePath+"/spp", uploaded)
	env.Expect(it.State(), want{"sha256": sumOf("next")})
}

func TestBundleThatAProfileInstallsStays(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	it := env.Resource(bundleType)
	it.Converge(source(fileWith(t, "spp.iso", "old")))
	env.Resource("oneview_server_profile").Converge("name = \"db\"\nhardware_name = \"Frame1, bay 1\"\n" +
		acctest.Block("firmware", fmt.Sprintf("firmware_baseline_uri = %q", it.URI())))

	env.ExpectError(it.Plan(source(fileWith(t, "next.iso", "next"))).Diagnostics, "cut servers off", `"db"`)
	env.ExpectError(it.Destroy(), "cut servers off", `"db"`, "stays in state")
	env.ExpectError(it.DestroyWithConsent(), "RESOURCE_IN_USE", "stays in state")
}

func TestHotfixGetsEachSignatureOnce(t *testing.T) {
	t.Parallel()
	const stem = "firmware-ilo5-2.60-1.1.x86_64"
	env := acctest.New(t)
	it, writes, hotfix := env.Resource(bundleType), env.Writes(), source(fileWith(t, stem+".rpm", "hotfix"))
	first, second := fileWith(t, stem+"_part1.compsig", "1"), fileWith(t, stem+"_part2.compsig", "2")

	env.ExpectWarning(it.Converge(hotfix+fmt.Sprintf("signature_files = [%q]", first)), "cannot be used yet", "signature_files")
	acctest.ExpectWrites(t, writes(), uploaded, signed)
	env.ExpectError(it.Plan(hotfix+`signature_files = ["absent.compsig"]`).Diagnostics, "Cannot use signature_files", "absent.compsig")

	both := hotfix + fmt.Sprintf("signature_files = [%q, %q]", first, second)
	env.Sim.Inject(simulator.Fault{Path: simulator.SignatureUploadPath, Status: http.StatusBadRequest, Times: 1})
	env.ExpectError(it.Apply(both), "signature", "_part2.compsig", "could not be added")
	if warnings := it.Converge(both).Warnings(); warnings != "" {
		t.Errorf("a complete hotfix has warnings:\n%s", warnings)
	}
	acctest.ExpectWrites(t, writes(), signed, signed)
	env.Expect(it.State(), want{"id": "firmware-ilo5-2_60-1_1", "resource_state": "Created"})
	env.ExpectError(env.Resource(bundleType).Apply(hotfix), "has it already")
}

func TestScopedUserUploadsIntoTheScope(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	scope := env.Scope("team")
	env.Create(simulator.UsersPath, `{"userName": "ada", "password": %q, "enabled": true, "permissions": [{"roleName": "Server administrator", "scopeUri": %q}]}`, simulator.Password, scope)
	env.Arguments = strings.Replace(env.Arguments, `"`+simulator.Username+`"`, `"ada"`, 1)
	it, file := env.Resource(bundleType), source(fileWith(t, "Zürich R&D.iso", "image"))

	env.ExpectError(it.Apply(file), "INSUFFICIENT_PRIVILEGES")
	it.Converge(file + fmt.Sprintf("initial_scope_uris = [%q]", scope))
	env.Expect(env.Get("/rest/scopes/resources"+it.URI()), want{"scopeUris.0": scope})
}

// It counts all that the process allocates, so it does not run beside other tests.
func TestLargeBundleIsStreamedWithProgress(t *testing.T) {
	const size = 128 << 20
	env, path := acctest.New(t), fileWith(t, "large.iso", "")
	if err := os.Truncate(path, size); err != nil {
		t.Fatal(err)
	}
	var log bytes.Buffer
	var before, after runtime.MemStats
	it := env.Resource(bundleType)
	it.Context = tflogtest.RootLogger(t.Context(), &log)
	plan := it.Plan(source(path))
	runtime.ReadMemStats(&before)
	env.ExpectSuccess(plan.Apply())
	runtime.ReadMemStats(&after)

	if allocated := after.TotalAlloc - before.TotalAlloc; allocated > size/2 {
		t.Errorf("sending %d bytes allocated %d", size, allocated)
	}
	env.Expect(it.State(), want{"bundle_size": fmt.Sprint(size), "sha256": env.LastBody(http.MethodPost, simulator.FirmwareUploadPath).String("sha256")})
	if lines := strings.Count(log.String(), "OneView upload progress"); lines != 20 || !strings.Contains(log.String(), `"percent":100,"size"`) {
		t.Errorf("the log has %d lines of progress, want 20 that end at 100 percent", lines)
	}
}
