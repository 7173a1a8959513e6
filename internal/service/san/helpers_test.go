package san_test

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/simulator"
)

type want = acctest.Want

const (
	systemType   = "oneview_storage_system"
	poolType     = "oneview_storage_pool"
	templateType = "oneview_storage_volume_template"
	volumeType   = "oneview_volume"
	managerType  = "oneview_san_manager"

	consent = "allow_data_loss = true\n"
)

var block = acctest.Block

func newEnv(t *testing.T) *acctest.Env {
	t.Parallel()
	return acctest.New(t, simulator.Options{Frames: 1})
}

func argument(name, value string) string { return fmt.Sprintf("%s = %q\n", name, value) }

func edited(config, old, replacement string) string {
	if !strings.Contains(config, old) {
		panic("the configuration lacks " + old)
	}
	return strings.ReplaceAll(config, old, replacement)
}

// watchData returns a check that no data has been made or lost since.
func watchData(t *testing.T, env *acctest.Env) func() {
	before := env.Sim.DataMarkers()
	return func() {
		t.Helper()
		if now := env.Sim.DataMarkers(); !maps.Equal(now, before) {
			t.Errorf("the data went from %v to %v", before, now)
		}
	}
}

// watchWrites returns a check that nothing has been written since.
func watchWrites(t *testing.T, env *acctest.Env) func() {
	writes := env.Writes()
	return func() {
		t.Helper()
		if got := writes(); len(got) > 0 {
			t.Errorf("there were writes: %q", got)
		}
	}
}
