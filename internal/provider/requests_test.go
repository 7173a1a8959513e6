package provider_test

import (
	"fmt"
	"net/http"
	"testing"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/acctest/fleet"
	"terraform-provider-oneview/internal/provider"
	"terraform-provider-oneview/internal/simulator"
)

func seedFleet(tb testing.TB, size int) (*acctest.Env, []string) {
	tb.Helper()
	env := acctest.New(tb, simulator.Options{Frames: fleet.Frames(size)})
	seeder, err := fleet.NewSeeder(env.Sim)
	if err != nil {
		tb.Fatal(err)
	}
	defer seeder.Close()
	uris, err := seeder.Profiles(size)
	if err != nil {
		tb.Fatal(err)
	}
	return env, uris
}

// planFleet returns the requests of a plan that must have the given outcome.
func planFleet(tb testing.TB, env *acctest.Env, uris []string, want fleet.Outcome) []simulator.Request {
	tb.Helper()
	seen := len(env.Sim.Requests())
	got, err := fleet.Plan(tb.Context(), fleet.Appliance{Endpoint: env.Sim.URL(), CertificatePEM: string(env.Sim.CertificatePEM())}, uris)
	if err != nil || got != want {
		tb.Fatalf("the plan gave %+v and %v, want %+v", got, err, want)
	}
	return env.Sim.Requests()[seen:]
}

func expectAtMost(t *testing.T, limit int, requests []simulator.Request) {
	t.Helper()
	if len(requests) <= limit {
		return
	}
	lines := ""
	for _, request := range requests[:limit+1] {
		lines += fmt.Sprintln(request.Method, request.Path, request.Query)
	}
	t.Errorf("there were %d requests, want at most %d:\n%s", len(requests), limit, lines)
}

func TestRequestsOfPlansOnALargeAppliance(t *testing.T) {
	t.Parallel()
	env, uris := seedFleet(t, 2000)
	// One of them is the run's search for servers that an earlier run left stopped.
	expectAtMost(t, 9, planFleet(t, env, uris[:1], fleet.Outcome{}))
	for _, request := range planFleet(t, env, uris[:30], fleet.Outcome{}) {
		if isList := request.Path == simulator.ProfilesPath || request.Path == simulator.HardwarePath; isList && request.Query.Get("count") != "1" {
			t.Errorf("a plan of 30 among 2,000 listed %s?%s", request.Path, request.Query.Encode())
		}
	}
}

func TestRequestsOfALargePlan(t *testing.T) {
	t.Parallel()
	env, uris := seedFleet(t, 500)
	expectAtMost(t, 60, planFleet(t, env, uris, fleet.Outcome{}))
}

func TestLargePlanSeesDriftAndBelievesOnlyA404(t *testing.T) {
	t.Parallel()
	env, uris := seedFleet(t, 60)
	env.Sim.Edit(uris[57], func(profile simulator.Document) { profile["name"] = "renamed" })
	env.Send(http.MethodDelete, uris[58], nil)
	planFleet(t, env, uris, fleet.Outcome{Changed: 1, Gone: 1})

	for _, body := range []string{`{"total": 60, "members": []}`, `{"total": 0, "members": []}`, "<html>Sorry</html>"} {
		mend := env.Sim.Inject(simulator.Fault{RawBody: body, Match: func(request simulator.Request) bool { return request.Path == simulator.ProfilesPath }})
		planFleet(t, env, uris, fleet.Outcome{Changed: 1, Gone: 1})
		mend()
	}
}

func BenchmarkPlanOf500(b *testing.B) {
	env, uris := seedFleet(b, 500)
	provider.Tune()
	for b.Loop() {
		planFleet(b, env, uris, fleet.Outcome{})
	}
}
