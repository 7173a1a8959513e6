package impact

import (
	"testing"

	"terraform-provider-oneview/internal/oneview"
)

func TestVolumeOfADestroyedProfile(t *testing.T) {
	for name, c := range map[string]struct {
		permanent, made bool
		want            []string
	}{
		"not permanent": {false, false, []string{"not permanent"}},
		"left behind":   {true, true, []string{"left on the array"}},
		"only attached": {true, false, nil},
	} {
		volume := Detached{Volume: oneview.Volume{Name: "data", Permanent: c.permanent}, Made: c.made}
		expectItems(t, name, volume.Removal(), c.want...)
	}
}

func TestDetachmentOfAVolume(t *testing.T) {
	for _, c := range []struct {
		asked       bool
		power, want string
	}{{true, "On", "allowed"}, {false, "On", "refused"}, {false, "Off", "refused"}} {
		if got := outcome(JudgeWrite(Detached{Asked: c.asked}.Detachment(serverThatIs(c.power)), Consent{})); got != c.want {
			t.Errorf("%+v: it is %s", c, got)
		}
	}
	expectItems(t, "asked, and off", Detached{Asked: true}.Detachment(serverThatIs("Off")))
}
