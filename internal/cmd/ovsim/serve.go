package main

import (
	"context"
	"fmt"
	"io"
	"os"

	"terraform-provider-oneview/internal/simulator"
)

func serve(ctx context.Context, settings settings, stdout, stderr io.Writer) error {
	sim := simulator.New(settings.options)
	if err := sim.Listen(settings.listen); err != nil {
		return fmt.Errorf("cannot listen on %s: %w", settings.listen, err)
	}
	defer sim.Close()

	// The certificate goes first, because scripts wait for the environment.
	environment := exports(sim.URL(), settings.options.Switches)
	if err := writeIfNamed(settings.certFile, sim.CertificatePEM()); err != nil {
		return fmt.Errorf("cannot write -cert-file: %w", err)
	}
	if err := writeIfNamed(settings.envFile, []byte(environment)); err != nil {
		return fmt.Errorf("cannot write -env-file: %w", err)
	}
	fmt.Fprint(stdout, environment)
	fmt.Fprintf(stderr, "The OneView simulator is listening on %s. Stop it with Ctrl-C.\n", sim.URL())
	<-ctx.Done()
	return nil
}

func exports(endpoint string, switches simulator.Switches) string {
	lines := fmt.Sprintf(`export ONEVIEW_OV_ENDPOINT='%s'
export ONEVIEW_OV_USER='%s'
export ONEVIEW_OV_PASSWORD='%s'
export ONEVIEW_OV_SSLVERIFY='false'
`, endpoint, simulator.Username, simulator.Password)
	if switches.DefaultDirectory {
		lines += "export ONEVIEW_OV_DOMAIN='local'\n"
	}
	return lines
}

func writeIfNamed(path string, content []byte) error {
	if path == "" {
		return nil
	}
	return os.WriteFile(path, content, 0o600)
}
