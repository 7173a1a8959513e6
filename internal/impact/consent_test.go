package impact

import "testing"

func outcome(v Verdict) string {
	switch [3]int{len(v.Allowed), len(v.Refused), len(v.Unsure)} {
	case [3]int{1, 0, 0}:
		return "allowed"
	case [3]int{0, 1, 0}:
		return "refused"
	case [3]int{0, 0, 1}:
		return "unsure"
	}
	return "not sorted once"
}

func TestConsent(t *testing.T) {
	loss, stop, cut := Item{Kind: DataLoss}, Item{Kind: Stop}, Item{Kind: CutOff}
	reset, all := Item{Kind: Stop, NeedsForce: true}, Consent{DataLoss: true, PowerOff: Force, Destroy: true}
	for name, c := range map[string]struct {
		item           Item
		consent        Consent
		write, destroy string
	}{
		"loss":                      {loss, Consent{}, "refused", "refused"},
		"loss, allow_data_loss":     {loss, Consent{DataLoss: true}, "allowed", "allowed"},
		"loss, power_off":           {loss, Consent{PowerOff: Force}, "refused", "refused"},
		"loss, named":               {loss, Consent{Destroy: true}, "refused", "allowed"},
		"stop":                      {stop, Consent{}, "refused", "refused"},
		"stop, allow_data_loss":     {stop, Consent{DataLoss: true}, "refused", "refused"},
		"stop, graceful":            {stop, Consent{PowerOff: Graceful}, "allowed", "allowed"},
		"stop, named, but never":    {stop, Consent{PowerOff: Never, Destroy: true}, "refused", "refused"},
		"reset, graceful":           {reset, Consent{PowerOff: Graceful}, "refused", "refused"},
		"reset, named":              {reset, Consent{Destroy: true}, "refused", "refused"},
		"reset, force":              {reset, Consent{PowerOff: Force}, "allowed", "allowed"},
		"cut, allow_data_loss":      {cut, Consent{DataLoss: true}, "allowed", "refused"},
		"cut, named":                {cut, Consent{Destroy: true}, "refused", "allowed"},
		"asked for":                 {Item{Kind: CutOff, Asked: true}, Consent{}, "allowed", "refused"},
		"forecast":                  {Item{Kind: Stop, Unsure: true}, Consent{}, "unsure", "refused"},
		"forecast, with consent":    {Item{Kind: Stop, Unsure: true}, all, "allowed", "allowed"},
		"no consent will do for it": {Item{Kind: DataLoss, Instead: "Cancel it"}, all, "refused", "refused"},
	} {
		write, destroy := outcome(JudgeWrite(Impact{c.item}, c.consent)), outcome(JudgeDestroy(Impact{c.item}, c.consent))
		if write != c.write || destroy != c.destroy {
			t.Errorf("%s: a write is %s and a destroy %s, want %s and %s", name, write, destroy, c.write, c.destroy)
		}
	}
}

func TestNameAllowsOnlyAGracefulStop(t *testing.T) {
	if got := (Consent{Destroy: true}).Power(); got != Graceful {
		t.Errorf("power_off is %q", got)
	}
}
