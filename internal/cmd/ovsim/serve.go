package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"

	"terraform-provider-oneview/internal/simulator"
)

func serve(ctx context.Context, settings settings, stdout, stderr io.Writer) error {
	sim, err := newSimulator(settings, stderr)
	if err != nil {
		return err
	}
	if err := sim.Listen(settings.listen); err != nil {
		return fmt.Errorf("cannot listen on %s: %w", settings.listen, err)
	}
	defer sim.Close()

	// A bad path is found now, and no earlier report passes for this run's.
	if err := writeIfNamed(settings.reportFile, nil); err != nil {
		return fmt.Errorf("cannot write -report: %w", err)
	}
	// The certificate goes first, because scripts wait for the environment.
	environment := exports(sim.URL(), sim.CertificatePEM(), settings.options.Switches)
	if err := writeIfNamed(settings.certFile, sim.CertificatePEM()); err != nil {
		return fmt.Errorf("cannot write -cert-file: %w", err)
	}
	if err := writeIfNamed(settings.envFile, []byte(environment)); err != nil {
		return fmt.Errorf("cannot write -env-file: %w", err)
	}
	fmt.Fprint(stdout, environment)
	fmt.Fprintf(stderr, "The OneView simulator is listening on %s. Stop it with Ctrl-C.\n", sim.URL())
	fmt.Fprintln(stderr,
		"Before you reach a real appliance from the same shell, set or unset ONEVIEW_OV_CA_CERTIFICATE anew.")
	<-ctx.Done()

	text := report(sim.Activity())
	fmt.Fprint(stderr, "\n"+text)
	if err := writeIfNamed(settings.reportFile, []byte(text)); err != nil {
		return fmt.Errorf("cannot write -report: %w", err)
	}
	return nil
}

func newSimulator(settings settings, stderr io.Writer) (*simulator.Simulator, error) {
	if settings.snapshotFile == "" {
		return simulator.New(settings.options), nil
	}
	_, sim, err := openSnapshot(settings.snapshotFile, settings.options, stderr)
	return sim, err
}

func openSnapshot(path string, options simulator.Options, stderr io.Writer) (*snapshot, *simulator.Simulator, error) {
	snap, err := readSnapshot(path)
	if err != nil {
		return nil, nil, fmt.Errorf("cannot open the snapshot %s: %w", path, err)
	}
	sim, _, err := snap.load(options)
	if err != nil {
		return nil, nil, fmt.Errorf("cannot open the snapshot %s: %w", path, damaged(err))
	}
	fmt.Fprintf(stderr, "The snapshot has %d documents, read at API version %d on %s.\n", len(snap.Documents),
		snap.APIVersion, snap.TakenAt)
	printSkipped(stderr, snap.Skipped)
	return snap, sim, nil
}

// exports turns verification on, in case the shell has it off. The certificate
// is on one line, with \n for its line breaks, which the provider reads.
func exports(endpoint string, certificate []byte, switches simulator.Switches) string {
	lines := fmt.Sprintf(`export ONEVIEW_OV_ENDPOINT='%s'
export ONEVIEW_OV_USER='%s'
export ONEVIEW_OV_PASSWORD='%s'
export ONEVIEW_OV_SSLVERIFY='true'
export ONEVIEW_OV_CA_CERTIFICATE='%s'
`, endpoint, simulator.Username, simulator.Password, strings.ReplaceAll(string(certificate), "\n", `\n`))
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
