package hardware

import (
	"slices"

	"terraform-provider-oneview/internal/simulator/core"
	"terraform-provider-oneview/internal/simulator/rest"
)

const longestRoomSide = 50_000 // in millimetres

var (
	rackShape = core.Record(core.ResourceFields, core.Texts("uuid id model partNumber serialNumber"),
		core.Integers("uHeight height width depth thermalLimit"),
		core.Sections("rackMounts", core.Link("mountUri", core.AnyCollection), core.Texts("location"),
			core.Integers("topUSlot uHeight relativeOrder")))
	dataCenterShape = core.Record(core.ResourceFields, core.Texts("uuid id currency"),
		core.Integers("width depth defaultPowerLineVoltage coolingCapacity"),
		core.Numbers("deratingPercentage costPerKilowattHour coolingMultiplier"),
		core.Enum("deratingType", "NaJp Custom None"),
		core.Sections("contents", core.Link("resourceUri", rest.RacksPath), core.Numbers("x y rotation")))
)

func (s *Family) servePlaces() {
	s.ServeCRUD(&core.CRUD{
		Kind:        core.Kind{Path: rest.RacksPath, Shape: rackShape, DeleteNeedsETag: true},
		Synchronous: true, Prepare: s.prepareRack, CleanUp: s.takeOutOfRooms,
	})
	s.ServeCRUD(&core.CRUD{
		Kind:        core.Kind{Path: rest.DataCentersPath, Shape: dataCenterShape, DeleteNeedsETag: true},
		Synchronous: true, Prepare: s.prepareDataCenter,
	})
}

func (s *Family) prepareRack(_, doc core.Object) error {
	doc.Fill(core.Object{
		"uHeight": 42, "height": 2004, "width": 600, "depth": 1000, "thermalLimit": nil,
		"model": nil, "partNumber": nil, "serialNumber": nil, "rackMounts": []any{},
	})
	type place struct {
		side string
		unit int
	}
	filled := map[place]bool{}
	for _, mount := range doc.Objects("rackMounts") {
		mount.Fill(core.Object{"location": "CenterFront", "relativeOrder": -1})
		top, height := mount.Number("topUSlot"), mount.Number("uHeight")
		if top > doc.Number("uHeight") || top < height {
			return core.Invalid("INVALID_RACK_POSITION", "%s does not fit in the rack.", mount.Text("mountUri"))
		}
		for below := range height {
			at := place{mount.Text("location"), top - below}
			if filled[at] {
				return core.Invalid("INVALID_RACK_POSITION", "Two devices fill unit %d.", at.unit)
			}
			filled[at] = true
		}
	}
	return s.checkPlacedOnce(doc, "rackMounts", "mountUri")
}

func (s *Family) prepareDataCenter(_, doc core.Object) error {
	for _, side := range []string{"width", "depth"} {
		if doc.Number(side) < 1 || doc.Number(side) > longestRoomSide {
			return core.Invalid("INVALID_DIMENSION", "The %s must be from 1 to %d mm.", side, longestRoomSide)
		}
	}
	doc.Fill(core.Object{
		"deratingType": "NaJp", "deratingPercentage": 20, "defaultPowerLineVoltage": 220, "coolingMultiplier": 1.5,
		"coolingCapacity": nil, "costPerKilowattHour": nil, "currency": nil, "contents": []any{},
	})
	for _, rack := range doc.Objects("contents") {
		rack.Fill(core.Object{"x": 0, "y": 0, "rotation": 0})
	}
	return s.checkPlacedOnce(doc, "contents", "resourceUri")
}

// checkPlacedOnce refuses what is in the list twice, or in that of another rack or room.
func (s *Family) checkPlacedOnce(doc core.Object, list, key string) error {
	placed := doc.Objects(list)
	for _, other := range s.Members(core.CollectionOf(doc.URI())) {
		if other.URI() != doc.URI() {
			placed = append(placed, other.Objects(list)...)
		}
	}
	if twice := core.Duplicate(placed, key); twice != "" {
		return core.Invalid("ALREADY_PLACED", "%s has a place already.", twice)
	}
	return nil
}

func (s *Family) takeOutOfRooms(rack core.Object) {
	isRack := func(placed core.Object) bool { return placed.Text("resourceUri") == rack.URI() }
	for _, room := range s.Members(rest.DataCentersPath) {
		if contents := room.Objects("contents"); slices.ContainsFunc(contents, isRack) {
			s.Change(room.URI(), core.Object{"contents": slices.DeleteFunc(contents, isRack)})
		}
	}
}
