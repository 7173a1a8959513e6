// Command tally reads the output of "go test -json". It prints each result, and
// then the counts, with those of skipped tests by reason.
package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
)

const maxLineBytes = 16 << 20

var logged = regexp.MustCompile(`(?m)^\s+\w+\.go:\d+: (.*)$`)

type event struct {
	Action, Package, Test, Output string
	Elapsed                       float64
}

type tally struct {
	out            io.Writer
	output         map[string]string // by package and test
	parents        map[string]bool
	skipped        map[string]int // by reason
	passed, failed int
	// unfinished counts the packages that have started and not passed.
	unfinished int
}

func main() {
	if !count(os.Stdin, os.Stdout) {
		os.Exit(1)
	}
}

// count reports whether some test passed, and nothing failed.
func count(in io.Reader, out io.Writer) bool {
	t := tally{out: out, output: map[string]string{}, parents: map[string]bool{}, skipped: map[string]int{}}
	lines := bufio.NewScanner(in)
	lines.Buffer(nil, maxLineBytes)
	for lines.Scan() {
		var e event
		switch {
		case json.Unmarshal(lines.Bytes(), &e) != nil:
			fmt.Fprintln(out, lines.Text())
		case e.Test == "":
			t.addPackage(e)
		default:
			t.addTest(e)
		}
	}
	skipped := 0
	for _, n := range t.skipped {
		skipped += n
	}
	fmt.Fprintf(out, "\n%d passed, %d failed, %d skipped\n", t.passed, t.failed, skipped)
	for _, reason := range slices.Sorted(maps.Keys(t.skipped)) {
		fmt.Fprintf(out, "%5d  %s\n", t.skipped[reason], reason)
	}
	return lines.Err() == nil && t.passed > 0 && t.failed == 0 && t.unfinished == 0
}

func (t *tally) addPackage(e event) {
	switch e.Action {
	case "start":
		t.unfinished++
	case "pass", "skip":
		t.unfinished--
	case "output", "build-output":
		t.output[e.Package] += e.Output
	case "fail", "build-fail":
		// A test that panicked or timed out has no result of its own.
		for _, key := range slices.Sorted(maps.Keys(t.output)) {
			if key == e.Package || strings.HasPrefix(key, e.Package+" ") && strings.Contains(t.output[key], "panic") {
				fmt.Fprint(t.out, t.output[key])
			}
		}
	}
}

// addTest counts only tests without subtests.
func (t *tally) addTest(e event) {
	key := e.Package + " " + e.Test
	switch {
	case e.Action == "output":
		t.output[key] += e.Output
		return
	case e.Action == "run":
		for i, r := range e.Test {
			if r == '/' {
				t.parents[e.Package+" "+e.Test[:i]] = true
			}
		}
		return
	case e.Action == "fail":
		fmt.Fprintf(t.out, "FAIL  %s\n%s", e.Test, t.output[key])
		if !t.parents[key] {
			t.failed++
		}
	case e.Action == "pass" && !t.parents[key]:
		t.passed++
		fmt.Fprintf(t.out, "ok    %s (%.0fs)\n", e.Test, e.Elapsed)
	case e.Action == "skip":
		reason := "gives no reason"
		if messages := logged.FindAllStringSubmatch(t.output[key], -1); messages != nil {
			reason = messages[len(messages)-1][1]
		}
		fmt.Fprintf(t.out, "skip  %s %s\n", e.Test, reason)
		general, _, _ := strings.Cut(reason, ": ")
		t.skipped[general]++
	default:
		return
	}
	delete(t.output, key)
}
