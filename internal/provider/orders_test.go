package provider_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/simulator"
)

// oneOff is one kind of one-off order.
type oneOff struct {
	typeName, argument string
	// setUp returns a configuration without the order.
	setUp func(*acctest.Env) string
	// prepare makes the order possible, once the resource exists.
	prepare func(*acctest.Env, *acctest.Resource)
	order   string
	// method and route pick its request out. The route is the end of the path.
	method, route string
	// inCreate is true if a create gives the order too.
	inCreate bool
	// checked is true if the appliance shows whether the order is still to be carried out.
	checked bool
	// taskless is true if the reply is all that there is to wait for.
	taskless bool
}

var orderedBlade = simulator.BladeName(1, 1)

func runningBlade(config string) func(*acctest.Env) string {
	return func(env *acctest.Env) string {
		env.PowerOn(orderedBlade)
		return config
	}
}

func oneOffs() map[string]oneOff {
	server, profile := fmt.Sprintf("name = %q\n", orderedBlade), fmt.Sprintf("name = \"web\"\nhardware_name = %q\n", orderedBlade)
	just := func(config string) func(*acctest.Env) string { return func(*acctest.Env) string { return config } }
	start := func(env *acctest.Env, _ *acctest.Resource) { env.PowerOn(orderedBlade) }
	drift := func(env *acctest.Env, _ *acctest.Resource) { env.AddUplinkSet("new") }
	power := func(state, control string) oneOff {
		return oneOff{
			typeName: "oneview_server_hardware", argument: "server_power_state", setUp: runningBlade(server), inCreate: true,
			order:  acctest.Block("server_power_state", fmt.Sprintf("power_state = %q\npower_control = %q", state, control)),
			method: http.MethodPut, route: "/powerState", checked: state == "Off",
		}
	}
	all := map[string]oneOff{
		"restart": power("On", "ColdBoot"), "shutdown": power("Off", "MomentaryPress"),
		"one-time boot": {
			typeName: "oneview_server_hardware", argument: "one_time_boot", setUp: just(server), inCreate: true,
			order: `one_time_boot = "Network"`, method: http.MethodPatch,
		},
		"e-fuse": {
			typeName: "oneview_enclosure", argument: "op", setUp: just("name = \"Frame1\"\n"), inCreate: true,
			order: "op = \"replace\"\npath = \"/deviceBays/1/bayPowerState\"\nvalue = \"E-Fuse\"", method: http.MethodPatch,
		},
		"operation": {
			typeName: "oneview_server_profile", argument: "operation_type", setUp: just(profile),
			order: acctest.Block("operation_type", `name = "refresh"`), method: http.MethodPatch,
		},
		"power state": {
			typeName: "oneview_server_profile", argument: "power_state", setUp: just(profile), prepare: start,
			order: `power_state = "off"`, method: http.MethodPut, route: "/powerState", checked: true,
		},
		"interconnect from its group": {
			typeName: "oneview_logical_interconnect", argument: "update_type", prepare: drift, checked: true,
			setUp: func(env *acctest.Env) string {
				return fmt.Sprintf("name = %q\n", env.Names(simulator.LogicalInterconnectsPath)[0])
			},
			order: `update_type = "updateComplianceById"`, method: http.MethodPut, route: "/compliance",
		},
		"enclosure from its group": {
			typeName: "oneview_logical_enclosure", argument: "update_type", prepare: drift, checked: true,
			setUp: func(env *acctest.Env) string {
				return fmt.Sprintf("name = \"spare\"\nenclosure_uris = [%q]\nenclosure_group_uri = %q\n",
					env.URI(simulator.EnclosuresPath, simulator.SpareFrameName), env.URI(simulator.EnclosureGroupsPath, simulator.EnclosureGroupName))
			},
			order: `update_type = "updateByGroup"`, method: http.MethodPut, route: "/updateFromGroup",
		},
	}

	const subnet = "network_id = \"10.1.0.0\"\nsubnet_mask = \"255.255.255.0\"\n"
	addresses := func(subnetURI string) string {
		return fmt.Sprintf("subnet_uri = %q\n", subnetURI) +
			acctest.Block("start_stop_fragments", `start_address = "10.1.0.10"`, `end_address = "10.1.0.19"`)
	}
	use := func(env *acctest.Env, subnetURI string) {
		env.Create(simulator.EthernetNetworksPath, `{"name": "lan", "vlanId": 5, "subnetUri": %q}`, subnetURI)
		env.Send(http.MethodPut, subnetURI+"/allocator", jsondoc.Object{"count": jsondoc.Int(1)})
	}
	for _, o := range []oneOff{
		{argument: "allocator_count", order: "allocator_count = 2", method: http.MethodPut, route: "/allocator"},
		{argument: "collector_id_list", order: `collector_id_list = ["10.1.0.10"]`, method: http.MethodPut, route: "/collector"},
	} {
		o.typeName, o.setUp, o.taskless = "oneview_id_pools_ipv4_subnets", just(subnet), true
		o.prepare = func(env *acctest.Env, it *acctest.Resource) {
			env.Resource("oneview_ipv4_range").Converge(addresses(it.URI()))
			use(env, it.URI())
		}
		all["subnet "+o.argument] = o

		o.typeName = "oneview_ipv4_range"
		o.setUp = func(env *acctest.Env) string {
			parent := env.Resource("oneview_id_pools_ipv4_subnets")
			parent.Converge(subnet)
			return addresses(parent.URI())
		}
		o.prepare = func(env *acctest.Env, it *acctest.Resource) { use(env, it.State().String("subnet_uri")) }
		all["range "+o.argument] = o
	}
	return all
}

