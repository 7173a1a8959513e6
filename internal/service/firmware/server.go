package firmware

import (
	"context"
	"errors"
	"fmt"
	"path"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/lookup"
	"terraform-provider-oneview/internal/mapper"
	"terraform-provider-oneview/internal/oneview"
)

var (
	installedColumns = attrs.Table{
		{Name: "name", Path: "componentName", Description: "Name of the component."},
		{Name: "location", Path: "componentLocation", Description: "Where it is in the server."},
		{Name: "version", Path: "componentVersion", Description: "Version that is installed."},
	}
	updateColumns = attrs.Table{
		installedColumns[0], installedColumns[1],
		{Name: "installed_version", Path: "installedVersion", Description: "Version that is installed."},
		{Name: "baseline_version", Path: "baselineVersion", Description: "Version that the baseline has."},
	}
)

type serverFirmwareModel struct {
	lifecycle.Base
	Server       types.String `tfsdk:"server"                ov:"-"`
	BaselineURI  types.String `tfsdk:"firmware_baseline_uri" ov:"-"`
	InstallState types.String `tfsdk:"install_state"         ov:"serverSettings.firmwareAndDriversInstallState.installState"`
	AgentMode    types.String `tfsdk:"agent_mode"            ov:"serverSettings.hpSmartUpdateToolStatus.mode"`
	Components   types.List   `tfsdk:"components"            ov:"-"`
	Outdated     types.Bool   `tfsdk:"update_required"       ov:"-"`
	Updates      types.List   `tfsdk:"updates"               ov:"-"`
}

func serverFirmwareDataSource() func() datasource.DataSource {
	find := func(ctx context.Context, c *client.Client, config *serverFirmwareModel) (jsondoc.Object, error) {
		return oneview.FindServer(ctx, c, config.Server.ValueString())
	}
	return lookup.OneBy(lifecycle.Resource[*serverFirmwareModel]{
		Name: "server_firmware", Kind: oneview.Servers, Read: readServerFirmware,
		Schema: schema.Schema{Attributes: attrs.Map{
			"server":                lifecycle.ServerArgument(),
			"firmware_baseline_uri": attrs.URI("URI of the service pack to compare with. Default: its profile's, if that has one.", oneview.FirmwareBundles.Collection),
			"install_state":         attrs.ReadOnlyString("How far an online installation has come, such as `Staged`, `InstalledPendingReboot` or `Activated`."),
			"agent_mode":            attrs.ReadOnlyString("Mode of Smart Update Tools on the host, such as `AutoDeploy`."),
			"components":            installedColumns.Attribute("The firmware that is installed."),
			"update_required":       attrs.ReadOnlyBool("Whether the baseline would update anything. It is null with no baseline."),
			"updates":               updateColumns.Attribute("What the baseline would update."),
		}},
	}, find, lookup.Differences{
		Description: "Reports a server's firmware, and what a baseline would update. The comparison needs Gen10 or later.",
		Arguments:   []string{"server", "firmware_baseline_uri"},
	})
}

func readServerFirmware(
	ctx context.Context, in lifecycle.Reading[*serverFirmwareModel], live *serverFirmwareModel,
) (*serverFirmwareModel, error) {
	inventory, err := in.Client.Get(ctx, live.URI.ValueString()+"/firmware")
	if err == nil {
		live.Components, err = installedColumns.ReadAt(inventory, "components")
	}
	if err != nil {
		return nil, fmt.Errorf("reading its firmware: %w", client.Aside(err))
	}
	baseline, _ := attrs.CleanURI(in.Known.BaselineURI.ValueString(), oneview.FirmwareBundles.Collection)
	if baseline == "" {
		profile, err := oneview.Read[oneview.Profile](ctx, in.Client.GetShared, in.Doc.String("serverProfileUri"))
		if baseline = profile.Firmware.BaselineURI; err != nil || baseline == "" {
			return live, err
		}
	}
	found, err := compare(ctx, in.Client, in.Doc, baseline)
	if err != nil {
		return nil, err
	}
	var updates []jsondoc.Object
	for _, component := range found.Components {
		if component.Outdated {
			updates = append(updates, component.Doc)
		}
	}
	live.BaselineURI, live.Outdated = mapper.StringOrNull(baseline), types.BoolPointerValue(found.Outdated)
	live.Updates, err = updateColumns.Read(updates, func(int) string { return "componentMappingList" })
	return live, err
}

// comparison is what OneView says of a server and a baseline.
type comparison struct {
	Outdated   *bool `ov:"serverFirmwareUpdateRequired"`
	Components []struct {
		Outdated bool `ov:"componentFirmwareUpdateRequired"`
		Doc      jsondoc.Object
	} `ov:"componentMappingList"`
}

func compare(ctx context.Context, c *client.Client, server jsondoc.Object, baselineURI string) (comparison, error) {
	var found comparison
	question := jsondoc.Object{"firmwareBaselineId": path.Base(baselineURI), "serverUUID": server["uuid"]}
	reply, err := c.Ask(ctx, oneview.Servers.Collection+"/firmware-compliance", question)
	if err == nil {
		found, err = jsondoc.View[comparison](reply)
	}
	if err == nil && found.Outdated == nil {
		err = errors.New("the reply lacks serverFirmwareUpdateRequired")
	}
	if err != nil {
		return found, fmt.Errorf("comparing its firmware with %s: %w", baselineURI, client.Aside(err))
	}
	return found, nil
}
