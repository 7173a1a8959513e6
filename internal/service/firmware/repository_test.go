package firmware_test

import (
	"strings"
	"testing"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/simulator"
)

const (
	repositoryType = "oneview_repository"
	webServer      = "url = \"http://files.example.com/SPP\"\n"
)

func TestRepositoryLoginIsSentOnlyWhenItChanges(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	it := env.Resource(repositoryType)
	apply := func(name, user, password, version, wantLogin string) {
		t.Helper()
		it.Converge(webServer + `name = "` + name + "\"\nuser_name = \"" + user + "\"\npassword_wo = \"" + password + "\"\npassword_wo_version = " + version)
		if user, password := env.Sim.RepositoryLogin(it.URI()); user+":"+password != wantLogin {
			t.Errorf("the login is %s:%s, want %s", user, password, wantLogin)
		}
	}
	apply("files", "ada", "first-secret", "1", "ada:first-secret")
	writes := env.Writes()
	apply("renamed", "ada", "unsent-secret", "1", "ada:first-secret")
	apply("renamed", "ada", "second-secret", "2", "ada:second-secret")
	apply("again", "bob", "third-secret", "2", "bob:third-secret")
	acctest.ExpectWrites(t, writes(), "PATCH "+it.URI(), "PUT "+it.URI(), "PUT "+it.URI())
	env.Expect(env.Get(it.URI()), want{"name": "again"})

	it.Converge(webServer + "name = \"again\"\nuser_name = \"\"")
	if user, _ := env.Sim.RepositoryLogin(it.URI()); user != "" {
		t.Errorf("the user is still %q", user)
	}
}

func TestRepositoryAsTyped(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	const named = "name = \"files\"\n"
	it := env.Resource(repositoryType)
	for config, phrase := range map[string]string{
		`url = "files.example.com/spp"`:               "must start with http://",
		`url = "http://me:hunter2@files.example.com"`: "must not hold a login",
		webServer + `user_name = "ada"`:               "user_name needs a password",
		webServer + `password = "hunter2"`:            "password needs user_name",
	} {
		plan := it.Plan(named + config)
		if env.ExpectError(plan.Diagnostics, phrase); strings.Contains(plan.Errors(), "hunter2") {
			t.Errorf("the error shows a password:\n%s", plan.Errors())
		}
	}
	it.Converge(named + `url = " HTTP://Files.example.com/SPP/"`)
	env.Expect(env.Get(it.URI()), want{"repositoryUrl": "http://files.example.com/SPP"})
	it.ExpectNoChanges(named + webServer)
	if plan := it.Plan(named + strings.ToLower(webServer)); plan.Action != acctest.Replace {
		t.Errorf("another folder plans %q", plan.Action)
	}
	env.ExpectError(env.Resource(repositoryType).Apply(webServer+`name = "second"`), "Only one external repository")
}

func TestInternalRepositoryReportsItsSpace(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	env.Sim.Edit(simulator.InternalRepositoryURI, func(doc simulator.Document) { doc["availableSpace"] = "1024" })
	found, diagnostics := env.Lookup(repositoryType, `name = "internal"`)
	env.ExpectSuccess(diagnostics)
	env.Expect(found, want{"total_space_kib": "12582912", "available_space_kib": "1024", "url": "null"})
}
