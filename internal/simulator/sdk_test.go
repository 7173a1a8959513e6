package simulator

import (
	"errors"
	"fmt"
	"sync"
	"testing"

	"github.com/HewlettPackard/oneview-golang/ov"
)

// HPE's SDK sleeps for 10 seconds after each poll of a task, so the three
// stories run at once, each with a client of its own.
func TestHPESDKAsAnIndependentClient(t *testing.T) {
	if testing.Short() {
		t.Skip("the SDK sleeps between polls")
	}
	t.Parallel()
	r := newRig(t, Switches{})
	r.listen()
	var stories sync.WaitGroup
	for collection, story := range map[string]func(*ov.OVClient) error{
		EthernetNetworksPath: sdkNetwork, TemplatesPath: sdkTemplate, ProfilesPath: sdkProfile,
	} {
		client := new(ov.OVClient).NewOVClient(Username, Password, "LOCAL", r.URL(), false, DefaultAPIVersion, "*")
		stories.Go(func() {
			if err := errors.Join(story(client), client.SessionLogout()); err != nil {
				t.Errorf("%s: %v", collection, err)
			}
			equal(t, "left in "+collection, len(r.List(collection)), 0)
		})
	}
	stories.Wait()
	equal(t, "open sessions, the rig's included", r.OpenSessions(), 1)
}

func sdkNetwork(client *ov.OVClient) error {
	if err := client.CreateEthernetNetwork(ov.EthernetNetwork{
		Name: "lan", VlanId: 10, Type: "ethernet-networkV4",
	}); err != nil {
		return err
	}
	if network, err := client.GetEthernetNetworkByName("lan"); err != nil || network.VlanId != 10 {
		return errors.Join(err, fmt.Errorf("read %+v", network))
	}
	return client.DeleteEthernetNetwork("lan")
}

func sdkTemplate(client *ov.OVClient) error {
	hardwareType, typeErr := client.GetServerHardwareTypeByName(BladeTypeName)
	group, groupErr := client.GetEnclosureGroupByName(EnclosureGroupName)
	if err := errors.Join(typeErr, groupErr); err != nil {
		return err
	}
	if err := client.CreateProfileTemplate(ov.ServerProfile{
		Name: "t", Type: "ServerProfileTemplateV8", ServerHardwareTypeURI: hardwareType.URI, EnclosureGroupURI: group.URI,
	}); err != nil {
		return err
	}
	if template, err := client.GetProfileTemplateByName("t"); err != nil || template.Affinity != "Bay" {
		return errors.Join(err, fmt.Errorf("read %+v", template))
	}
	return client.DeleteProfileTemplate("t")
}

func sdkProfile(client *ov.OVClient) error {
	server, err := client.GetServerHardwareByName(BladeName(1, 1))
	if err != nil {
		return err
	}
	if err := client.SubmitNewProfile(ov.ServerProfile{
		Name: "p", Type: "ServerProfileV12", ServerHardwareURI: server.URI,
		ConnectionSettings: ov.ConnectionSettings{Connections: []ov.Connection{{ID: 1, FunctionType: "Ethernet"}}},
		LocalStorage: ov.LocalStorageOptions{
			SasLogicalJBODs: []ov.LogicalJbod{{ID: 1, Name: "data", NumPhysicalDrives: 2, DriveTechnology: "SasSsd"}},
		},
	}, ov.ForceIgnoreNone); err != nil {
		return err
	}
	profile, err := client.GetProfileByName("p")
	jbods := profile.LocalStorage.SasLogicalJBODs
	if err != nil || len(jbods) != 1 || jbods[0].SasLogicalJBODUri == "" {
		return errors.Join(err, fmt.Errorf("read %+v", profile))
	}
	return client.DeleteProfile("p")
}