// orderTrial is a resource that is ready for its order.
type orderTrial struct {
	oneOff
	*acctest.Env
	t             *testing.T
	it            *acctest.Resource
	without, with string
	earlier       int
}

func newOrderTrial(t *testing.T, o oneOff) *orderTrial {
	env := acctest.New(t).WithoutTLS()
	trial := &orderTrial{oneOff: o, Env: env, t: t, it: env.Resource(o.typeName), without: o.setUp(env)}
	trial.with = trial.without + o.order + "\n"
	trial.it.Create(trial.without)
	if o.prepare != nil {
		o.prepare(env, trial.it)
	}
	trial.earlier = len(env.Sim.Activity().Writes)
	return trial
}

func (o *orderTrial) isOrder(method, path string) bool {
	return method == o.method && strings.HasSuffix(path, o.route) && !strings.Contains(path, "login")
}

func (o *orderTrial) inject(fault simulator.Fault) (remove func()) {
	fault.Match = func(request simulator.Request) bool { return o.isOrder(request.Method, request.Path) }
	return o.Sim.Inject(fault)
}

// expectGiven counts the orders that have reached the appliance.
func (o *orderTrial) expectGiven(want int) {
	o.t.Helper()
	got := 0
	for _, write := range o.Sim.Activity().Writes[o.earlier:] {
		if o.isOrder(write.Method, write.Path) {
			got++
		}
	}
	if got != want {
		o.t.Fatalf("the order was given %d times, want %d", got, want)
	}
}

// anotherEdit makes an update that has nothing to do with the order.
const anotherEdit = `timeouts { update = "1h" }`

func (o *orderTrial) expectOnlyRecorded() {
	o.t.Helper()
	plan := o.it.Plan(o.with)
	o.ExpectSuccess(plan.Apply())
	o.it.Converge(o.with + anotherEdit)
	o.expectGiven(0)
	o.ExpectWarning(plan.Diagnostics, o.argument+" is recorded and not sent", "To send it")

	o.it.Converge(o.without)
	o.it.Converge(o.with)
	o.expectGiven(1)
}

// expectNotRepeated follows an apply that did not learn what became of the order.
func (o *orderTrial) expectNotRepeated(said string) {
	o.t.Helper()
	o.it.Converge(o.with)
	o.expectGiven(1)
	if !o.checked && !acctest.Words("may have been carried out", "does not repeat it").MatchString(said) {
		o.t.Errorf("the apply did not say that the order is not repeated:\n%s", said)
	}
}

var orderStories = map[string]func(*orderTrial){
	"configured": func(o *orderTrial) {
		o.it.Converge(o.with)
		o.it.Converge(o.with + anotherEdit)
		o.expectGiven(1)
	},
	"imported": func(o *orderTrial) {
		o.ExpectSuccess(o.it.Import(o.it.URI()))
		o.ExpectSuccess(o.it.Refresh())
		o.expectOnlyRecorded()
	},
	"taken over": func(o *orderTrial) {
		legacy := o.it.State()
		delete(legacy, "managed_blocks")
		attributes, _ := json.Marshal(legacy) // It has just been decoded.
		o.ExpectSuccess(o.it.Load(attributes))
		o.ExpectSuccess(o.it.Refresh())
		o.ExpectSuccess(o.it.Refresh())
		o.expectOnlyRecorded()
	},
	"refused": func(o *orderTrial) {
		mend := o.inject(simulator.Fault{Status: http.StatusBadRequest})
		o.ExpectError(o.it.Apply(o.with))
		mend()
		o.earlier = len(o.Sim.Activity().Writes)
		o.it.Converge(o.with)
		o.expectGiven(1)
	},
	"reply lost": func(o *orderTrial) {
		o.inject(simulator.Fault{Drop: true, AfterEffect: true, Times: 1})
		o.expectNotRepeated(o.it.Apply(o.with).Errors())
	},
	"reply lost in a create": func(o *orderTrial) {
		if !o.inCreate {
			o.t.Skip("a create does not give this order")
		}
		o.it = o.Resource(o.typeName)
		o.inject(simulator.Fault{Drop: true, AfterEffect: true, Times: 1})
		o.expectNotRepeated(o.it.Apply(o.with).Warnings())
	},
	"wait interrupted": func(o *orderTrial) {
		if o.taskless {
			o.t.Skip("a pool answers with no task")
		}
		ctx, interrupt := context.WithCancel(o.t.Context())
		defer interrupt()
		release := sync.OnceFunc(o.Sim.InjectTask(simulator.TaskFault{Hold: true}))
		o.Sim.Inject(simulator.Fault{Path: "/rest/tasks/", Times: 1, Before: func(simulator.Request) {
			interrupt()
			// A task that ends before the interruption is noticed has simply succeeded. But an
			// apply that must start a server again waits for the end.
			time.AfterFunc(time.Second, release)
		}})
		o.it.Context = ctx
		interrupted := o.it.Apply(o.with)
		release()
		o.ExpectError(interrupted)
		o.it.Context = nil
		o.expectNotRepeated(interrupted.Errors())
	},
}

func TestOneOffOrdersFollowOneRule(t *testing.T) {
	t.Parallel()
	for kind, order := range oneOffs() {
		for name, story := range orderStories {
			t.Run(kind+"/"+name, func(t *testing.T) {
				t.Parallel()
				story(newOrderTrial(t, order))
			})
		}
	}
}
