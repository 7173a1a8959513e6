package profile

import (
	"cmp"
	"context"
	"fmt"
	"net/url"

	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/service/enclosure"
	"terraform-provider-oneview/internal/service/hardware"
)

// transform has the appliance adapt an existing profile or template to another
// hardware type or enclosure group, if the change sets one.
func transform[M lifecycle.Model](ctx context.Context, change *lifecycle.Change[M], declared *settings) error {
	declaredType, _ := hardware.Types.URI(declared.HardwareTypeURI.ValueString())
	hardwareType, group := change.Doc.String("serverHardwareTypeUri"), change.Doc.String("enclosureGroupUri")
	if hardwareType == change.Before.String("serverHardwareTypeUri") {
		hardwareType = cmp.Or(declaredType, hardwareType)
	}
	if change.Creating() || hardwareType == change.Before.String("serverHardwareTypeUri") && group == change.Before.String("enclosureGroupUri") {
		return nil
	}
	_, typeExists := hardware.Types.URI(hardwareType)
	if _, groupExists := enclosure.Groups.URI(group); !typeExists || group != "" && !groupExists {
		return nil // a plan's name for something that is yet to be created
	}
	query := url.Values{"serverHardwareTypeUri": {hardwareType}}
	if group != "" {
		query.Set("enclosureGroupUri", group)
	}
	adapted, err := change.Client.Get(ctx, change.URI+"/transformation?"+query.Encode())
	if err != nil {
		return fmt.Errorf("adapting it to the other hardware: %w", err)
	}
	change.Doc = adapted
	return nil
}
