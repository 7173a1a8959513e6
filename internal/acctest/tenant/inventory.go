package tenant

import (
	"context"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/simulator"
)

// A loan says what a test may do with an object that it did not make.
type loan int

const (
	// related may be read and referred to: it is the type, frame or group of a loan.
	related loan = iota + 1
	// standIn may also be built on.
	standIn
	// spare may also be changed and wiped, but not deleted.
	spare
)

type lent struct {
	loan
	// name is the object's own, and shownAs the one that the tests know.
	name, shownAs string
}

// A bay is a place in a frame.
type bay struct {
	frame  string
	number int64
}

type inventory struct {
	simulated *simulator.Simulator
	lent      map[string]lent // by URI
	servers   []string        // the URIs of the spares, as listed
	// actualURIs serves the tests that spell out a URI of the simulator's.
	actualURIs map[string]string
	shownBays  map[bay]int64
	// shownAddresses has the simulator's address for each spare's iLO.
	shownAddresses map[string]string
	// spareDrives has the frames all of whose drive enclosures are spare.
	spareDrives map[string]bool
	// frames has those that hold spares, and configured how many of them come before
	// the one that stands in for the simulator's unconfigured frame.
	frames     []string
	configured int
}

func (a *Appliance) takeInventory(ctx context.Context, frames int) error {
	a.inventory = inventory{
		configured: frames, simulated: simulator.New(simulator.Options{Frames: frames}), lent: map[string]lent{},
		actualURIs: map[string]string{}, shownBays: map[bay]int64{}, shownAddresses: map[string]string{},
		spareDrives: map[string]bool{},
	}
	// Stand-ins come first, so that the owner's choice wins over a related object.
	for _, step := range []struct {
		variable string
		take     func(context.Context) error
	}{{EnvStandIns, a.takeStandIns}, {EnvSpareServers, a.takeServers}, {EnvSpareDriveEnclosures, a.takeDriveEnclosures}} {
		if err := step.take(ctx); err != nil {
			return fmt.Errorf("%s: %w", step.variable, err)
		}
	}
	// A lent object keeps its URI, should the simulator have the same for another.
	maps.DeleteFunc(a.actualURIs, func(simulated, _ string) bool { return a.lent[simulated].loan != 0 })
	return nil
}

// takeServers numbers frames, bays and rack servers in the order of the list.
func (a *Appliance) takeServers(ctx context.Context) error {
	blades, racks := map[string]int{}, 0
	for _, name := range a.settings.SpareServers {
		server, err := a.client.Find(ctx, client.Kind{Noun: "server", Collection: simulator.HardwarePath}, name)
		if err != nil {
			return err
		}
		if slices.Contains(a.servers, server.String("uri")) {
			continue
		}
		a.servers = append(a.servers, server.String("uri"))
		var shownAs, shownAddress string
		if frame := server.String("locationUri"); frame == "" {
			racks++
			shownAs, shownAddress = simulator.RackServerName(racks), simulator.RackServerName(racks)
		} else {
			blades[frame]++
			shownAs = simulator.BladeName(a.frameNumber(frame), blades[frame])
			shownAddress = simulator.BladeILOAddress(a.frameNumber(frame), blades[frame])
			a.shownBays[bay{frame, server.Int("position")}] = int64(blades[frame])
		}
		a.shownAddresses[iloAddress(server)] = shownAddress
		if err := a.lend(ctx, server, shownAs, spare); err != nil {
			return err
		}
	}
	return nil
}

var ipv4Address = regexp.MustCompile(`\d+(\.\d+){3}`)

func iloAddress(server simulator.Document) string {
	return ipv4Address.FindString(string(encode(server["mpHostInfo"])))
}

func (i *inventory) frameNumber(uri string) int {
	if !slices.Contains(i.frames, uri) {
		i.frames = append(i.frames, uri)
	}
	number := 0
	for _, frame := range i.frames[:slices.Index(i.frames, uri)+1] {
		if !i.isUnconfigured(frame) {
			number++
		}
	}
	switch {
	case i.isUnconfigured(uri):
		return i.configured + 1
	case number > i.configured:
		return number + 1
	}
	return number
}

func (i *inventory) isUnconfigured(frame string) bool {
	return i.lent[frame].loan == standIn && i.lent[frame].shownAs == simulator.FrameName(i.configured+1)
}

func (a *Appliance) takeDriveEnclosures(ctx context.Context) error {
	for _, name := range a.settings.SpareDriveEnclosures {
		enclosure, err := a.client.Find(ctx, client.Kind{
			Noun: "drive enclosure", Collection: simulator.DriveEnclosuresPath,
		}, name)
		if err != nil {
			return err
		}
		frame := enclosure.String("enclosureUri")
		shownAs := simulator.DriveEnclosureName(a.frameNumber(frame))
		if a.spareDrives[frame] {
			shownAs = enclosure.String("uri") // The simulator has only one in a frame.
		}
		a.spareDrives[frame] = true
		if err := a.lend(ctx, enclosure, shownAs, spare); err != nil {
			return err
		}
	}
	if len(a.spareDrives) == 0 {
		return nil
	}
	all, err := a.client.ListAll(ctx, simulator.DriveEnclosuresPath, nil)
	if err != nil {
		return err
	}
	for _, enclosure := range all {
		if !a.isSpare(enclosure.String("uri")) {
			delete(a.spareDrives, enclosure.String("enclosureUri"))
		}
	}
	return a.takeSASInterconnects(ctx)
}

