// Package rehearsal plans and applies a copy of a configuration and its state
// against a simulator. Each way out of the copy is closed before it could be taken:
//
//   - The copy has no back end and is never initialised, so its state is a local file.
//   - No OneView provider is configured until it has promised to use the simulator.
//   - What would run during a plan is refused before the plan.
//   - What would run during an apply is refused from the saved plan, and only that plan is applied.
package rehearsal

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"terraform-provider-oneview/internal/provider"
)

// Options says what to rehearse.
type Options struct {
	// Folder has the root module.
	Folder string
	// Terraform is the name or path of terraform or tofu.
	Terraform string
	// Environment is the one in which the user would run it.
	Environment []string
	Arguments   Arguments
	// AllowedReads are the types of other providers' data sources and ephemeral resources that may be read.
	AllowedReads []string
	// Simulator starts the stand-in for the appliance. It is called once the state has been
	// read, so that the state has nothing that is newer than the snapshot.
	Simulator func(context.Context) (provider.Rehearsal, error)
	// Progress gets a line for each step.
	Progress io.Writer
}

// Run reports whether it came as far as the apply. Its error may join several.
func Run(ctx context.Context, options Options) (applied bool, err error) {
	private, err := makePrivateFolder()
	if err != nil {
		return false, err
	}
	defer func() {
		if ctx.Err() != nil {
			err = errors.New("the rehearsal was interrupted")
		}
		err = errors.Join(err, os.RemoveAll(private))
	}()
	cli, err := newTerraform(options)
	if err != nil {
		return false, err
	}
	config, err := prepare(ctx, cli, options, private)
	if err != nil {
		return false, err
	}

	fmt.Fprintln(options.Progress, "Planning against the copy.")
	planFile := filepath.Join(private, "plan")
	if err := cli.change(ctx, "plan", append(options.Arguments.forPlan(), "-out="+planFile)); err != nil {
		return false, err
	}
	if err := checkPlan(ctx, cli, planFile, config); err != nil {
		return false, err
	}
	fmt.Fprintln(options.Progress, "Applying to the copy.")
	return true, cli.change(ctx, "apply", append(options.Arguments.forApply(config.hasEphemeralVariable), planFile))
}

// prepare leaves cli in a copy where it is safe to plan.
func prepare(ctx context.Context, cli *terraform, options Options, private string) (*configuration, error) {
	fmt.Fprintln(options.Progress, "Copying the configuration and the state.")
	copied, err := copyFolder(options.Folder, cli.getenv("TF_DATA_DIR"), private)
	if err != nil {
		return nil, fmt.Errorf("cannot copy the configuration: %w", err)
	}
	cli.workIn(copied)
	config, err := readConfiguration(copied)
	if err != nil {
		return nil, err
	}
	if err := config.checkReads(options.AllowedReads); err != nil {
		return nil, err
	}
	workspace, state, err := pullState(ctx, cli)
	if err != nil {
		return nil, err
	}
	if err := copied.detach(workspace, state); err != nil {
		return nil, fmt.Errorf("cannot give the copy a state of its own: %w", err)
	}
	simulator, err := options.Simulator(ctx)
	if err != nil {
		return nil, err
	}
	if err := cli.confine(workspace, simulator); err != nil {
		return nil, err
	}
	return config, checkProviders(ctx, cli)
}
