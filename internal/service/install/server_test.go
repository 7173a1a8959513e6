package install_test

import (
	"fmt"
	"strings"
	"testing"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/simulator"
)

func (s *site) configFor(server string) string {
	return strings.Replace(s.config(), `"web"`, server, 1)
}

func both(profile, install string) []acctest.Declaration {
	return []acctest.Declaration{{Address: profileType + ".web", Body: profile}, {Address: installType + ".web", Body: install}}
}

func TestReplacingTheProfileInstallsAgainOnlyWithConsent(t *testing.T) {
	t.Parallel()
	s := newBareSite(t)
	workspace, install := s.Workspace(), s.configFor(profileType+".web.uri")+shutDown
	plan := workspace.Plan(both(profileBody+shutDown, install))
	if s.ExpectSuccess(plan.Apply()); plan.Warnings() != "" {
		t.Errorf("the plan for a new server warned:\n%s", plan.Warnings())
	}
	s.ExpectError(workspace.Plan(both(profileBody+shutDown+`mac_type = "Virtual"`, install+wipe)).Diagnostics, "no virtual MAC addresses")
	replaced := profileBody + shutDown + `serial_number_type = "Virtual"`
	s.ExpectError(workspace.Plan(both(replaced, install)).Apply(), "would destroy data", "allow_data_loss")
	s.expectBoots(1)
	s.expectStops(0)

	plan = workspace.Plan(both(replaced, install+wipe))
	s.ExpectWarning(plan.Diagnostics, "destroys data", "the installer overwrites")
	s.ExpectSuccess(plan.Apply())
	s.expectBoots(2)
}

func TestRenamingTheProfileInstallsNothing(t *testing.T) {
	t.Parallel()
	s := newBareSite(t)
	workspace := s.Workspace()
	s.ExpectSuccess(workspace.Plan(both(profileBody, s.config())).Apply())
	renamed := strings.Replace(profileBody, `"web"`, `"www"`, 1)
	s.ExpectError(workspace.Plan(both(renamed, s.configFor(`"wwww"`))).Diagnostics, `No server is named "wwww"`)
	s.ExpectWarning(workspace.Plan(both(renamed, s.configFor(`"www"`)+wipe+shutDown)).Apply(), "it is installed already")
	s.expectBoots(1)
}

func TestServerThatIsNotKnownYetShowsTheHarm(t *testing.T) {
	s := newSite(t)
	s.ExpectWarning(s.Resource(installType).Plan(s.configFor("unknown")).Diagnostics, "destroys data", "not known until the apply")
	s.ExpectWarning(s.Resource(installType).Plan(s.configFor(`"wec"`)).Diagnostics, "its server was not found", `"web"`)
}

func TestUnknownTriggerPlansNoInstall(t *testing.T) {
	s := newSite(t)
	it := s.Resource(installType)
	it.Converge(s.config() + again)
	plan := it.Plan(s.config() + "triggers = { release = unknown }")
	if s.ExpectSuccess(plan.ApplyKnowing(s.config() + again)); plan.Action != acctest.Update {
		t.Errorf("the plan was %q", plan.Action)
	}
	s.expectBoots(1)
}

func TestImportedInstallIsGuardedToo(t *testing.T) {
	s := newSite(t)
	it := s.Resource(installType)
	s.ExpectSuccess(it.Import(server))
	it.Converge(s.config())
	s.ExpectWarning(s.Resource(installType).Converge(s.config()), "it is installed already")
	elsewhere := s.configFor(fmt.Sprintf("%q", simulator.RackServerName(2)))
	s.ExpectError(it.Apply(elsewhere), "would destroy data", "this installs again")
	s.ExpectError(it.Apply(`server = "web"`), "keeps its ready_address")
	s.expectBoots(0)
}

func TestNameOfAServerAndOfAnothersProfileIsRefused(t *testing.T) {
	s := newSite(t)
	other := simulator.RackServerName(2)
	s.profile.Converge(strings.Replace(profileBody, `"web"`, fmt.Sprintf("%q", other), 1))
	s.ExpectError(s.Resource(installType).Apply(s.configFor(fmt.Sprintf("%q", other))), "and also for the profile")
	s.ExpectError(s.Invoke(bootAction, fmt.Sprintf("server = %q\nimage_url = %q", other, image)), "and also for the profile")
	s.expectBoots(0)
}
