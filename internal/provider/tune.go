package provider

import (
	"os"
	"runtime/debug"
	"slices"
	"strings"
)

// gcPercent trades memory for time: the Framework makes much short-lived garbage.
const gcPercent = 400

// Tune sets the process up for large plans. Call it before serving.
func Tune() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(gcPercent)
	}
	// Terraform's plugin libraries format trace logs even when nobody reads them.
	if !slices.ContainsFunc(os.Environ(), func(variable string) bool { return strings.HasPrefix(variable, "TF_LOG") }) {
		for _, variable := range []string{"TF_LOG_SDK", "TF_LOG_SDK_FRAMEWORK", "TF_LOG_SDK_PROTO"} {
			_ = os.Setenv(variable, "error") // A failure costs only time.
		}
	}
}
