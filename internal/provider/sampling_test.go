package provider_test

import (
	"flag"
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"slices"
	"testing"
)

var (
	sampleSeed = flag.Uint64("seed", 1, "chooses the sample of damaged replies and of failed requests")
	exhaustive = flag.Bool("exhaustive", false, "try every damaged reply and every failed request, in place of a sample")
)

// sample returns n of the cases, or all with -exhaustive. The choice depends
// only on -seed and the name, so a test that is run alone repeats it.
func sample[T any](name string, n int, cases []T) []T {
	if *exhaustive || len(cases) <= n {
		return cases
	}
	hash := fnv.New64a()
	fmt.Fprint(hash, name)
	cases = slices.Clone(cases)
	rand.New(rand.NewPCG(*sampleSeed, hash.Sum64())).Shuffle(len(cases), func(i, j int) { cases[i], cases[j] = cases[j], cases[i] })
	return cases[:n]
}

// trial is a test that goes through many cases. It names the current one in each
// failure, and can close an appliance that a case has spoilt.
type trial struct {
	*testing.T
	current  string
	cleanups []func()
}

func newTrial(t *testing.T) *trial {
	tr := &trial{T: t, current: "setting up"}
	t.Cleanup(tr.tearDown)
	return tr
}

func (t *trial) Cleanup(cleanup func()) { t.cleanups = append(t.cleanups, cleanup) }

func (t *trial) tearDown() {
	for _, cleanup := range slices.Backward(t.cleanups) {
		cleanup()
	}
	t.cleanups = nil
}

func (t *trial) Errorf(format string, args ...any) {
	t.Helper()
	t.T.Errorf("%s: %s", t.current, fmt.Sprintf(format, args...))
}

func (t *trial) Fatalf(format string, args ...any) {
	t.Helper()
	t.T.Fatalf("%s: %s", t.current, fmt.Sprintf(format, args...))
}
