package main

import (
	"encoding/json"
	"fmt"
	"strings"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/simulator"
)

// outcome is what a rehearsal found.
type outcome struct {
	// applied is false if it ended before the apply, and so says nothing about harm.
	applied  bool
	activity simulator.Activity
	skipped  []skip
	errors   []string
}

var formats = map[string]func(outcome) string{"text": outcome.text, "markdown": outcome.markdown, "json": outcome.json}

func (o outcome) status() int {
	switch {
	case len(o.errors) > 0:
		return exitFailure
	case len(o.activity.Stops)+len(o.activity.Wiped)+len(o.activity.CutOff) > 0:
		return exitHarm
	}
	return 0
}

func (o outcome) verdict() string {
	switch {
	case !o.applied:
		return "The rehearsal failed before its apply."
	case o.status() == exitFailure:
		return "The rehearsal failed during its apply, so the lists may be incomplete."
	case o.status() == exitHarm:
		return fmt.Sprintf("This change does harm: %d stopped, %d wiped, %d cut off.",
			len(o.activity.Stops), len(o.activity.Wiped), len(o.activity.CutOff))
	}
	return "This change harms nothing."
}

func (o outcome) text() string {
	var text strings.Builder
	printSkipped(&text, o.skipped)
	if o.applied {
		text.WriteString(report(o.activity))
	}
	for _, message := range o.errors {
		fmt.Fprintf(&text, "\nError: %s\n", message)
	}
	return text.String() + "\n" + o.verdict() + "\n"
}

// markdown has the worst first, and all names in code blocks, where they stay text.
func (o outcome) markdown() string {
	var text strings.Builder
	fmt.Fprintf(&text, "## OneView rehearsal\n\n**%s**\n", o.verdict())
	section := func(heading, separator string, items []string) {
		if len(items) > 0 {
			indented := strings.NewReplacer("\r", " ", "\n", "\n    ").Replace(strings.Join(items, separator))
			fmt.Fprintf(&text, "\n### %s (%d)\n\n    %s\n", heading, len(items), indented)
		}
	}
	section("Errors", "\n\n", o.errors)
	section("Data wiped", "\n", o.activity.Wiped)
	section("Servers stopped", "\n", describeStops(o.activity.Stops))
	section("Networks and volumes lost", "\n", describeCutOffs(o.activity.CutOff))
	section("Writes received", "\n", describeWrites(o.activity.Writes))
	section("Missing from the snapshot", "\n", describeSkipped(o.skipped))
	return text.String()
}

// Pipelines read these keys, so none may be renamed.
type (
	jsonOutcome struct {
		Result  string       `json:"result"`
		Writes  []jsonWrite  `json:"writes"`
		Stopped []jsonStop   `json:"stopped"`
		Wiped   []string     `json:"wiped"`
		CutOff  []jsonCutOff `json:"cut_off"`
		Errors  []string     `json:"errors"`
		Skipped []skip       `json:"skipped"`
	}
	jsonWrite struct {
		Method  string `json:"method"`
		Path    string `json:"path"`
		Name    string `json:"name"`
		Refused string `json:"refused"`
	}
	jsonStop struct {
		Server  string `json:"server"`
		Profile string `json:"profile"`
		Cause   string `json:"cause"`
		LeftOff bool   `json:"left_off"`
	}
	jsonCutOff struct {
		Server  string `json:"server"`
		Profile string `json:"profile"`
		Lost    string `json:"lost"`
		Cause   string `json:"cause"`
		Running bool   `json:"running"`
	}
)

func (o outcome) json() string {
	results := map[int]string{0: "harmless", exitHarm: "harmful", exitFailure: "failed"}
	// A list is never null.
	out := jsonOutcome{
		Result: results[o.status()], Writes: []jsonWrite{}, Stopped: []jsonStop{}, CutOff: []jsonCutOff{},
		Wiped: append([]string{}, o.activity.Wiped...), Errors: append([]string{}, o.errors...),
		Skipped: append([]skip{}, o.skipped...),
	}
	for _, write := range o.activity.Writes {
		out.Writes = append(out.Writes, jsonWrite{write.Method, write.Path, write.Name, client.NameLinks(write.Problem)})
	}
	for _, stop := range o.activity.Stops {
		out.Stopped = append(out.Stopped, jsonStop{stop.Server, stop.Profile, string(stop.Cause), stop.LeftOff})
	}
	for _, cut := range o.activity.CutOff {
		out.CutOff = append(out.CutOff, jsonCutOff{cut.Server, cut.Profile, cut.Lost, string(cut.Cause), cut.Running})
	}
	encoded, _ := json.MarshalIndent(out, "", "  ") // It has only text and booleans.
	return string(encoded) + "\n"
}
