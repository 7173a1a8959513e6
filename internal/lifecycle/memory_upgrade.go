package lifecycle

import (
	"regexp"
	"strconv"

	"terraform-provider-oneview/internal/impact"
)

// Release 12.0.0 kept what an object holds as sentences, in these forms.
var (
	oldController = regexp.MustCompile(`^the disks on the controller in (.*)$`)
	oldDrive      = regexp.MustCompile(`^logical drive (".*") in (.*) \((?:no RAID level|(\w+)), (\d+) x `)
	oldJBOD       = regexp.MustCompile(`^JBOD (".*") in (.*) \((?:raw disks|logical drive, (?:no RAID level|(\w+))), (\d+) x `)
	oldVolume     = regexp.MustCompile(`^SAN volume ".*" \(not permanent, (.*)\)$`)
)

// upgrade turns those sentences into data.
func (m *memory) upgrade() {
	if m.Contents == nil {
		return
	}
	m.Data = []impact.Datum{}
	for _, sentence := range m.Contents {
		if match := oldController.FindStringSubmatch(sentence); match != nil {
			m.Data = append(m.Data, impact.Datum{Type: impact.ControllerDatum, Slot: match[1]})
		} else if match := oldDrive.FindStringSubmatch(sentence); match != nil {
			m.Data = append(m.Data, oldDisks(impact.LogicalDriveDatum, match))
		} else if match := oldJBOD.FindStringSubmatch(sentence); match != nil {
			m.Data = append(m.Data, oldDisks(impact.JBODDatum, match))
		} else if match := oldVolume.FindStringSubmatch(sentence); match != nil {
			m.Data = append(m.Data, impact.Datum{Type: impact.VolumeDatum, URI: match[1]})
		}
	}
	m.Contents, m.DataIsPartial = nil, true
}

func oldDisks(datumType string, match []string) impact.Datum {
	name, _ := strconv.Unquote(match[1]) // It was written with %q.
	drives, _ := strconv.ParseInt(match[4], 10, 64)
	return impact.Datum{Type: datumType, Name: name, Slot: match[2], RAIDLevel: match[3], Drives: drives}
}

// upgradeServerNotes reads the two notes in which release 12.0.0 marked a server's takeover.
func (m *memory) upgradeServerNotes() {
	if m.Notes["read"] != nil && m.Notes["own"] == nil {
		m.FromLegacy = true
	}
	delete(m.Notes, "read")
	delete(m.Notes, "own")
}
