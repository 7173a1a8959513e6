package main

import (
	"encoding/json"
	"strings"
	"testing"
)

// run takes events as "action test output", in one package.
func run(t *testing.T, events ...string) (printed string, ok bool) {
	var in, out strings.Builder
	for _, line := range events {
		fields := append(strings.SplitN(line, " ", 3), "", "")
		if err := json.NewEncoder(&in).Encode(event{Action: fields[0], Package: "p", Test: fields[1], Output: fields[2]}); err != nil {
			t.Fatal(err)
		}
	}
	ok = count(strings.NewReader(in.String()), &out)
	return out.String(), ok
}

func TestCountsLeavesAndGroupsReasons(t *testing.T) {
	printed, ok := run(t, "start", "run A", "run A/x", "pass A/x",
		"run A/y", "output A/y     y_test.go:3: needs a spare: bay 1\n", "skip A/y", "pass A",
		"run B", "output B     b_test.go:9: needs a spare: bay 2\n", "skip B", "pass")
	if want := "1 passed, 0 failed, 2 skipped\n    2  needs a spare\n"; !ok || !strings.HasSuffix(printed, want) {
		t.Errorf("ok is %t after:\n%s", ok, printed)
	}
}

func TestFailsUnlessAllIsWell(t *testing.T) {
	for want, events := range map[string][]string{
		"it broke":    {"start", "run A", "pass A", "run B", "output B it broke", "fail B", "fail"},
		"panic: oops": {"start", "run A", "pass A", "run B", "output B panic: oops", "fail"},
		"undefined":   {"build-output  undefined: x", "build-fail", "start", "fail"},
		"0 passed":    {"start", "run A", "skip A", "pass"},
		"1 passed":    {"start", "run A", "pass A"},
	} {
		if printed, ok := run(t, events...); ok || !strings.Contains(printed, want) {
			t.Errorf("ok is %t, and %q should be in:\n%s", ok, want, printed)
		}
	}
}
