package property_test

import (
	"fmt"
	"maps"
	"net/http"
	"slices"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/simulator"
)

// choose draws evenly. Rapid's own generators prefer the first choices.
func choose[T any](s *story, label string, choices ...T) T {
	chosen := choices[s.dice.IntN(len(choices))]
	s.t.Logf("%s: %+v", label, chosen)
	return chosen
}

func (s *story) do(label string, choices map[string]func(*story)) {
	choices[choose(s, label, slices.Sorted(maps.Keys(choices))...)](s)
}

func (s *story) oneIn(n int) bool { return s.dice.IntN(n) == 0 }

// pick returns an object of one of the types, or a spare one if there is none.
func (s *story) pick(types ...string) *object {
	objects := s.estate.of(types...)
	if len(objects) == 0 {
		return &object{}
	}
	return choose(s, "object", objects...)
}

// name gives one that nothing has had, and that is no part of another.
func (s *story) name(prefix string) string {
	s.numbers++
	return fmt.Sprintf("%s_%03d", prefix, s.numbers)
}

// freeBay returns one that no profile has been on.
func (s *story) freeBay() int {
	s.bays++
	return s.bays
}

func (s *story) add(typeName string, uses ...*object) *object {
	o := &object{typeName: typeName, key: s.name("key"), name: s.name("name"), number: s.numbers}
	for _, used := range uses {
		o.uses = append(o.uses, used.number)
	}
	if typeName == profileType {
		o.bay, o.running = s.freeBay(), s.oneIn(2)
		o.disks = choose(s, "disks", disks{}, disks{raidLevel: "RAID1", initialize: true}, disks{jbodDrives: 1}, disks{scratch: true},
			disks{raidLevel: "RAID1", jbodDrives: 2, scratch: true})
	}
	s.estate = append(s.estate, o)
	return o
}

// uriOf returns "" for an object that is not in state.
func (s *story) uriOf(o *object) string {
	if r := s.workspace.Resources[o.address()]; r != nil {
		return r.URI()
	}
	return ""
}

// harmlessEdits must succeed while the appliance matches the configuration.
var harmlessEdits = map[string]func(*story){
	"rename":          func(s *story) { s.pick(typeNames...).name = s.name("name") },
	"add":             func(s *story) { s.add(choose(s, "type", networkType, volumeType, jbodType, profileType)) },
	"make unknown":    func(s *story) { s.pick(typeNames...).unknown = true },
	"add and install": func(s *story) { s.add(installType, s.add(profileType)) },
	"attach volume":   func(s *story) { s.link(s.pick(profileType), s.add(volumeType)) },
	"import again": func(s *story) {
		o := s.pick(typeNames...)
		o.importID = s.uriOf(o)
		delete(s.workspace.Resources, o.address())
	},
}

func (*story) link(user, used *object) { user.uses = append(user.uses, used.number) }

// riskyEdits do harm or not, as the appliance has it.
var riskyEdits = map[string]func(*story){
	"remove": func(s *story) {
		removed := s.pick(typeNames...)
		s.estate = slices.DeleteFunc(s.estate, func(o *object) bool { return o == removed })
	},
	"change the key": func(s *story) { s.pick(typeNames...).key = s.name("key") },
	"change the key and import": func(s *story) {
		o := s.pick(typeNames...)
		o.importID = s.uriOf(o)
		o.key = s.name("key")
	},
	"change a fixed argument": func(s *story) {
		o := s.pick(typeNames...)
		o.rebuilt, o.unknown = !o.rebuilt, s.oneIn(3)
	},
	"replace": func(s *story) { s.pick(typeNames...).replace = true },
	"taint": func(s *story) {
		o := s.pick(typeNames...)
		if r := s.workspace.Resources[o.address()]; r != nil {
			r.Tainted = true
		}
	},
	"start using": func(s *story) { s.link(s.pick(profileType, uplinkSetType), s.pick(networkType, volumeType)) },
	"stop using": func(s *story) {
		user, used := s.pick(profileType, uplinkSetType), s.pick(networkType, volumeType, jbodType)
		user.uses = slices.DeleteFunc(user.uses, func(number int) bool { return number == used.number })
	},
	"move": func(s *story) {
		o := s.pick(profileType)
		o.bay, o.unknown = s.freeBay(), s.oneIn(3)
	},
	"change the disks": func(s *story) {
		o := s.pick(profileType)
		o.unknown = s.oneIn(3)
		s.do("disks", map[string]func(*story){
			"RAID level": func(*story) { o.raidLevel = choose(s, "level", "", "RAID0", "RAID1") },
			"initialize": func(*story) { o.initialize = !o.initialize },
			"JBOD":       func(*story) { o.jbodDrives = choose(s, "drives", 0, 1, 2) },
			"scratch":    func(*story) { o.scratch = !o.scratch },
		})
	},
	"install": func(s *story) { s.add(installType, s.pick(profileType)).unknown = s.oneIn(3) },
	"install again": func(s *story) {
		o := s.pick(installType)
		o.rebuilt, o.unknown = !o.rebuilt, s.oneIn(3)
	},
	"take a used server": func(s *story) {
		o := s.add(profileType)
		o.raidLevel, o.initialize, o.unknown = "RAID1", true, s.oneIn(3)
		s.env.Sim.AddOldLogicalDrives(s.serverIn(o.bay), "Embedded", s.name("old"))
	},
}

