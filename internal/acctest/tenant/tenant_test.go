package tenant_test

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/acctest/tenant"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/simulator"
)

const (
	takenServer = "Frame1, bay 1"
	freeServer  = "Frame1, bay 2"
	spareServer = "Frame2, bay 5"
)

// A site is an appliance on which other people work, under the names that tests like.
type site struct {
	*acctest.Env
	network, profile string
}

func newSite(t *testing.T) site {
	t.Parallel()
	s := site{Env: acctest.New(t)}
	s.network = s.Ethernet("front", 10)
	s.Ethernet("tfacc-lab", 11)
	s.Ethernet("other-0a1b2c-front", 12)
	s.profile = s.Create(simulator.ProfilesPath, `{"name": "web", "serverHardwareUri": %q}`, s.URI(simulator.HardwarePath, takenServer))
	s.PowerOn(takenServer)
	return s
}

func (s site) connect(t *testing.T, settings tenant.Settings) (*tenant.Appliance, error) {
	if settings.Prefix == "" {
		settings.Prefix = "tfacc"
	}
	return tenant.Connect(t.Context(), client.Config{
		Endpoint: s.Sim.URL(), Username: simulator.Username, Password: simulator.Password, CACertificate: string(s.Sim.CertificatePEM()),
	}, settings)
}

func (s site) lend(t *testing.T, servers ...string) *tenant.Appliance {
	appliance, err := s.connect(t, tenant.Settings{SpareServers: servers})
	if err != nil {
		t.Fatal(err)
	}
	return appliance
}

func send(share *tenant.Tenant, method, uri, body string) (status int) {
	status, _, _ = share.Answer(simulator.Request{
		Method: method, Path: uri, Body: []byte(body), Header: http.Header{"X-Api-Version": {"8200"}, "Content-Type": {"application/json"}, "If-Match": {"*"}},
	})
	return status
}

// expectUnchanged compares all but the tasks and the spare with what there is now.
func (s site) expectUnchanged(t *testing.T) func() {
	read := func() (docs []simulator.Document) {
		for _, collection := range s.Sim.Collections() {
			if collection != simulator.TasksPath {
				docs = append(docs, s.Sim.List(collection)...)
			}
		}
		for _, doc := range docs {
			// The spare's frame has noted a profile in its bay.
			if doc["name"] == "Frame2" {
				doc["eTag"], doc["modified"] = nil, nil
			}
		}
		return slices.DeleteFunc(docs, func(doc simulator.Document) bool { return doc["name"] == spareServer })
	}
	before := read()
	return func() {
		if diff := cmp.Diff(before, read()); diff != "" {
			t.Errorf("the appliance has changed:\n%s", diff)
		}
		s.Expect(s.Doc(simulator.HardwarePath, spareServer), acctest.Want{"powerState": "Off", "serverProfileUri": "null", "maintenanceMode": "false", "uidState": "Off", "oneTimeBoot": "Normal"})
	}
}

func TestATestSeesOnlyItsShareAndLeavesNothing(t *testing.T) {
	s := newSite(t)
	defer s.expectUnchanged(t)()
	t.Run("share", func(t *testing.T) {
		env := acctest.NewOn(t, s.lend(t, spareServer))
		env.ExpectNames(simulator.EthernetNetworksPath)
		env.ExpectNames(simulator.HardwarePath, takenServer)
		env.Ethernet("front", 10)
		defer func() {
			for key, value := range map[string]string{"/maintenanceMode": "true", "/uidState": "On", "/oneTimeBoot": "USB"} {
				env.Send(http.MethodPatch, env.URI(simulator.HardwarePath, takenServer), jsondoc.Array{client.Replace(key, value)})
			}
		}()
		profile := env.Resource("oneview_server_profile")
		profile.Converge(fmt.Sprintf("name = \"web\"\nhardware_name = %q\npower_state = \"on\"", takenServer))
		env.Expect(profile.State(), acctest.Want{"ilo_ip": simulator.BladeILOAddress(1, 1), "enclosure_bay": "1"})
		env.ExpectNames(simulator.ProfilesPath, "web")

		spare := s.Doc(simulator.HardwarePath, spareServer)
		if name := s.Get(spare.String("serverProfileUri")).String("name"); !strings.HasPrefix(name, "tfacc-") || spare.String("powerState") != "On" {
			t.Errorf("the spare has the profile %q, and is %s", name, spare.String("powerState"))
		}
	})
}

