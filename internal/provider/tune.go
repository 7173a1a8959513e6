package provider

import (
	"os"
	"runtime/debug"
	"slices"
	"strings"

	"terraform-provider-oneview/internal/client"
)

// garbageAllowance trades memory for time: the Framework makes much short-lived
// garbage. A higher GOGC would also multiply the listings of a large plan.
const garbageAllowance = 36 << 20

// ballast is never touched, so it takes no memory, but the collector counts it
// as live and lets that much more garbage gather.
var ballast []byte //nolint:unused // Its effect is on the collector.

// Tune sets the process up for large plans. Call it before serving.
func Tune() {
	if os.Getenv("GOGC") == "" {
		ballast = make([]byte, garbageAllowance)
	}
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(client.ProcessMemory)
	}
	// Terraform's plugin libraries format trace logs even when nobody reads them.
	if !slices.ContainsFunc(os.Environ(), func(variable string) bool { return strings.HasPrefix(variable, "TF_LOG") }) {
		for _, variable := range []string{"TF_LOG_SDK", "TF_LOG_SDK_FRAMEWORK", "TF_LOG_SDK_PROTO"} {
			_ = os.Setenv(variable, "error") // A failure costs only time.
		}
	}
}
