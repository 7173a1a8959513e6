package provider_test

import (
	"context"
	"crypto/sha256"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"terraform-provider-oneview/internal/acctest"
)

func TestTrustedCertificateAsSaved(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	own, another := string(env.Sim.CertificatePEM()), string(acctest.New(t).Sim.CertificatePEM())
	block, _ := pem.Decode([]byte(own))
	utf16 := "\xff\xfe" + strings.Join(strings.Split(own, ""), "\x00") + "\x00"
	file := func(content string) string {
		path := filepath.Join(t.TempDir(), "my appliance.cer")
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		return path
	}
	for form, source := range map[string]string{
		"text":                     own,
		"text in a heredoc":        strings.ReplaceAll(own, "\n", "\n    "),
		"text on one line":         strings.ReplaceAll(own, "\n", " "),
		"text with escaped breaks": strings.ReplaceAll(own, "\n", `\n`),
		"a file":                   file(own),
		"a bundle with CRLF":       file(strings.ReplaceAll("subject=CN = Other\n"+another+own, "\n", "\r\n")),
		"a file with a BOM":        file("\ufeff" + own),
		"a file from PowerShell":   file(utf16),
		"a binary export":          file(string(block.Bytes)),
	} {
		useArguments(env, providerArguments{"ov_ca_certificate": source})
		if said := reachAppliance(env).Errors(); said != "" {
			t.Errorf("%s: %s", form, said)
		}
	}
}

func TestUntrustedApplianceIsSentNothing(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	block, _ := pem.Decode(env.Sim.CertificatePEM())
	fingerprint := strings.ReplaceAll(fmt.Sprintf("% X", sha256.Sum256(block.Bytes)), " ", ":")
	for _, trusted := range []string{"", string(acctest.New(t).Sim.CertificatePEM())} {
		useArguments(env, providerArguments{"ov_ca_certificate": trusted})
		env.ExpectError(createNetworksTogether(env, 1), "not trusted", "CN=OneView simulator", fingerprint, "ov_ca_certificate", "ov_sslverify = false")
	}
	expectNothingSent(t, env)
}

// proxiedHost is a name that only the test's proxy knows.
const proxiedHost = "oneview.corp.invalid"

// startProxy leads proxiedHost to the simulator, and counts its tunnels.
func startProxy(t *testing.T, env *acctest.Env) (url string, tunnels *atomic.Int64) {
	tunnels = new(atomic.Int64)
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodConnect || r.Host != proxiedHost+":443" {
			w.WriteHeader(http.StatusForbidden)
			return
		}
		tunnels.Add(1)
		if err := tunnel(w, strings.TrimPrefix(env.Sim.URL(), "https://")); err != nil {
			t.Error(err)
		}
	}))
	t.Cleanup(proxy.Close)
	return proxy.URL, tunnels
}

func tunnel(w http.ResponseWriter, address string) error {
	far, err := net.Dial("tcp", address)
	if err != nil {
		return err
	}
	defer far.Close()
	near, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return err
	}
	defer near.Close()
	fmt.Fprint(near, "HTTP/1.1 200 OK\r\n\r\n")
	go func() { _, _ = io.Copy(far, near) }()
	_, _ = io.Copy(near, far)
	return nil
}

// withoutDNS keeps every look-up inside the process.
func withoutDNS(t *testing.T) {
	usual := net.DefaultResolver
	t.Cleanup(func() { net.DefaultResolver = usual })
	net.DefaultResolver = &net.Resolver{PreferGo: true, Dial: func(context.Context, string, string) (net.Conn, error) {
		return nil, errors.New("this test has no DNS")
	}}
}

func TestProxyVariablesAreObeyed(t *testing.T) {
	withoutDNS(t)
	env := acctest.New(t)
	url, tunnels := startProxy(t, env)
	setBothCases := func(variable, value string) {
		t.Setenv(variable, value)
		t.Setenv(strings.ToLower(variable), value)
	}
	setBothCases("HTTPS_PROXY", url)
	useArguments(env, providerArguments{"ov_endpoint": proxiedHost})

	setBothCases("NO_PROXY", "other.invalid, .corp.invalid")
	env.ExpectError(reachAppliance(env), "lookup "+proxiedHost)
	if tunnels.Load() > 0 {
		t.Error("the proxy was used in spite of NO_PROXY")
	}

	setBothCases("NO_PROXY", "other.invalid")
	env.Resource(ethernetResource).Converge(numberedNetwork(0))

	useArguments(env, providerArguments{"ov_endpoint": proxiedHost, "ov_ca_certificate": ""})
	env.ExpectError(reachAppliance(env), "not trusted")
	useArguments(env, providerArguments{"ov_endpoint": "forbidden.corp.invalid"})
	env.ExpectError(reachAppliance(env), "proxy", "HTTP 403", "NO_PROXY")
}