// A custom service pack has its name in its URI, and the frame that stands in for
// Frame4 is shown beside one that has Frame4's URI.
func TestURIsAreTranslatedBothWays(t *testing.T) {
	t.Parallel()
	s := site{Env: acctest.New(t, simulator.Options{Frames: 4})}
	appliance, err := s.connect(t, tenant.Settings{SpareServers: []string{"Frame4, bay 2"}, StandIns: map[string]string{
		simulator.SpareFrameName: "Frame5", simulator.FirmwareName: simulator.FirmwareName, simulator.HotfixName: simulator.HotfixName,
	}})
	if err != nil {
		t.Fatal(err)
	}
	env := acctest.NewOn(t, appliance)
	profile, pack := env.Resource("oneview_server_profile"), env.Resource("oneview_firmware_drivers")
	onSpare := fmt.Sprintf("name = \"web\"\nhardware_name = %q\n", takenServer)
	defer func() {
		if t.Skipped() {
			t.Error("a write was refused")
		}
	}()
	profile.Converge(onSpare)
	profile.Converge(onSpare + `description = "changed"`)
	custom := fmt.Sprintf("custom_baseline_name = \"pack\"\nbaseline_uri = %q\nhotfix_uris = [%q]\n", simulator.FirmwareURI, simulator.HotfixURI)
	pack.Converge(custom)
	pack.Converge(custom + fmt.Sprintf("initial_scope_uris = [%q]", env.Scope("team")))
}

func TestAStandInIsReadAndNotChanged(t *testing.T) {
	s := newSite(t)
	appliance, err := s.connect(t, tenant.Settings{StandIns: map[string]string{simulator.Username: "auditor"}, ApplianceSettings: true})
	if err != nil {
		t.Fatal(err)
	}
	share := appliance.Lease(nil)
	user := share.Get(simulator.UsersPath + "/" + simulator.Username)
	if want := s.Sim.Get(simulator.UsersPath + "/auditor"); user["userName"] != simulator.Username || !cmp.Equal(user["permissions"], want["permissions"]) {
		t.Errorf("the user is %v", user)
	}
	status, _, _ := share.Answer(simulator.Request{Method: http.MethodDelete, Path: simulator.UsersPath + "/" + simulator.Username})
	if err := share.Release(t.Context()); status != http.StatusForbidden || err != nil {
		t.Errorf("its delete gave %d, and the release %v", status, err)
	}
}

func TestAFilterOnAFrameFindsItsSpares(t *testing.T) {
	share := newSite(t).lend(t, spareServer).Lease(nil)
	status, _, body := share.Answer(simulator.Request{
		Method: http.MethodGet, Path: simulator.HardwarePath, Query: url.Values{"filter": {"name matches 'Frame1,%'"}}, Header: http.Header{"X-Api-Version": {"8200"}},
	})
	if err := share.Release(t.Context()); err != nil || status != http.StatusOK || !strings.Contains(string(body), takenServer) {
		t.Errorf("%d %s: %v", status, body, err)
	}
}

func TestATestThatLacksASpareIsSkipped(t *testing.T) {
	s := newSite(t)
	defer s.expectUnchanged(t)()
	var inner *testing.T
	t.Run("share", func(t *testing.T) {
		inner = t
		acctest.NewOn(t, s.lend(t)).Resource("oneview_server_profile").Converge(fmt.Sprintf("name = \"web\"\nhardware_name = %q", freeServer))
	})
	if !inner.Skipped() {
		t.Error("it was not skipped")
	}
}

// verdict records what would fail or skip a test.
type verdict struct {
	*testing.T
	failure string
	skipped bool
}

func (v *verdict) Errorf(format string, args ...any) { v.failure += fmt.Sprintf(format, args...) }
func (v *verdict) Skip(...any)                       { v.skipped = true }

func TestAWriteBeyondTheShareFailsTheTest(t *testing.T) {
	s, outcome := newSite(t), &verdict{}
	t.Run("share", func(t *testing.T) {
		outcome.T = t
		env := acctest.NewOn(outcome, s.lend(t))
		env.Resource("oneview_network_set").Apply(fmt.Sprintf("name = \"set\"\nnetwork_uris = [%q]", s.network))
	})
	if outcome.skipped || !strings.Contains(outcome.failure, "neither its own nor lent") {
		t.Errorf("skipped is %t, and the failure %q", outcome.skipped, outcome.failure)
	}
}

