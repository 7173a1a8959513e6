package provider_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/simulator"
)

// revealSecrets fills in each secret of a reply, as an appliance that echoes them would.
func revealSecrets(doc simulator.Document) {
	visitNodes(doc, "", func(_ string, value any) {
		if members := membersOf(value); members != nil {
			revealIn(members)
		}
	})
	revealIn(doc)
}

func revealIn(members map[string]any) {
	for _, key := range strings.Fields(`password chapSecret mutualChapSecret kerberosKeytab readCommunity
		communityString authenticationPassphrase privacyPassphrase`) {
		members[key] = secretMark
	}
	if members["valueFormat"] == "SecuritySensitive" || members["propertyName"] != nil {
		members["value"] = secretMark
	}
	if settings, ok := members["overriddenSettings"].([]any); ok {
		members["overriddenSettings"] = append(settings, simulator.Document{"id": "AdminPassword", "value": secretMark})
	}
}

func TestNoDataSourceReturnsASecret(t *testing.T) {
	hasLookup := func(typeName string) bool { return acctest.Schemas().DataSourceSchemas[typeName] != nil }
	forContractsThat(t, hasLookup, func(t *testing.T, typeName string, c contract) {
		env := acctest.New(t).WithoutTLS()
		_, config := c.configs(env)
		it := env.Resource(typeName)
		env.ExpectSuccess(it.Apply(config))
		env.Sim.Inject(simulator.Fault{Method: http.MethodGet, Path: it.URI(), RewriteReply: revealSecrets})
		for name, body := range map[string]string{
			typeName:       c.finding(typeName, it.URI(), it.URI()),
			"oneview_rest": fmt.Sprintf("path = %q", it.URI()),
		} {
			state, diagnostics := env.Lookup(name, body)
			env.ExpectSuccess(diagnostics)
			for attribute, value := range leavesOf(state) {
				if strings.Contains(value, secretMark) {
					t.Errorf("%s returns a secret in %s", name, attribute)
				}
			}
		}
	})
}

func TestNoListResourceReturnsASecret(t *testing.T) {
	t.Parallel()
	acctest.NeedsTerraform(t, queryRelease)
	const typeName = "oneview_server_profile"
	env := acctest.New(t)
	_, config := contracts[typeName].configs(env)
	it := env.Resource(typeName)
	env.ExpectSuccess(it.Apply(config))
	env.Sim.Inject(simulator.Fault{Method: http.MethodGet, Path: it.URI(), RewriteReply: revealSecrets})
	cli := env.CLI(t, "")
	cli.Write("main.tfquery.hcl", listBlock(typeName, "all", "include_resource = true"))
	result := cli.Run("query")
	env.ExpectSuccess(result.Diagnostics)
	if !strings.Contains(result.Output, "overridden_settings") || strings.Contains(result.Output, secretMark) {
		t.Errorf("the query lacks the profile, or shows a secret:\n%s", result.Output)
	}
}
