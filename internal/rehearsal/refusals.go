package rehearsal

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"terraform-provider-oneview/internal/provider"
)

// isOurs can go by a type's name, since [checkProviders] refuses a stranger that has such types.
func isOurs(typeName string) bool { return strings.HasPrefix(typeName, "oneview_") }

// checkReads comes before the plan, in which a data source can run a program or send any request.
func (c *configuration) checkReads(allowed []string) error {
	var addresses, types []string
	for _, read := range c.reads {
		if !slices.Contains(allowed, read.typeName) {
			addresses = append(addresses, read.address)
			types = append(types, read.typeName)
		}
	}
	if len(addresses) == 0 {
		return nil
	}
	return fmt.Errorf("these are not simulated, and reading them could change something real:\n\n  %s\n\n"+
		"If they only read, allow them with -allow-read %s",
		strings.Join(sortedSet(addresses), "\n  "), strings.Join(sortedSet(types), ","))
}

func sortedSet(texts []string) []string { return slices.Compact(slices.Sorted(slices.Values(texts))) }

type providerSchema struct {
	Provider struct {
		Block struct{ Description string }
	}
	Resources   map[string]json.RawMessage `json:"resource_schemas"`
	DataSources map[string]json.RawMessage `json:"data_source_schemas"`
	Ephemerals  map[string]json.RawMessage `json:"ephemeral_resource_schemas"`
	Actions     map[string]json.RawMessage `json:"action_schemas"`
}

func (s providerSchema) hasOurTypes() bool {
	all := []map[string]json.RawMessage{s.Resources, s.DataSources, s.Ephemerals, s.Actions}
	return slices.ContainsFunc(all, func(types map[string]json.RawMessage) bool {
		return slices.ContainsFunc(slices.Collect(maps.Keys(types)), isOurs)
	})
}

// checkProviders asks the very programs that the plan will start, without configuring them.
func checkProviders(ctx context.Context, cli *terraform) error {
	var schemas struct {
		Providers map[string]providerSchema `json:"provider_schemas"`
	}
	if err := cli.decode(ctx, &schemas, "providers schema -json"); err != nil {
		return err
	}
	found := false
	for address, schema := range schemas.Providers {
		forOneView := schema.hasOurTypes() || path.Base(address) == "oneview"
		if forOneView && schema.Provider.Block.Description != provider.RehearsalPromise {
			return fmt.Errorf("the installed release of %s cannot be kept from the real appliance, so nothing was planned. "+
				`Install the provider that came with this ovsim, and run "terraform init -upgrade"`, address)
		}
		found = found || forOneView
	}
	if !found {
		return errors.New("this folder does not use the OneView provider. Run ovsim where you would run terraform plan")
	}
	return nil
}

type savedPlan struct {
	Changes []resourceChange                 `json:"resource_changes"`
	Actions []struct{ Address, Type string } `json:"action_invocations"`
}

type resourceChange struct {
	Address, Type, Name string
	Module              string `json:"module_address"`
	Provider            string `json:"provider_name"`
	Change              struct{ Actions []string }
}

func checkPlan(ctx context.Context, cli *terraform, file string, config *configuration) error {
	var plan savedPlan
	if err := cli.decode(ctx, &plan, "show -json", file); err != nil {
		return err
	}
	return plan.check(config)
}

func (p savedPlan) check(config *configuration) error {
	var reasons []string
	for _, change := range p.Changes {
		switch {
		case change.reachesOtherProvider():
			reasons = append(reasons, change.Address+" is another provider's, and would change")
		case slices.ContainsFunc(config.provisioners, change.runs):
			reasons = append(reasons, change.Address+" would run a provisioner")
		}
	}
	for _, action := range p.Actions {
		if !isOurs(action.Type) {
			reasons = append(reasons, action.Address+" is another provider's, and would be invoked")
		}
	}
	if len(reasons) == 0 {
		return nil
	}
	return fmt.Errorf("nothing was applied, because only OneView is simulated:\n\n  %s\n\n"+
		"Choose what to rehearse with: ovsim rehearse -- -target=ADDRESS", strings.Join(sortedSet(reasons), "\n  "))
}

func (c resourceChange) reachesOtherProvider() bool {
	onlyInState := c.Type == "terraform_data" && c.Provider == "terraform.io/builtin/terraform"
	if isOurs(c.Type) || onlyInState {
		return false
	}
	return slices.ContainsFunc(c.Change.Actions, func(action string) bool {
		return !slices.Contains([]string{"no-op", "read", "forget"}, action)
	})
}

var (
	instanceKey = regexp.MustCompile(`\[(\d+|"(\\.|[^"\\])*")\]`)
	moduleCall  = regexp.MustCompile(`module\.([^.]+)`)
)

func (c resourceChange) runs(p provisioner) bool {
	if !slices.Contains(c.Change.Actions, p.action) {
		return false
	}
	module := moduleCall.ReplaceAllString(instanceKey.ReplaceAllString(c.Module, ""), "$1")
	if p.resource == "" {
		return p.module == "" || strings.HasPrefix(module+".", p.module+".")
	}
	return module == p.module && c.Type+"."+c.Name == p.resource
}
