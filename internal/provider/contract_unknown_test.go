package provider_test

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclwrite"

	"terraform-provider-oneview/internal/acctest"
)

// fixedArguments lists the top-level arguments whose tag says that a change replaces the object.
func fixedArguments(typeName string) (names []string) {
	for _, m := range offerOf("resource", typeName).mappings {
		field, _ := m.Owner.FieldByName(m.Field)
		if !strings.Contains(m.Attribute, ".") && slices.Contains(strings.Split(field.Tag.Get("ov"), ","), "fixed") {
			names = append(names, m.Attribute)
		}
	}
	return names
}

func parseBody(t *testing.T, body string) *hclwrite.File {
	t.Helper()
	file, diags := hclwrite.ParseConfig([]byte(body+"\n"), "test.tf", hcl.InitialPos)
	if diags.HasErrors() {
		t.Fatal(diags)
	}
	return file
}

func withUnknown(t *testing.T, body string, arguments ...string) string {
	t.Helper()
	file := parseBody(t, body)
	for _, argument := range arguments {
		file.Body().SetAttributeRaw(argument, hclwrite.TokensForIdentifier("unknown"))
	}
	return string(file.Bytes())
}

func TestContractUnknownValueThatIsUnchangedDeletesNothing(t *testing.T) {
	forEachContract(t, func(t *testing.T, typeName string, c contract) {
		env, it, config := converged(t, typeName, c)
		uri, declared := it.URI(), parseBody(t, config).Body().Attributes()
		try := func(known string, arguments ...string) {
			t.Helper()
			writes := env.Writes()
			plan := it.Plan(withUnknown(t, known, arguments...))
			said := plan.ApplyKnowing(known)
			deleted := slices.ContainsFunc(writes(), func(write string) bool { return strings.HasPrefix(write, "DELETE") })
			if plan.Action != acctest.Update || said.Errors() != "" || deleted || it.URI() != uri {
				t.Fatalf("with %q unknown, the plan is %q and a DELETE was sent: %t\n%s", arguments, plan.Action, deleted, said.Errors())
			}
		}
		// This also reaches the replacements that a Compare hook forces.
		if len(declared) > 0 {
			try(config, slices.Sorted(maps.Keys(declared))...)
		}
		for _, argument := range fixedArguments(typeName) {
			value, err := json.Marshal(it.State()[argument])
			switch {
			case err != nil:
				t.Fatal(err)
			case declared[argument] != nil:
				try(config, argument)
			case it.State()[argument] != nil:
				try(config+"\n"+argument+" = "+string(value), argument)
			}
		}
	})
}
