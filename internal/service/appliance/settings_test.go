package appliance_test

import (
	"fmt"
	"net/http"
	"testing"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/simulator"
)

func TestSettingsAreAdoptedAndLeftAsTheyAre(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	ssh, clock, writes := env.Resource("oneview_appliance_ssh_access"), env.Resource("oneview_appliance_time_and_locale"), env.Writes()
	const place = "timezone = \"utc\"\nlocale = "
	ssh.Converge("allow_ssh_access = true")
	clock.Converge(place + "\"en_US.UTF-8\"\nntp_servers = []")
	acctest.ExpectWrites(t, writes())

	ssh.Converge("allow_ssh_access = false")
	env.ExpectWarning(clock.Converge(place+"\"ja_JP.UTF-8\"\nntp_servers = [\"ntp.example.com \"]"), "needs a restart")
	env.Expect(clock.State(), want{"id": "ja_JP.UTF-8", "locale_displayname": "Japanese (Japan)"})
	env.Expect(env.LastBody(http.MethodPost, simulator.TimeAndLocalePath), want{"dateTime": "absent", "ntpServers": "[ntp.example.com]"})
	env.ExpectSuccess(append(ssh.Destroy(), clock.Destroy()...))
	acctest.ExpectWrites(t, writes(), "PUT "+simulator.SSHAccessPath, "POST "+simulator.TimeAndLocalePath)
}

func TestVersionIsTheAppliances(t *testing.T) {
	t.Parallel()
	env := acctest.New(t, simulator.Options{APIVersion: 4600})
	found, diagnostics := env.Lookup("oneview_version", "")
	env.ExpectSuccess(diagnostics)
	env.Expect(found, want{"current_version": "4600", "minimum_version": fmt.Sprint(simulator.MinAPIVersion)})
}
