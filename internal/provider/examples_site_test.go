package provider_test

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/simulator"
)

func TestExampleSetsUpASite(t *testing.T) {
	t.Parallel()
	acctest.NeedsTerraform(t, queryRelease)
	env := acctest.New(t)
	env.LogInAs(simulator.Username, "LOCAL")
	administrator, cli := env.Arguments, env.CLI(t, "")
	files, err := os.ReadDir(filepath.Join(examplesDirectory, "site"))
	if err != nil {
		t.Fatal(err)
	}
	cli.Write("versions.tf", "")
	for _, file := range files {
		if extension := filepath.Ext(file.Name()); extension == ".tf" || extension == ".pem" {
			cli.Write(file.Name(), readExample(t, "site", file.Name()))
		}
	}
	// The example's provider block takes the rest from the environment, which must not choose a test's appliance.
	before, after, found := strings.Cut(cli.Read("main.tf"), `ov_domain = "LOCAL"`)
	if !found {
		t.Fatal("the example's provider does not name its domain")
	}
	cli.Write("main.tf", before+administrator+after)
	cli.Write("site.auto.tfvars", strings.ReplaceAll(`secrets = {license_key = "@ AAAA BBBB CCCC", directory = "@-bind", backup = "@-backup"}`, "@", secretMark))
	atStart := map[string][]string{}
	for _, collection := range []string{
		simulator.AuthoritiesPath, simulator.DirectoriesPath, simulator.DirectoryGroupsPath, simulator.LicensesPath, simulator.SubnetsPath,
		simulator.MACRangesPath,
	} {
		atStart[collection] = env.Names(collection)
	}

	expectConverges(env, cli)
	if strings.Contains(cli.Read("terraform.tfstate"), secretMark) || env.Sim.SecretAt(simulator.BackupSchedulePath) != secretMark+"-backup" {
		t.Error("a secret is in state, or has not reached the appliance")
	}
	addScopeAs := func(user string) acctest.Diagnostics {
		env.LogInAs(user, "") // The directory is the default now.
		defer func() { env.Arguments = administrator }()
		return env.Resource("oneview_scope").Apply(`name = "by ` + user + `"`)
	}
	env.ExpectSuccess(addScopeAs("oneview-admins"))
	env.ExpectError(addScopeAs("oneview-readers"), "INSUFFICIENT_PRIVILEGES")
	env.ExpectError(addScopeAs("stranger"), "AUTHN_AUTH_DIR_FAIL")

	importer, made := env.CLI(t, ""), map[string]int{}
	importer.Write("site.tfquery.hcl", readExample(t, "guides", "site", "site.tfquery.hcl"))
	for _, resource := range env.JSON("%s", cli.Read("terraform.tfstate")).Objects("resources") {
		made[resource.String("type")] += len(resource.Objects("instances"))
	}
	made["oneview_id_pools_ipv4_subnets"] += len(atStart[simulator.SubnetsPath])
	made["oneview_id_range"] += len(atStart[simulator.MACRangesPath])
	if imported := adoptQueried(t, env, importer); !maps.Equal(imported, made) {
		t.Errorf("the query imported %v, and the example has made %v", imported, made)
	}
	if strings.Contains(importer.Read("generated.tf")+importer.Read("terraform.tfstate"), secretMark) {
		t.Error("the import has revealed a secret")
	}

	cli.Destroy()
	for collection, names := range atStart {
		env.ExpectNames(collection, names...)
	}
	env.ExpectError(addScopeAs("oneview-admins"), "AUTHN_AUTH_FAIL")
	env.Expect(env.Get(simulator.BackupSchedulePath), acctest.Want{"enabled": "true"})
}
