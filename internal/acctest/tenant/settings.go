package tenant

import (
	"cmp"
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"
)

// The environment variables that hold the [Settings].
const (
	EnvPrefix               = "ONEVIEW_TEST_PREFIX"
	EnvSpareServers         = "ONEVIEW_TEST_SPARE_SERVERS"
	EnvSpareDriveEnclosures = "ONEVIEW_TEST_SPARE_DRIVE_ENCLOSURES"
	EnvSpareDevices         = "ONEVIEW_TEST_SPARE_DEVICES"
	EnvStandIns             = "ONEVIEW_TEST_STAND_INS"
	EnvApplianceSettings    = "ONEVIEW_TEST_APPLIANCE_SETTINGS"
)

const defaultPrefix = "tfacc"

// A prefix must suit every kind of name, and user names are the strictest.
var validPrefix = regexp.MustCompile(`^[a-z][a-z0-9]{0,11}$`)

// Settings say what the appliance's owner lets the tests do.
type Settings struct {
	// Prefix starts the name of all that the tests make.
	Prefix string
	// SpareServers and SpareDriveEnclosures are names or URIs. The tests wipe them.
	SpareServers, SpareDriveEnclosures []string
	// SpareDevices may be added to the appliance, reconfigured, wiped and removed.
	SpareDevices []Device
	// StandIns maps other names in the simulator's inventory to names on the appliance.
	StandIns map[string]string
	// ApplianceSettings lets the tests change what concerns the whole appliance.
	ApplianceSettings bool
}

// SettingsFromEnvironment reads the ONEVIEW_TEST_* variables.
func SettingsFromEnvironment() (settings Settings, err error) {
	word := func(variable, byDefault string) string {
		return cmp.Or(strings.ToLower(strings.TrimSpace(os.Getenv(variable))), byDefault)
	}
	settings = Settings{
		Prefix:       word(EnvPrefix, defaultPrefix),
		SpareServers: entries(EnvSpareServers), SpareDriveEnclosures: entries(EnvSpareDriveEnclosures),
		StandIns: map[string]string{},
	}
	for _, entry := range entries(EnvStandIns) {
		simulated, actual, _ := strings.Cut(entry, "=")
		settings.StandIns[strings.TrimSpace(simulated)] = strings.TrimSpace(cmp.Or(actual, simulated))
	}
	if settings.ApplianceSettings, err = strconv.ParseBool(word(EnvApplianceSettings, "false")); err != nil {
		return settings, fmt.Errorf("%s is %q, and must be true or false", EnvApplianceSettings, os.Getenv(EnvApplianceSettings))
	}
	settings.SpareDevices, err = parseDevices(os.Getenv(EnvSpareDevices))
	return settings, err
}

// entries splits at semicolons and line ends, since a blade's name has a comma.
func entries(variable string) (list []string) {
	for entry := range strings.FieldsFuncSeq(os.Getenv(variable), func(r rune) bool { return r == ';' || r == '\n' }) {
		if entry = strings.TrimSpace(entry); entry != "" {
			list = append(list, entry)
		}
	}
	return list
}
