package tenant

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/simulator"
)

const (
	subnetsPath      = simulator.SubnetsPath
	rangesPath       = simulator.RangesPath
	usersPath        = simulator.UsersPath
	labelsPath       = simulator.LabelAssignmentsPath
	scopesOfPath     = simulator.ScopesPath + "/resources"
	snmpUsersPath    = simulator.SNMPv3UsersPath
	certificatesPath = simulator.ServerCertificatesPath
	v3TrapsPath      = simulator.SNMPv3DestinationsPath
	v1TrapsPath      = simulator.SNMPv1DestinationsPath
)

// A kind is a collection in which a test may create objects.
type kind struct {
	path string
	// names has the dotted paths in a request that name something new. Arrays on
	// the way are entered. The first is the object's own name.
	names []string
	// applianceWide needs [Settings.ApplianceSettings].
	applianceWide bool
	// reconfigures is the collection of the hardware that such an object changes.
	reconfigures string
	// device is what must be lent for such an object to be added.
	device DeviceKind
	// postedTo is a pattern for where a create goes, if not to the collection.
	postedTo string
}

// needsReceipt is true if a sweep may not find such an object by its name: a
// device names itself, and the trust store cannot be listed.
func (k kind) needsReceipt() bool { return k.device != "" || k.path == certificatesPath }

func (k kind) takesPostAt(uri string) bool {
	matches, _ := path.Match(cmp.Or(k.postedTo, k.path), uri) // The patterns are constants.
	return matches
}

var (
	byName       = []string{"name"}
	profileNames = []string{
		"name", "localStorage.sasLogicalJBODs.name", "sanStorage.volumeAttachments.volume.properties.name",
	}
)

// kinds is in the order of deletion. What is not here cannot be made.
var kinds = []kind{
	{path: simulator.ClusterProfilesPath, names: byName},
	{path: simulator.HypervisorManagersPath, device: VCenter},
	{path: certificatesPath, names: []string{"certificateDetails.aliasName", "name"}, applianceWide: true},
	{path: simulator.ProfilesPath, names: profileNames},
	{path: simulator.TemplatesPath, names: profileNames},
	{path: simulator.JBODsPath, names: byName},
	{path: simulator.VolumesPath, names: []string{"properties.name", "name"}},
	{path: simulator.VolumeTemplatesPath, names: byName},
	{path: simulator.StorageSystemsPath, device: Array},
	{path: simulator.HardwarePath, device: ILO},
	{path: simulator.RackManagersPath, device: RackManager},
	{path: simulator.EnclosuresPath, names: byName, device: OnboardAdministrator},
	{path: simulator.UplinkSetsPath, names: byName, reconfigures: simulator.LogicalInterconnectsPath},
	{path: simulator.LogicalEnclosuresPath, names: byName, reconfigures: simulator.EnclosuresPath},
	{path: simulator.EnclosureGroupsPath, names: byName},
	{path: simulator.InterconnectGroupsPath, names: byName},
	{path: simulator.SASLogicalInterconnectGroupsPath, names: byName},
	{path: simulator.SwitchGroupsPath, names: byName},
	{path: simulator.NetworkSetsPath, names: byName},
	{path: simulator.EthernetNetworksPath, names: byName},
	{path: simulator.FCNetworksPath, names: byName},
	{path: simulator.FCoENetworksPath, names: byName},
	{path: simulator.FirmwarePath, names: []string{"customBaselineName"}},
	{path: simulator.RepositoriesPath, names: []string{"repositoryName"}, device: Repository},
	// A request with an SNMP user is for a Cisco instead.
	{path: simulator.SANManagersPath, device: Brocade, postedTo: simulator.SANProvidersPath + "/*/device-managers"},
	{path: simulator.DataCentersPath, names: byName},
	{path: simulator.RacksPath, names: byName},
	{path: rangesPath, names: byName, applianceWide: true},
	{path: subnetsPath, names: byName, applianceWide: true},
	{path: v1TrapsPath, names: []string{"communityString"}, applianceWide: true},
	{path: v3TrapsPath, applianceWide: true},
	{path: snmpUsersPath, names: []string{"userName"}, applianceWide: true},
	{path: usersPath, names: []string{"userName"}, applianceWide: true},
	{path: simulator.ScopesPath, names: byName},
}

// nameKeys are where a reply has an object's own name.
var nameKeys = []string{"name", "userName", "communityString"}

func nameKeyOf(doc jsondoc.Object) string {
	if doc.String("userName") != "" && doc.String("name") == "" {
		return "userName"
	}
	return "name"
}

func nameOf(doc jsondoc.Object) string { return doc.String(nameKeyOf(doc)) }

// settingsWrittenBy has the method that writes each of the appliance's single settings.
var settingsWrittenBy = map[string]string{
	simulator.SSHAccessPath:     "PUT",
	simulator.TimeAndLocalePath: "POST",
}

// kindOf also returns the object that a path names or is below, if any.
func kindOf(uri string) (_ kind, object string) {
	for _, k := range kinds {
		if uri == k.path || k.takesPostAt(uri) {
			return k, ""
		}
		if rest, ok := strings.CutPrefix(uri, k.path+"/"); ok {
			id, _, _ := strings.Cut(rest, "/")
			return k, k.path + "/" + id
		}
	}
	objectDepth := 4 // "", "rest", the collection and the id
	if strings.HasPrefix(uri, path.Dir(simulator.ManagedSANsPath)+"/") {
		objectDepth++
	}
	if parts := strings.Split(uri, "/"); len(parts) >= objectDepth {
		object = strings.Join(parts[:objectDepth], "/")
	}
	return kind{}, object
}

// cutAbout splits the path of an object's labels or scopes from the object's URI.
func cutAbout(whole string) (about, uri string) {
	for _, about := range []string{labelsPath, scopesOfPath} {
		if strings.HasPrefix(whole, about+"/") {
			return about, strings.TrimPrefix(whole, about)
		}
	}
	return "", whole
}

// isCatalogue is true of what comes with an appliance, and belongs to nobody.
// Server hardware types do not: an owner names them.
func isCatalogue(uri string) bool {
	collection := path.Dir(uri)
	return strings.HasSuffix(collection, "-types") && collection != simulator.HardwareTypesPath ||
		slices.Contains([]string{
			"/rest/roles", "/rest/drives", simulator.LabelsPath, simulator.SANProvidersPath, simulator.TasksPath,
		}, collection)
}
