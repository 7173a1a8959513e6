package install_test

import (
	"context"
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/simulator"
)

const (
	installType = "oneview_server_install"
	profileType = "oneview_server_profile"
	bootAction  = "oneview_boot_from_image"

	secret   = "hush-hush"
	image    = "https://images.example.com/os.iso"
	imageURL = "https://reader:" + secret + "@images.example.com/os.iso?signature=" + secret

	wipe     = "allow_data_loss = true\n"
	shutDown = "power_off = \"graceful\"\n"
	again    = "triggers = { release = \"2\" }\n"
)

var server = simulator.RackServerName(1)

// site has one server, which is off and has a profile from an earlier apply.
type site struct {
	*acctest.Env
	t                *testing.T
	serverURI, ready string
	profile          *acctest.Resource
}

func newBareSite(t *testing.T) *site {
	env := acctest.New(t, simulator.Options{Frames: -1})
	s := &site{Env: env, t: t, serverURI: env.URI(simulator.HardwarePath, server), profile: env.Resource(profileType)}
	s.ready = env.AddressAfterInstall(server)
	return s
}

var profileBody = fmt.Sprintf("name = \"web\"\nhardware_name = %q\n", server)

func newSite(t *testing.T) *site {
	t.Parallel()
	s := newBareSite(t)
	s.ExpectSuccess(s.profile.Apply(profileBody))
	return s
}

func (s *site) config() string {
	return fmt.Sprintf("server = \"web\"\nimage_url = %q\nready_address = %q\n", imageURL, s.ready)
}

func (s *site) installed() *acctest.Resource {
	s.t.Helper()
	it := s.Resource(installType)
	it.Converge(s.config())
	return it
}

// expectBoots also checks that nothing is left behind at the iLO.
func (s *site) expectBoots(want int) {
	s.t.Helper()
	if boots := s.Sim.Activity().ImageBoots; len(boots) != want {
		s.t.Errorf("the boots from an image were %v, want %d", boots, want)
	}
	if left := s.Sim.ILOMedia(s.serverURI); left.Image != "" || left.BootOnce != "" || s.Sim.OpenILOSessions() > 0 {
		s.t.Errorf("the iLO has %+v, and %d sessions", left, s.Sim.OpenILOSessions())
	}
}

func (s *site) expectStops(want int) {
	s.t.Helper()
	if stops := s.Sim.Activity().Stops; len(stops) != want {
		s.t.Errorf("the stops were %v, want %d", stops, want)
	}
}

func (s *site) expectNoSecret(said acctest.Diagnostics) {
	s.t.Helper()
	if text := said.Errors() + said.Warnings(); strings.Contains(text, secret) {
		s.t.Errorf("the URL's credentials were printed:\n%s", text)
	}
}

func (s *site) mountOther() {
	s.ExpectSuccess(s.Invoke(bootAction, "server = \"web\"\nimage_url = \"http://u:"+secret+"@example.com/rescue.iso\""))
}

func TestInstallBootsOnceAndThenAsksNoILO(t *testing.T) {
	s := newSite(t)
	it := s.installed()
	s.expectBoots(1)
	s.Expect(s.Get(s.serverURI), acctest.Want{"powerState": "On"})

	asked, writes := len(s.Sim.ILORequests()), s.Writes()
	newer := strings.Replace(s.config(), "os.iso", "newer.iso", 1)
	s.ExpectWarning(it.Converge(newer), "a new image_url installs nothing")
	s.ExpectSuccess(it.Destroy())
	acctest.ExpectWrites(t, writes())
	if len(s.Sim.ILORequests()) != asked {
		t.Error("a refresh, a new URL or a destroy has reached the iLO")
	}
	s.expectNoSecret(s.TakeDiagnostics())
}

func TestInstallingAgainNeedsBothConsents(t *testing.T) {
	s := newSite(t)
	it := s.installed()
	s.ExpectError(it.Apply(s.config()+again), "would destroy data", "it has been installed", "allow_data_loss")
	s.ExpectError(it.Apply(s.config()+again+wipe), "would stop a running server", "power_off")
	s.expectBoots(1)
	s.expectStops(0)

	plan := it.Plan(s.config() + again + wipe + shutDown)
	s.ExpectWarning(plan.Diagnostics, "destroys data")
	s.ExpectWarning(plan.Diagnostics, "stops a running server", server)
	s.ExpectSuccess(plan.Apply())
	it.ExpectNoChanges(s.config() + again + wipe + shutDown)
	s.expectBoots(2)
	s.expectStops(1)
}

