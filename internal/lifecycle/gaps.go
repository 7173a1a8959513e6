package lifecycle

import (
	"fmt"

	"terraform-provider-oneview/internal/mapper"
)

// Vanished returns the precious lists that had elements at the last read, and
// that change.Before lacks.
func (c *Change[M]) Vanished() (vanished []mapper.Precious) {
	if !c.Creating() {
		_, vanished = c.mapper.Holdings(c.Before, c.memory.Holding)
	}
	return vanished
}

// checkGaps refuses to send a gap in a reply back.
func checkGaps[M Model](change *Change[M]) error {
	if vanished := change.Vanished(); len(vanished) > 0 && change.Writes() {
		return fmt.Errorf("%s Sending this document back could delete them.\n\n"+
			"Nothing was changed. Refresh the object in OneView and apply again", vanishedDetail(vanished))
	}
	return nil
}
