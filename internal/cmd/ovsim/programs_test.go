package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"

	"terraform-provider-oneview/internal/provider"
)

const programVariable = "OVSIM_TEST_PROGRAM"

// TestMain lets this binary be ovsim and the provider too, which saves building them.
func TestMain(m *testing.M) {
	switch os.Getenv(programVariable) {
	case "ovsim":
		main()
	case "provider":
		provider.Tune()
		p := &provider.Provider{Version: "test"}
		server := func() tfprotov6.ProviderServer { return fewTypes{p.Server()} }
		if err := errors.Join(tf6server.Serve("hewlettpackard/oneview", server), p.Close(context.Background())); err != nil {
			log.Fatal(err)
		}
	default:
		m.Run()
	}
}

// fewTypes saves Terraform from reading every schema, which is most of a small command's time.
type fewTypes struct{ provider.Server }

func (f fewTypes) GetProviderSchema(
	ctx context.Context, request *tfprotov6.GetProviderSchemaRequest,
) (*tfprotov6.GetProviderSchemaResponse, error) {
	all, err := f.Server.GetProviderSchema(ctx, request)
	if err != nil {
		return nil, err
	}
	maps.DeleteFunc(all.ResourceSchemas, func(name string, _ *tfprotov6.Schema) bool {
		return name != "oneview_server_profile" && name != "oneview_server_profile_template" && name != "oneview_scope"
	})
	all.DataSourceSchemas, all.ListResourceSchemas, all.ActionSchemas = nil, nil, nil
	return all, nil
}

// installPrograms puts ovsim in folder, and the provider in a mirror there. It returns the CLI's configuration.
// With OLD_RELEASE set, that provider knows nothing of rehearsals.
func installPrograms(t *testing.T, folder string) (terraformrc string) {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	const script = "#!/bin/sh\n[ -z \"$OLD_RELEASE\" ] || unset %s\n%s=%s exec '%s' \"$@\"\n"
	host := cmp.Or(os.Getenv("TF_ACC_PROVIDER_HOST"), "registry.terraform.io")
	release := "mirror/" + host + "/hewlettpackard/oneview/12.1.0/" + runtime.GOOS + "_" + runtime.GOARCH
	writeTree(t, folder, map[string]string{
		"ovsim":                                 fmt.Sprintf(script, provider.EnvRehearsal, programVariable, "ovsim", self),
		release + "/terraform-provider-oneview": fmt.Sprintf(script, provider.EnvRehearsal, programVariable, "provider", self),
	})
	return fmt.Sprintf("provider_installation {\nfilesystem_mirror { path = %q }\n}\n", filepath.Join(folder, "mirror"))
}

func writeTree(t *testing.T, folder string, files map[string]string) {
	t.Helper()
	for name, content := range files {
		path := filepath.Join(folder, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o700); err != nil {
			t.Fatal(err)
		}
	}
}
