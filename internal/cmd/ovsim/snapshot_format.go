package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"

	"terraform-provider-oneview/internal/simulator"
)

// Every release opens the versions before its own. A key that a reader may
// ignore needs no new version.
const (
	formatName    = "ovsim-snapshot"
	formatVersion = 1
)

// header is the part that every version of the format has.
type header struct {
	Format        string `json:"format"`
	FormatVersion int    `json:"formatVersion"`
}

type snapshot struct {
	header
	APIVersion    int                           `json:"apiVersion"`
	Endpoint      string                        `json:"endpoint,omitempty"`
	TakenAt       string                        `json:"takenAt"`
	Skipped       []skip                        `json:"skipped"`
	UnknownFields []string                      `json:"unknownFields"`
	Documents     map[string]simulator.Document `json:"documents"`
}

// skip is something that the appliance would not show.
type skip struct {
	URI    string `json:"uri"`
	Reason string `json:"reason"`
}

func (s *snapshot) load(options simulator.Options) (sim *simulator.Simulator, unknownFields []string, err error) {
	options.Empty, options.APIVersion = true, s.APIVersion
	sim = simulator.New(options)
	unknownFields, err = sim.Load(s.Documents)
	return sim, unknownFields, err
}

func readSnapshot(path string) (*snapshot, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	content = bytes.TrimPrefix(content, []byte("\uFEFF"))
	if err := checkHeader(content); err != nil {
		return nil, err
	}
	var s snapshot
	switch err := json.Unmarshal(content, &s); {
	case err != nil:
		return nil, damaged(explainJSON(content, err))
	case s.APIVersion < simulator.MinAPIVersion:
		return nil, damaged(fmt.Errorf("its apiVersion is missing or below %d", simulator.MinAPIVersion))
	case s.Documents == nil:
		return nil, damaged(errors.New("it has no documents"))
	}
	return &s, nil
}

func checkHeader(content []byte) error {
	if len(bytes.TrimSpace(content)) == 0 {
		return damaged(errors.New("it is empty"))
	}
	var h header
	err := json.Unmarshal(content, &h)
	switch {
	case err != nil:
		return damaged(explainJSON(content, err))
	case h.Format != formatName:
		return errors.New(`it is not a file that "ovsim snapshot" wrote`)
	case h.FormatVersion < 1:
		return damaged(errors.New("it has no formatVersion"))
	case h.FormatVersion > formatVersion:
		return fmt.Errorf("its format is version %d, and this ovsim reads up to version %d. Use a newer ovsim",
			h.FormatVersion, formatVersion)
	}
	return nil
}

func damaged(cause error) error {
	return fmt.Errorf(`%w. Copy the file again, or take a new one with "ovsim snapshot"`, cause)
}

func explainJSON(content []byte, err error) error {
	line := func(offset int64) int { return 1 + bytes.Count(content[:min(int(offset), len(content))], []byte("\n")) }
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("line %d has a JSON %s, which does not fit %s", line(wrong.Offset), wrong.Value,
			cmp.Or(wrong.Field, "a snapshot"))
	}
	syntax, ok := errors.AsType[*json.SyntaxError](err)
	switch {
	case !ok:
		return err
	case int(syntax.Offset) >= len(content):
		return errors.New("it is cut short")
	}
	return fmt.Errorf("line %d is not JSON in UTF-8: %w", line(syntax.Offset), err)
}
