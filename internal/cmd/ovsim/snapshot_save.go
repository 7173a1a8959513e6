package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/provider"
)

const logoutTime = 10 * time.Second

// saveSnapshot leaves what is at path alone unless it has a whole snapshot to put there.
func saveSnapshot(ctx context.Context, path string, stdout, stderr io.Writer) error {
	draft, err := createBeside(path)
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	defer func() {
		draft.Close()
		_ = os.Remove(draft.Name()) // It has gone already if all went well.
	}()
	snap, err := snapshotFromEnvironment(ctx, stderr)
	if err != nil {
		return err
	}
	if err := finishFile(draft, path, snap); err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	fmt.Fprintf(stdout, "Wrote %d documents, read at API version %d, to %s.\n", len(snap.Documents), snap.APIVersion, path)
	printSkipped(stdout, snap.Skipped)
	printList(stdout, "Fields that the simulator does not know, and keeps as they are",
		"The simulator knows every field that it checks.", snap.UnknownFields)
	return nil
}

func snapshotFromEnvironment(ctx context.Context, stderr io.Writer) (*snapshot, error) {
	config, err := provider.ConfigFromEnvironment()
	if err != nil {
		return nil, err
	}
	config.ReadOnly, config.UserAgent = true, "ovsim"
	c, err := client.New(config)
	if err != nil {
		return nil, withVariables(err)
	}
	defer func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), logoutTime)
		defer cancel()
		if err := c.Close(ctx); err != nil {
			fmt.Fprintf(stderr, "ovsim: %v\n", err)
		}
	}()
	fmt.Fprintf(stderr, "Reading %s.\n", c.Endpoint())
	snap, err := takeSnapshot(ctx, c)
	if err != nil {
		return nil, withVariables(err)
	}
	return snap, nil
}

// withVariables is needed because the client's advice names the provider's arguments.
func withVariables(err error) error {
	return fmt.Errorf(
		"%w\n\nNothing was written. ovsim takes the provider's settings from the environment: %s, %s, %s, %s and so on", err,
		provider.EnvEndpoint, provider.EnvUser, provider.EnvPassword, provider.EnvCACertificate)
}

// createBeside makes a file that only its owner can read, to be renamed to path.
func createBeside(path string) (*os.File, error) {
	existing, err := os.Stat(path)
	if err == nil && !existing.Mode().IsRegular() {
		return nil, errors.New("it is not a regular file")
	}
	return os.CreateTemp(filepath.Dir(path), ".ovsim-*")
}

func finishFile(draft *os.File, path string, snap *snapshot) error {
	encoder := json.NewEncoder(draft)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	if err := errors.Join(encoder.Encode(snap), draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), path)
}

func printSkipped(w io.Writer, skipped []skip) {
	if len(skipped) > 0 {
		printList(w, "Missing from the snapshot, because the appliance would not show them", "", describeSkipped(skipped))
	}
}

func describeSkipped(skipped []skip) (lines []string) {
	for _, s := range skipped {
		lines = append(lines, s.URI+": "+s.Reason)
	}
	return lines
}
