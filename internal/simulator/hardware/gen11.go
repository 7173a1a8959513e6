package hardware

import (
	"fmt"
	"strings"

	"terraform-provider-oneview/internal/simulator/core"
)

// The Gen11 part of the inventory. The rack servers come with the default number of
// racks, and the frame with the default number of frames, so that other sizes are exact.
const (
	Gen11RackTypeName  = "DL380 Gen11 1"
	Gen11BladeTypeName = "SY 480 Gen11 1"
	// Gen11Frame follows the spare frame.
	Gen11Frame = DefaultFrames + 2
	// Gen11Servers is the number of rack servers, and of blades.
	Gen11Servers = 2
)

// Gen11RackServerName names a Gen11 rack server, counting from 1. It is the address of its iLO.
func Gen11RackServerName(n int) string { return fmt.Sprintf("192.0.2.%d", 200+n) }

// ConfiguredFrames are the frames of the inventory that are in a logical enclosure.
func (s *Family) ConfiguredFrames() (frames []int) {
	for frame := 1; frame <= s.Options.Frames; frame++ {
		frames = append(frames, frame)
	}
	if s.Options.Frames == DefaultFrames {
		frames = append(frames, Gen11Frame)
	}
	return frames
}

func (s *Family) addGen11() {
	facts := core.Object{
		"mpModel": "iLO6", "mpFirmwareVersion": "1.70", "processorType": "Intel(R) Xeon(R) Gold 6426Y",
		"processorSpeedMhz": 2500,
	}
	if s.Options.RackServers == DefaultRackServers {
		rack := rackType().Set(core.Object{"model": "ProLiant DL380 Gen11", "family": "U54"})
		s.addGen11Type(Gen11RackTypeName, rack)
		for n := 1; n <= Gen11Servers; n++ {
			s.addServer(Gen11RackServerName(n), Gen11RackTypeName, Gen11RackServerName(n), rackPlacement()).Set(facts)
		}
	}
	if s.Options.Frames == DefaultFrames {
		s.addGen11Type(Gen11BladeTypeName, bladeType("Synergy 480 Gen11", "I45", "HalfHeight"))
		s.addFrame(Gen11Frame)
		for bay := 1; bay <= Gen11Servers; bay++ {
			s.addBlade(Gen11Frame, bay, Gen11BladeTypeName).Set(facts)
		}
	}
}

func (s *Family) addGen11Type(name string, doc core.Object) {
	hardwareType := s.addHardwareType(name, doc)
	hardwareType.Set(core.Object{"generation": "Gen11"})
	hardwareType.Child("storageCapabilities").Set(core.Object{
		"raidLevels":        strings.Fields("RAID0 RAID1 RAID1Triple RAID10 RAID10Triple RAID5 RAID50 RAID6 RAID60"),
		"driveTechnologies": strings.Fields("SasHdd SataHdd SasSsd SataSsd NvmeSsd"),
	})
}