func TestNoPublicSecretReachesTheAppliance(t *testing.T) {
	s := newSite(t)
	appliance, err := s.connect(t, tenant.Settings{SpareServers: []string{spareServer}, ApplianceSettings: true})
	if err != nil {
		t.Fatal(err)
	}
	const public = "public-password"
	certificate, seen := simulator.CertificateOf("192.0.2.50", 0), map[string]bool{}
	for range 2 {
		inShare(t, appliance, func(env *acctest.Env) {
			profile := env.Create(simulator.ProfilesPath, `{"name": "p", "serverHardwareUri": %q, "managementProcessor": {"manageMp": true,
				"mpSettings": [{"settingType": "AdministratorAccount", "args": {"password": %q}}]}}`, env.URI(simulator.HardwarePath, takenServer), public)
			env.Resource("oneview_user").Converge(fmt.Sprintf(`user_name = "ada"
				password = %q
				permissions = [{ role_name = "Read only", scope_uri = null }]`, public))
			env.Resource("oneview_server_certificate").Converge(
				acctest.Block("certificate_details", fmt.Sprintf("alias_name = \"a\"\nbase64_data = %q", certificate)))
			if got := env.Sim.ILOPassword(profile, "Administrator"); got != public {
				t.Errorf("the test sees the password %q", got)
			}
			seen[s.Sim.ILOPassword(profile, "Administrator")] = true
			seen[s.List(simulator.ServerCertificatesPath)[0].Objects("certificateDetails")[0].String("base64Data")] = true
		})
	}
	if len(seen) != 4 || seen[public] || seen[certificate] {
		t.Errorf("two tests gave the appliance %v", seen)
	}
	for _, request := range s.Sim.Requests() {
		if strings.Contains(string(request.Body), public) {
			t.Errorf("%s %s has the test's password", request.Method, request.Path)
		}
	}
}

func TestReleaseWipesTheDrivesThatATestBuilt(t *testing.T) {
	s := newSite(t)
	defer s.expectUnchanged(t)()
	before := s.Sim.DataMarkers()
	inShare(t, s.lend(t, spareServer), func(env *acctest.Env) {
		env.Create(simulator.ProfilesPath, `{"name": "p", "serverHardwareUri": %q,
			"localStorage": {"controllers": [{"logicalDrives": [{"name": "boot"}]}]}}`, env.URI(simulator.HardwarePath, takenServer))
		env.PowerOn(takenServer)
	})
	if diff := cmp.Diff(before, s.Sim.DataMarkers()); diff != "" {
		t.Errorf("data is left:\n%s", diff)
	}
}

