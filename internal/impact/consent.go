package impact

// PowerOff says what may be done when a change needs a running server off.
type PowerOff string

// The values of power_off. Unset, it is "".
const (
	Never    PowerOff = "never"
	Graceful PowerOff = "graceful"
	Force    PowerOff = "force"
)

// Consent is what the user has allowed for one write.
type Consent struct {
	DataLoss bool     `json:"allow_data_loss,omitempty"`
	PowerOff PowerOff `json:"power_off,omitempty"`
	// Destroy is true if the write is a destroy, and ov_allow_destroy names the object.
	Destroy bool `json:"allow_destroy,omitempty"`
}

// Power is the power_off that is in effect.
func (c Consent) Power() PowerOff {
	switch {
	case c.PowerOff != "":
		return c.PowerOff
	case c.Destroy:
		return Graceful
	}
	return Never
}

// Verdict sorts an impact by what becomes of each item.
type Verdict struct {
	// Allowed happens, or may. Refused stops the write. Unsure has the forecasts
	// for which there is no consent.
	Allowed, Refused, Unsure Impact
}

// Add merges the verdict on another part of the same change.
func (v *Verdict) Add(other Verdict) {
	v.Allowed = append(v.Allowed, other.Allowed...)
	v.Refused = append(v.Refused, other.Refused...)
	v.Unsure = append(v.Unsure, other.Unsure...)
}

// JudgeWrite judges a create, an update or an action.
func JudgeWrite(harm Impact, consent Consent) (verdict Verdict) {
	for _, item := range harm {
		switch {
		case item.Instead == "" && consent.allowsInWrite(item):
			verdict.Allowed = append(verdict.Allowed, item)
		case item.Unsure:
			verdict.Unsure = append(verdict.Unsure, item)
		default:
			verdict.Refused = append(verdict.Refused, item)
		}
	}
	return verdict
}

func (c Consent) allowsInWrite(item Item) bool {
	switch {
	case item.Asked:
		return true
	case item.Kind == Stop:
		return c.allowsStop(item)
	}
	return c.DataLoss
}

// JudgeDestroy judges a destroy, or the first half of a replacement. A resource
// that leaves the configuration asks for nothing, since that is also what a
// changed key or a typo looks like.
func JudgeDestroy(harm Impact, consent Consent) (verdict Verdict) {
	for _, item := range harm {
		if item.Instead == "" && consent.allowsInDestroy(item) {
			verdict.Allowed = append(verdict.Allowed, item)
		} else {
			verdict.Refused = append(verdict.Refused, item)
		}
	}
	return verdict
}

func (c Consent) allowsInDestroy(item Item) bool {
	switch item.Kind {
	case Stop:
		return c.allowsStop(item)
	case DataLoss:
		return c.DataLoss || c.Destroy
	}
	return c.Destroy
}

func (c Consent) allowsStop(item Item) bool {
	if item.NeedsForce {
		return c.Power() == Force
	}
	return c.Power() != Never
}
