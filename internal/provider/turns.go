package provider

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/mapper"
	"terraform-provider-oneview/internal/power"
)

// turnConfig is how the run stops servers. A rehearsal's are simulated, so it must not touch the real ones.
func (p *Provider) turnConfig(a arguments, diags *diag.Diagnostics) power.Config {
	config := power.Config{
		Most:       int(a.mostStopped(diags)),
		StallLimit: cmp.Or(p.StallLimit, power.DefaultStallLimit),
		BootTime:   a.bootTime(diags),
		Hooks: power.Hooks{
			BeforeStop: hook(a.BeforeStop, "ov_before_stop", EnvBeforeStop, diags),
			AfterStart: hook(a.AfterStart, "ov_after_start", EnvAfterStart, diags),
			Secrets: []string{
				a.Password.ValueString(), a.SessionToken.ValueString(), os.Getenv(EnvPassword), os.Getenv(EnvSessionToken),
			},
		},
	}
	if rehearsing() {
		config.Hooks, config.SkipProbes, config.BootTime = power.Hooks{}, true, 0
	}
	return config
}

func (a arguments) mostStopped(diags *diag.Diagnostics) int64 {
	most := a.MaxServersStopped.ValueInt64()
	if a.MaxServersStopped.IsNull() {
		most = int64(parseEnv(EnvMaxServersStopped, 1, strconv.Atoi, "a whole number", diags))
	}
	if most < 1 && !diags.HasError() {
		const text = "ov_max_servers_stopped is %d, and must be 1 or more. To stop no server, leave power_off unset."
		diags.AddError(configureSummary, fmt.Sprintf(text, most))
	}
	return most
}

func (a arguments) bootTime(diags *diag.Diagnostics) time.Duration {
	source, text := "ov_boot_time", a.BootTime.ValueString()
	if a.BootTime.IsNull() {
		source, text = EnvBootTime, os.Getenv(EnvBootTime)
	}
	if text = strings.TrimSpace(text); text == "" {
		return power.DefaultBootTime
	}
	duration, err := time.ParseDuration(strings.ToLower(text))
	if err != nil || duration < 0 {
		diags.AddError(configureSummary, fmt.Sprintf("%s is %q, and must be a duration, such as 90s or 10m.", source, text))
	}
	return duration
}

// hook never quotes what it refuses, since an argument may be a secret.
func hook(argument types.List, name, variable string, diags *diag.Diagnostics) []string {
	words := mapper.Strings(argument)
	valid := !slices.ContainsFunc(argument.Elements(), attr.Value.IsNull)
	if text := strings.TrimSpace(os.Getenv(variable)); argument.IsNull() && text != "" {
		name, valid = variable, json.Unmarshal([]byte(text), &words) == nil
	}
	if !valid || (len(words) > 0 && strings.TrimSpace(words[0]) == "") {
		const text = `%s must be a list of strings: a program and its arguments, such as ["./drain.sh", "--wait"].`
		diags.AddError(configureSummary, fmt.Sprintf(text, name))
	}
	return words
}