func TestWritesBeyondTheShareAreRefused(t *testing.T) {
	s := newSite(t)
	appliance, writes := s.lend(t, spareServer), s.Writes()
	taken, free, spare := s.URI(simulator.HardwarePath, takenServer), s.URI(simulator.HardwarePath, freeServer), s.URI(simulator.HardwarePath, spareServer)
	frame := s.Get(spare).String("locationUri")
	const notOurs, notLent = "neither its own nor spare", "neither its own nor lent"
	for _, c := range []struct{ method, uri, body, reason string }{
		{"DELETE", s.network, "", notOurs},
		{"DELETE", simulator.ProfilesPath + "?filter=name%3D'web'", "", notOurs},
		{"DELETE", spare, "", notOurs},
		{"PUT", s.profile, `{"name": "web"}`, notOurs},
		{"PUT", taken + "/powerState", `{"powerState": "Off"}`, notOurs},
		{"PUT", spare + "/../" + strings.TrimPrefix(taken, simulator.HardwarePath+"/") + "/powerState", `{"powerState": "Off"}`, notOurs},
		{"PUT", simulator.ScopesPath + "/resources" + s.network, `{"scopeUris": []}`, notOurs},
		// The spare is in bay 5, and is shown in bay 1.
		{"PATCH", frame, `[{"op": "replace", "path": "/deviceBays/5/bayPowerState", "value": "E-Fuse"}]`, notOurs},
		{"PATCH", frame, `[{"op": "replace", "path": "/interconnectBays/1/bayPowerState", "value": "E-Fuse"}]`, notOurs},
		{"PATCH", frame, `[{"op": "replace", "path": "/uidState", "value": "On"}, {"op": "replace", "path": "/name", "value": "x"}]`, notOurs},
		{"PATCH", s.Get(taken).String("locationUri"), `[{"op": "replace", "path": "/uidState", "value": "On"}]`, notOurs},
		{"PUT", spare + "/refreshState", `{"hostname": "192.0.2.99"}`, notOurs},
		{"DELETE", s.Sim.URI(simulator.StorageSystemsPath, simulator.StorageSystemName), "", notOurs},
		{"GET", "/rest/certificates/https/remote/192.0.2.99", "", tenant.EnvSpareDevices},
		{"POST", simulator.ServerCertificatesPath, `{"certificateDetails": [{"aliasName": "a"}]}`, tenant.EnvApplianceSettings},
		{"POST", simulator.ProfilesPath, fmt.Sprintf(`{"name": "p", "serverHardwareUri": %q}`, free), tenant.EnvSpareServers},
		{"POST", simulator.ProfilesPath, fmt.Sprintf(`{"name": "p", "enclosureUri": %q, "enclosureBay": 5}`, frame), tenant.EnvSpareServers},
		{"POST", simulator.ProfilesPath, fmt.Sprintf(`{"name": "p", "serverHardwareUri": %q, "localStorage": {"sasLogicalJBODs": [{"name": "j"}]}}`, spare), tenant.EnvSpareDriveEnclosures},
		{"POST", simulator.JBODsPath, `{"name": "j", "numPhysicalDrives": 1}`, tenant.EnvSpareDriveEnclosures},
		{"POST", simulator.NetworkSetsPath, fmt.Sprintf(`{"name": "s", "networkUris": [%q]}`, s.network), notLent},
		{"POST", simulator.HardwarePath, `{"hostname": "192.0.2.99"}`, tenant.EnvSpareDevices},
		{"POST", simulator.HardwarePath, `{"mpHostsAndRanges": ["192.0.2.99"], "password": "p"}`, "cannot carry the prefix"},
		{"POST", "/rest/unheard-of", `{"name": "x"}`, "cannot carry the prefix"},
		{"PUT", "/rest/appliance/ssh-access", `{"allowSshAccess": false}`, tenant.EnvApplianceSettings},
		{"POST", "/rest/users", `{"userName": "u"}`, tenant.EnvApplianceSettings},
	} {
		share := appliance.Lease(nil)
		address, _ := url.Parse(c.uri)
		status, _, _ := share.Answer(simulator.Request{Method: c.method, Path: address.Path, Query: address.Query(), Body: []byte(c.body)})
		reason, lacked := share.Refusal()
		if lacked != strings.HasPrefix(c.reason, "ONEVIEW_TEST_") {
			t.Errorf("%s %s %s: lacked is %t for %q", c.method, c.uri, c.body, lacked, reason)
		}
		if status != http.StatusForbidden || !strings.Contains(reason, c.reason) {
			t.Errorf("%s %s %s: %d, %q, want %q", c.method, c.uri, c.body, status, reason, c.reason)
		}
		if err := share.Release(t.Context()); err != nil {
			t.Error(err)
		}
	}
	if got := writes(); len(got) > 0 {
		t.Errorf("the appliance got %q", got)
	}
}

func TestASpareThatTakesThePrefixIsNotOwn(t *testing.T) {
	s := newSite(t)
	uri := s.URI(simulator.HardwarePath, simulator.RackServerName(1))
	share := s.lend(t, uri).Lease(nil)
	send(share, http.MethodPost, simulator.ScopesPath, `{"name": "team"}`)
	prefixed := s.Names(simulator.ScopesPath)[0]
	s.Sim.Edit(uri, func(server simulator.Document) { server["name"] = prefixed })
	if status := send(share, http.MethodDelete, uri, ""); status != http.StatusForbidden {
		t.Errorf("its delete gave %d", status)
	}
	if err := share.Release(t.Context()); err != nil {
		t.Error(err)
	}
}

func TestReleaseLeavesASpareThatWasTakenMeanwhile(t *testing.T) {
	s := newSite(t)
	share, spare := s.lend(t, spareServer).Lease(nil), s.URI(simulator.HardwarePath, spareServer)
	send(share, http.MethodPatch, spare, `[{"op": "replace", "path": "/uidState", "value": "On"}]`)
	s.Create(simulator.ProfilesPath, `{"name": "theirs", "serverHardwareUri": %q}`, spare)
	writes := s.Writes()
	if err := share.Release(t.Context()); err == nil || !strings.Contains(err.Error(), "theirs") {
		t.Errorf("the release gave %v", err)
	}
	send(share, http.MethodPost, simulator.ScopesPath, `{"name": "late"}`)
	acctest.ExpectWrites(t, writes())
}

