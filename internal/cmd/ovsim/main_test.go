package main

import (
	"bufio"
	"context"
	"crypto/tls"
	"crypto/x509"
	"flag"
	"fmt"
	"io"
	"net/http"
	"os/exec"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/provider"
	"terraform-provider-oneview/internal/simulator"
)

func TestServesUntilStopped(t *testing.T) {
	t.Parallel()
	envFile, certFile := filepath.Join(t.TempDir(), "env"), filepath.Join(t.TempDir(), "cert.pem")
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	printed, stdout := io.Pipe()
	status := make(chan int, 1)
	go func() {
		status <- run(ctx, []string{"-listen", "127.0.0.1:0", "-env-file", envFile, "-cert-file", certFile}, stdout, io.Discard)
		_ = stdout.Close()
	}()

	firstLine, err := bufio.NewReader(printed).ReadString('\n')
	endpoint, ok := strings.CutPrefix(strings.TrimSpace(firstLine), "export ONEVIEW_OV_ENDPOINT=")
	if err != nil || !ok {
		t.Fatalf("first line = %q, %v", firstLine, err)
	}
	endpoint = strings.Trim(endpoint, "'")
	if got, want := acctest.ReadFile(t, envFile), exports(endpoint, []byte(acctest.ReadFile(t, certFile)), simulator.Switches{}); got != want {
		t.Errorf("env file = %q, want %q", got, want)
	}
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM([]byte(acctest.ReadFile(t, certFile)))
	browser := http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}}}
	response, err := browser.Get(endpoint + "/rest/version")
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		t.Errorf("GET /rest/version = %s", response.Status)
	}

	stop()
	if got := <-status; got != 0 {
		t.Errorf("exit status = %d", got)
	}
}

func TestExportsTrustOnlyTheSimulator(t *testing.T) {
	sim, other := acctest.New(t).Sim, acctest.New(t).Sim
	t.Setenv(provider.EnvSSLVerify, "false")
	script := exports(sim.URL(), sim.CertificatePEM(), simulator.Switches{}) + "env"
	variables, err := exec.CommandContext(t.Context(), "sh", "-c", script).Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.SplitSeq(string(variables), "\n") {
		if name, value, _ := strings.Cut(line, "="); strings.HasPrefix(name, "ONEVIEW_OV_") {
			t.Setenv(name, value)
		}
	}
	connect := func() error {
		config, err := provider.ConfigFromEnvironment()
		if err != nil {
			t.Fatal(err)
		}
		c, err := client.New(config)
		if err != nil {
			t.Fatal(err)
		}
		_, err = c.APIVersion(t.Context())
		return err
	}
	if err := connect(); err != nil {
		t.Error(err)
	}
	t.Setenv(provider.EnvEndpoint, other.URL())
	expectText(t, fmt.Sprint(connect()), "not trusted", "ONEVIEW_OV_CA_CERTIFICATE", `only "CN=OneView simulator"`)
}

func TestCommandLine(t *testing.T) {
	t.Parallel()
	for _, tc := range []struct {
		args, message string
		status        int
	}{
		{"-help", "-task-time", 0},
		{"-nope", "-nope", exitUsage},
		{"dance", `unknown command "dance"`, exitUsage},
		{"-frames -1", "-frames must be", exitUsage},
		{"-racks 999999", "-racks must be", exitUsage},
		{"-latency 5", "-latency", exitUsage},
		{"-task-time -1s", "-task-time must not", exitUsage},
		{"-api-version 600", "-api-version must be", exitUsage},
		{"-task-reply pigeon", "-task-reply must be", exitUsage},
		{"snapshot -help", "-o path", 0},
		{"snapshot", "snapshot -o FILE", exitUsage},
		{"snapshot estate.json", "snapshot -o FILE", exitUsage},
		{"snapshot -o .", "not a regular file", exitFailure},
		{"snapshot -o absent/estate.json", "cannot write absent/estate.json", exitFailure},
		{"-snapshot=", "-snapshot needs", exitUsage},
		{"-snapshot estate.json -frames 2", "-frames cannot be used with -snapshot", exitUsage},
		{"-snapshot absent.json", "cannot open the snapshot absent.json", exitFailure},
		{"-listen 127.0.0.1:0 -report .", "cannot write -report", exitFailure},
		{"-listen 127.0.0.1", "cannot listen on 127.0.0.1", exitFailure},
		{"-listen 127.0.0.1:0 -env-file .", "cannot write -env-file", exitFailure},
	} {
		t.Run(tc.args, func(t *testing.T) {
			t.Parallel()
			var stdout, stderr strings.Builder
			status := run(t.Context(), strings.Fields(tc.args), &stdout, &stderr)
			if status != tc.status || stdout.Len() > 0 || !strings.Contains(stderr.String(), tc.message) {
				t.Errorf("status %d, stdout %q, stderr %q; want %d and %q", status, &stdout, &stderr, tc.status, tc.message)
			}
		})
	}
}

func TestZeroMeansNoHardware(t *testing.T) {
	t.Parallel()
	settings, err := parseFlags([]string{"-frames", "0", "-racks", "0"}, io.Discard)
	if err != nil {
		t.Fatal(err)
	}
	if servers := simulator.New(settings.options).List(simulator.HardwarePath); len(servers) > 0 {
		t.Errorf("got %d servers", len(servers))
	}
}

func TestEverySwitchHasAFlag(t *testing.T) {
	t.Parallel()
	var switches simulator.Switches
	flags := flag.NewFlagSet("", flag.ContinueOnError)
	addSwitches(flags, &switches)
	flags.VisitAll(func(f *flag.Flag) {
		if err := f.Value.Set(strconv.FormatBool(!strings.HasSuffix(f.Usage, "(default true)"))); err != nil {
			t.Error(err)
		}
	})
	for field, value := range reflect.ValueOf(switches).Fields() {
		if value.IsZero() {
			t.Errorf("no flag sets %s", field.Name)
		}
	}
}

func TestGuideHasEveryFlag(t *testing.T) {
	t.Parallel()
	guide := acctest.ReadFile(t, "../../../templates/guides/simulator.md")
	new(settings).flags().VisitAll(func(f *flag.Flag) {
		if !strings.Contains(guide, "`-"+f.Name) {
			t.Errorf("the guide lacks -%s", f.Name)
		}
	})
}
