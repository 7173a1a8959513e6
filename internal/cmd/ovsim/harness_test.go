package main

import (
	"bufio"
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/provider"
	"terraform-provider-oneview/internal/simulator"
)

// served is a running ovsim.
type served struct {
	endpoint, certFile string
	// stop ends it, and returns its report.
	stop func() string
}

func serveSnapshot(t *testing.T, file string) served {
	t.Helper()
	certFile, reportFile := filepath.Join(t.TempDir(), "cert.pem"), filepath.Join(t.TempDir(), "report.txt")
	ctx, cancel := context.WithCancel(context.Background())
	printed, stdout := io.Pipe()
	var stderr strings.Builder
	status := make(chan int, 1)
	go func() {
		status <- run(ctx, []string{"-listen", "127.0.0.1:0", "-snapshot", file, "-cert-file", certFile, "-report", reportFile}, stdout, &stderr)
		_ = stdout.Close()
	}()
	line, err := bufio.NewReader(printed).ReadString('\n')
	stop := sync.OnceValue(func() string {
		cancel()
		if got := <-status; got != 0 {
			t.Fatalf("exit status %d: %s", got, &stderr)
		}
		report := acctest.ReadFile(t, reportFile)
		expectText(t, stderr.String(), report)
		return report
	})
	t.Cleanup(func() { stop() })
	if err != nil {
		t.FailNow()
	}
	return served{endpoint: strings.Split(line, "'")[1], certFile: certFile, stop: stop}
}

// pointAt sets every variable, so that the caller's own cannot lead elsewhere.
func pointAt(t *testing.T, env *acctest.Env) {
	for variable, value := range map[string]string{
		provider.EnvEndpoint: env.Sim.URL(), provider.EnvUser: simulator.ReadOnlyUsername, provider.EnvPassword: simulator.Password,
		provider.EnvCACertificate: string(env.Sim.CertificatePEM()), provider.EnvSSLVerify: "", provider.EnvDomain: "",
		provider.EnvSessionToken: "", provider.EnvAPIVersion: "", provider.EnvReadOnly: "",
	} {
		t.Setenv(variable, value)
	}
}

func snapshotTo(t *testing.T, file string, wantStatus int) (printed string) {
	t.Helper()
	var output strings.Builder
	if status := run(t.Context(), []string{"snapshot", "-o", file}, &output, &output); status != wantStatus {
		t.Fatalf("exit status %d, want %d: %s", status, wantStatus, &output)
	}
	return output.String()
}

func writeFile(t *testing.T, content string) (path string) {
	t.Helper()
	path = filepath.Join(t.TempDir(), "estate.json")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func expectText(t *testing.T, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			t.Errorf("%q is not in:\n%s", phrase, text)
		}
	}
}