func TestLostStateInstallsNothing(t *testing.T) {
	s := newSite(t)
	s.installed()
	s.profile.Converge(profileBody + `power_state = "off"`)
	s.ExpectWarning(s.Resource(installType).Converge(s.config()+wipe+shutDown), "it is installed already")
	s.ExpectError(s.Resource(installType).Apply(s.config()+again), "would destroy data", "it has been installed")

	imported := s.Resource(installType)
	s.ExpectSuccess(imported.Import(server))
	imported.Converge(s.config() + again)
	s.expectBoots(1)
}

func TestRunningServerIsLeftAlone(t *testing.T) {
	s := newSite(t)
	plan := s.Resource(installType).Plan(s.config())
	s.PowerOn(server)
	s.ExpectError(plan.Apply(), "would destroy data", "it is not off")
	s.ExpectError(s.Resource(installType).Plan(s.config()+shutDown).Diagnostics, "would destroy data", "allow_data_loss")
	s.expectBoots(0)
	s.expectStops(0)
}

func TestProfileOfTheSameApplyNeedsNoConsent(t *testing.T) {
	t.Parallel()
	for name, wasRunning := range map[string]bool{"found off": false, "found running": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newBareSite(t)
			if wasRunning {
				s.PowerOn(server)
			}
			said := s.Workspace().Plan([]acctest.Declaration{
				{Address: profileType + ".web", Body: profileBody + shutDown + `power_state = "on"`},
				{Address: installType + ".web", Body: strings.Replace(s.config(), `"web"`, profileType+".web.uri", 1)},
			}).Apply()
			if wasRunning {
				s.ExpectError(said, "would destroy data")
				s.expectBoots(0)
				return
			}
			s.ExpectSuccess(said)
			s.expectBoots(1)
		})
	}
}

func TestErrorsNameTheCure(t *testing.T) {
	t.Parallel()
	setting := func(key, value string) func(*site) {
		return func(s *site) { s.Sim.Edit(s.serverURI, func(doc simulator.Document) { doc[key] = value }) }
	}
	refusing := func(s *site) {
		s.Sim.SetILOFault(s.serverURI, simulator.ILOFault{Fail: func(method, _ string) (failure simulator.ILOFailure) {
			if method == http.MethodPatch {
				failure = simulator.ILOFailure{Status: http.StatusBadRequest, Code: "iLO.2.30.UnableToModifyDuringSystemPOST"}
			}
			return failure
		}})
	}
	for name, c := range map[string]struct {
		prepare    func(*site)
		host, cure string
	}{
		"no licence":  {prepare: setting("mpLicenseType", "iLO Standard"), cure: "needs an iLO Advanced licence"},
		"iLO 4":       {prepare: setting("mpModel", "iLO4"), cure: "needs iLO 5 or later"},
		"unfetchable": {prepare: func(*site) {}, host: "images.invalid", cure: "cannot fetch it"},
		"self-test":   {prepare: refusing, cure: "in its self-test. Wait"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t)
			c.prepare(s)
			it, config := s.Resource(installType), s.config()
			if c.host != "" {
				config = strings.Replace(config, "images.example.com", c.host, 1)
			}
			said := it.Apply(config)
			s.ExpectError(said, c.cure)
			s.expectNoSecret(said)
			s.expectBoots(0)
		})
	}
}

func TestUnreachableILOCostsNoOutage(t *testing.T) {
	s := newSite(t)
	s.PowerOn(server)
	s.LosesLogins = true
	s.Sim.SetILOFault(s.serverURI, simulator.ILOFault{Unreachable: true})
	s.ExpectError(s.Resource(installType).Apply(s.config()+wipe+shutDown), "must reach the iLO itself")
	s.expectStops(0)
}