func (a *Appliance) takeSASInterconnects(ctx context.Context) error {
	interconnects, err := a.client.ListAll(ctx, simulator.SASLogicalInterconnectsPath, nil)
	for _, interconnect := range interconnects {
		if frames := interconnect.Strings("enclosureUris"); err == nil && len(frames) == 1 && a.spareDrives[frames[0]] {
			err = a.lend(ctx, interconnect, simulator.SASLogicalInterconnectName(a.frameNumber(frames[0])), related)
		}
	}
	return err
}

func (a *Appliance) takeStandIns(ctx context.Context) error {
	for _, shownAs := range slices.Sorted(maps.Keys(a.settings.StandIns)) {
		wanted := shownAs
		if strings.EqualFold(wanted, simulator.SpareFrameName) {
			wanted = simulator.FrameName(a.configured + 1)
		}
		model := a.simulatedObject(func(name, _ string) bool { return strings.EqualFold(name, wanted) })
		if model == nil {
			return fmt.Errorf("nothing in the simulator's inventory is named %q", shownAs)
		}
		collection := path.Dir(model.String("uri"))
		if variable := spareVariables[collection]; variable != "" {
			return fmt.Errorf("%q can have no stand-in: list spares in %s", shownAs, variable)
		}
		object, err := a.client.Find(ctx, client.Kind{
			Noun: "member of " + collection, Collection: collection, NameKey: nameKeyOf(model), Unfiltered: true,
		}, a.settings.StandIns[shownAs])
		if err != nil {
			return err
		}
		delete(a.lent, object.String("uri"))
		a.actualURIs[model.String("uri")] = object.String("uri")
		if err := a.lend(ctx, object, nameOf(model), standIn); err != nil {
			return err
		}
	}
	return nil
}

var spareVariables = map[string]string{
	simulator.HardwarePath: EnvSpareServers, simulator.DriveEnclosuresPath: EnvSpareDriveEnclosures,
}

// lend also follows the links that the simulator's object of that name has, such
// as to its type, and lends what the real object has there.
func (a *Appliance) lend(ctx context.Context, object jsondoc.Object, shownAs string, how loan) error {
	uri := object.String("uri")
	if _, known := a.lent[uri]; known {
		return nil
	}
	model := a.simulated.Get(a.simulated.URI(path.Dir(uri), shownAs))
	if a.shows(path.Dir(uri), shownAs) {
		shownAs = uri // Spares may differ where the simulator's servers are alike.
	}
	a.lent[uri] = lent{how, nameOf(object), shownAs}
	for _, key := range slices.Sorted(maps.Keys(model)) {
		link, modelLink := object.String(key), jsondoc.Object(model).String(key)
		name := jsondoc.Object(a.simulated.Get(modelLink)).String("name")
		if _, known := a.lent[link]; known || name == "" || path.Dir(link) != path.Dir(modelLink) || spareVariables[path.Dir(link)] != "" || isCatalogue(link) {
			continue
		}
		linked, err := a.client.Get(ctx, link)
		if err == nil {
			err = a.lend(ctx, linked, name, related)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (i *inventory) isSpare(uri string) bool { return i.lent[uri].loan == spare }

func (i *inventory) shows(collection, name string) bool {
	for uri, object := range i.lent {
		if path.Dir(uri) == collection && object.shownAs == name {
			return true
		}
	}
	return false
}

func (i *inventory) simulatedObject(wanted func(name, uri string) bool) jsondoc.Object {
	for _, collection := range i.simulated.Collections() {
		for _, member := range i.simulated.List(collection) {
			if doc := jsondoc.Object(member); nameOf(doc) != "" && wanted(nameOf(doc), doc.String("uri")) {
				return doc
			}
		}
	}
	return nil
}

// Lacking says what a test needs, if the text quotes a name, or has a URI, from the
// simulator's inventory for which the owner has lent nothing.
func (a *Appliance) Lacking(text string) (reason string) {
	model := a.simulatedObject(func(name, uri string) bool {
		return (strings.Contains(text, strconv.Quote(name)) || strings.Contains(text, uri)) && !isCatalogue(uri) &&
			!a.shows(path.Dir(uri), name)
	})
	if model == nil {
		return ""
	}
	return needs(path.Dir(model.String("uri")), strconv.Quote(nameOf(model)))
}

// LackingBlades says what a test needs that uses every blade of so many frames.
func (a *Appliance) LackingBlades(frames int) (reason string) {
	for frame := 1; frame <= frames; frame++ {
		if !a.shows(simulator.HardwarePath, simulator.BladeName(frame, simulator.BladesPerFrame)) {
			return needs(simulator.HardwarePath, fmt.Sprintf("every blade of %d frames", frames))
		}
	}
	return ""
}

func needs(collection, what string) string {
	if variable := spareVariables[collection]; variable != "" {
		return fmt.Sprintf("needs more in %s: a spare for %s", variable, what)
	}
	return fmt.Sprintf("needs more in %s: a stand-in for %s", EnvStandIns, what)
}