const outsidePrefix = "outside"

// outsideChanges may be refused by the appliance, and then change nothing.
var outsideChanges = map[string]func(*story){
	"start a server": func(s *story) {
		if o := s.pick(profileType); o.bay > 0 {
			s.attempt(http.MethodPut, s.serverIn(o.bay)+"/powerState", jsondoc.Object{"powerState": "On", "powerControl": "MomentaryPress"})
			delete(s.neverUsed, o.name)
		}
	},
	"delete": func(s *story) { s.attempt(http.MethodDelete, s.uriOf(s.pick(typeNames...)), nil) },
	"attach a volume": func(s *story) {
		volume := s.env.Resource(volumeType)
		s.env.ExpectSuccess(volume.Apply(fmt.Sprintf("name = %q\ntemplate_uri = %q", s.name(outsidePrefix), s.volumeTemplate)))
		s.changeProfile(func(doc jsondoc.Object) {
			appendTo(doc.Object("sanStorage"), "volumeAttachments",
				s.env.JSON(`{"id": %d, "volumeUri": %q, "lunType": "Auto", "storagePaths": [{"connectionId": 1, "isEnabled": true}]}`, s.numbers+1, volume.URI()))
		})
	},
	"add a JBOD": func(s *story) {
		s.changeProfile(func(doc jsondoc.Object) {
			storage := doc.Object("localStorage")
			appendTo(storage, "sasLogicalJBODs", s.env.JSON(`{"id": %d, "name": %q, "deviceSlot": "Mezz 1", "numPhysicalDrives": 1, "driveTechnology": "SasHdd"}`,
				len(storage.Objects("sasLogicalJBODs"))+1, s.name(outsidePrefix)))
		})
	},
	"use from another state": func(s *story) {
		network, volume := s.uriOf(s.pick(networkType)), s.uriOf(s.pick(volumeType))
		if network == "" || volume == "" {
			return
		}
		s.env.Resource(profileType).Apply(
			fmt.Sprintf("name = %q\nhardware_name = %q\npower_state = \"on\"", s.name(outsidePrefix), simulator.BladeName(1, s.freeBay())) +
				acctest.Block("connection_settings",
					acctest.Block("connections", "id = 1", `function_type = "FibreChannel"`, fmt.Sprintf("network_uri = %q", s.san)),
					acctest.Block("connections", "id = 2", fmt.Sprintf("network_uri = %q", network))) +
				acctest.Block("san_storage", "manage_san_storage = true", `host_os_type = "VMware (ESXi)"`) +
				acctest.Block("volume_attachments", "id = 1", fmt.Sprintf("volume_uri = %q", volume), acctest.Block("storage_paths", "connection_id = 1")))
	},
}

func appendTo(doc jsondoc.Object, key string, element jsondoc.Object) {
	doc.SetObjects(key, append(doc.Objects(key), element))
}

func (s *story) serverIn(bay int) string {
	return s.env.Sim.URI(simulator.HardwarePath, simulator.BladeName(1, bay))
}

func (s *story) changeProfile(edit func(jsondoc.Object)) {
	if uri := s.uriOf(s.pick(profileType)); s.env.Sim.Get(uri) != nil {
		doc := s.env.Get(uri)
		edit(doc)
		s.attempt(http.MethodPut, uri, doc)
	}
}

func (s *story) attempt(method, uri string, body jsondoc.Value) {
	if uri != "" {
		s.t.Logf("%s %s: %v", method, uri, s.env.Attempt(method, uri, body))
	}
}