func TestRescueImageStaysMountedAndIsNotEjectedUnasked(t *testing.T) {
	s := newSite(t)
	s.mountOther()
	if left := s.Sim.ILOMedia(s.serverURI); !strings.HasSuffix(left.Image, "/rescue.iso") || len(s.Sim.Activity().ImageBoots) != 1 {
		t.Fatalf("the iLO has %+v after %v", left, s.Sim.Activity().ImageBoots)
	}
	rescue := fmt.Sprintf("server = %q\nimage_url = %q\neject_other_image = true\n", server, imageURL)
	s.ExpectError(s.Invoke(bootAction, rescue), "would stop a running server")

	it := s.Resource(installType)
	said := it.Apply(s.config() + wipe + shutDown)
	s.ExpectError(said, "has another image mounted, http://example.com/rescue.iso", "eject_other_image")
	s.expectNoSecret(said)
	s.expectStops(0)
	it.Converge(s.config() + wipe + shutDown + "eject_other_image = true")
	s.expectBoots(2)
}

func TestInterruptedInstallIsTidiedAndNotRepeatedUnasked(t *testing.T) {
	s := newSite(t)
	var answer func()
	s.ready, answer = s.SilentAddress()
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	s.When(func() bool { return len(s.Sim.Activity().ImageBoots) > 0 }, interrupt)
	it := s.Resource(installType)
	it.Context = ctx
	if said := it.Apply(s.config()); said.Errors() == "" {
		t.Fatal("the interrupted install has succeeded")
	}
	s.expectBoots(1)

	it.Context = nil
	answer()
	s.ExpectError(it.Apply(s.config()+shutDown), "would destroy data", "an earlier install was started")
	it.Converge(s.config() + wipe + shutDown)
	s.expectBoots(2)
}

func TestWriteOnlyURLStaysOutOfState(t *testing.T) {
	s := newSite(t)
	it := s.Resource(installType)
	it.Converge(strings.Replace(s.config(), "image_url", "image_url_wo", 1) + "image_url_wo_version = 1")
	s.expectBoots(1)
	if state := fmt.Sprint(it.State()); strings.Contains(state, secret) {
		t.Errorf("the state is %s", state)
	}
	if boots := s.Sim.Activity().ImageBoots; len(boots) == 1 && boots[0].Image != image {
		t.Errorf("the server has booted %s", boots[0].Image)
	}
}

func TestBadArgumentsFailThePlan(t *testing.T) {
	s := newSite(t)
	it := s.Resource(installType)
	said := it.Plan(strings.Replace(s.config(), "https:", "nfs:", 1)).Diagnostics
	s.ExpectError(said, "must start with http:// or https://")
	s.expectNoSecret(said)
	s.ExpectError(it.Plan(strings.Replace(s.config(), "reader:", "reader:/", 1)).Diagnostics, "percent-encoded")
	s.ExpectError(it.Plan(`server = "web"`).Diagnostics, "needs image_url and ready_address")
}

func TestTerraformPrintsNoCredentials(t *testing.T) {
	s := newSite(t)
	acctest.NeedsTerraform(t, "1.14")
	rescue := acctest.Block("config", `server = "web"`, shutDown, fmt.Sprintf("image_url = %q", imageURL))
	cli := s.CLI(t, acctest.Block(`resource "`+installType+`" "web"`, s.config())+acctest.Block(`action "`+bootAction+`" "rescue"`, rescue))
	log := filepath.Join(cli.Directory, "log")
	cli.Environment = []string{"TF_LOG=trace", "TF_LOG_PATH=" + log}
	printed := cli.Text("apply", "-auto-approve", "-no-color") +
		cli.Text("apply", "-auto-approve", "-no-color", "-invoke=action."+bootAction+".rescue")
	if strings.Contains(printed+acctest.ReadFile(t, log), secret) || len(s.Sim.Activity().ImageBoots) != 2 {
		t.Errorf("the credentials are in the log or the output, or a boot is missing:\n%s", printed)
	}
}

func TestAddressOfAnotherHostIsRefused(t *testing.T) {
	s := newSite(t)
	// This leads to the listener on loopback, under an address that is not a loopback one.
	s.ready = strings.Replace(s.AnsweringAddress(), "127.0.0.1", "0.0.0.0", 1)
	s.ExpectError(s.Resource(installType).Apply(s.config()), "answers while", "is off")
	s.expectBoots(0)
}