func TestSweepRemovesOnlyWhatARunLeft(t *testing.T) {
	s := newSite(t)
	defer s.expectUnchanged(t)()
	network := s.Ethernet("tfacc-0a1b2c-front", 20)
	s.Scope("tfacc-3d4e5f-team")
	s.Create(simulator.RepositoriesPath, `{"repositoryName": "tfacc-0a1b2c-files", "repositoryURI": "http://files", "repositoryType": "FirmwareExternalRepo"}`)
	s.Create(simulator.ProfilesPath, `{"name": "tfacc-0a1b2c-web", "serverHardwareUri": %q,
		"connectionSettings": {"connections": [{"id": 1, "functionType": "Ethernet", "networkUri": %q}]}}`, s.URI(simulator.HardwarePath, spareServer), network)
	s.PowerOn(spareServer)

	appliance := s.lend(t, spareServer)
	if err := appliance.CheckSpares(t.Context()); err == nil || !strings.Contains(err.Error(), "make sweep") {
		t.Errorf("a new run would start: %v", err)
	}
	var removed []string
	if err := appliance.Sweep(t.Context(), func(object string) { removed = append(removed, object) }); err != nil || len(removed) != 4 {
		t.Errorf("it removed %q: %v", removed, err)
	}
}

func TestBadSettingsNameTheCause(t *testing.T) {
	s := newSite(t)
	for want, settings := range map[string]tenant.Settings{
		tenant.EnvPrefix:               {Prefix: ".*"},
		tenant.EnvSpareServers:         {SpareServers: []string{"Frame9, bay 1"}},
		tenant.EnvSpareDriveEnclosures: {SpareDriveEnclosures: []string{spareServer}},
		"absolute path":                {SpareDevices: []tenant.Device{{Kind: tenant.Hotfix, Address: "~/cp1.rpm"}}},
		"can have no stand-in":         {StandIns: map[string]string{takenServer: freeServer}},
		"has the profile":              {SpareServers: []string{takenServer}},
	} {
		appliance, err := s.connect(t, settings)
		if err == nil {
			err = appliance.CheckSpares(t.Context())
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v, want %q", err, want)
		}
	}
}

func TestSettingsAsTyped(t *testing.T) {
	t.Setenv(tenant.EnvPrefix, " Lab ")
	t.Setenv(tenant.EnvSpareServers, "Frame1, bay 1 ; Frame1, bay 2\r\n192.0.2.11;")
	t.Setenv(tenant.EnvSpareDriveEnclosures, "")
	t.Setenv(tenant.EnvSpareDevices, " ILO 192.0.2.9  admin pass; word \r\n\nrepository https://files/spp/ u p\nhotfix /my files/cp1.rpm")
	t.Setenv(tenant.EnvStandIns, "Pool1 = Gold; Array1")
	t.Setenv(tenant.EnvApplianceSettings, "True")
	got, err := tenant.SettingsFromEnvironment()
	if diff := cmp.Diff(tenant.Settings{
		Prefix: "lab", SpareServers: []string{"Frame1, bay 1", "Frame1, bay 2", "192.0.2.11"},
		SpareDevices: []tenant.Device{
			{Kind: tenant.ILO, Address: "192.0.2.9", User: "admin", Password: "pass; word"},
			{Kind: tenant.Repository, Address: "https://files/spp", User: "u", Password: "p"},
			{Kind: tenant.Hotfix, Address: "/my files/cp1.rpm"},
		},
		StandIns: map[string]string{"Pool1": "Gold", "Array1": "Array1"}, ApplianceSettings: true,
	}, got); diff != "" || err != nil {
		t.Errorf("%v\n%s", err, diff)
	}
	for _, line := range []string{
		"ilo 192.0.2.9 the-secret", "the-secret 192.0.2.9 admin word", "hotfix",
		"ilo 192.0.2.9 u the-secret; ilo 192.0.2.8 u p", "ilo https://192.0.2.9/ u the-secret", "vcenter vcenter u the-secret",
	} {
		t.Setenv(tenant.EnvSpareDevices, "\n"+line)
		if _, err := tenant.SettingsFromEnvironment(); err == nil || !strings.Contains(err.Error(), "line 2") || strings.Contains(err.Error(), "the-secret") {
			t.Errorf("%q gave %v", line, err)
		}
	}
	t.Setenv(tenant.EnvApplianceSettings, "yes")
	if _, err := tenant.SettingsFromEnvironment(); err == nil {
		t.Error(`"yes" was taken`)
	}
}
