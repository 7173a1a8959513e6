package hardware

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/mapper"
)

// ILOAddress returns the address at which a server's iLO can be reached. If it
// has none, the result is null, with a warning that gives the cure.
func ILOAddress(report lifecycle.Reporter, attribute string, server jsondoc.Object) (types.String, error) {
	addresses, err := iloAddresses(server)
	if err != nil {
		return types.StringNull(), fmt.Errorf("reading server %q: %w", Name(server), err)
	}
	if len(addresses) > 0 {
		return mapper.StringOrNull(addresses[0]), nil
	}
	cure := "Refresh the server, in OneView or with the action oneview_server_refresh."
	if server.String("locationUri") != "" {
		cure += fmt.Sprintf(" If that does not help, e-fuse its bay with the action oneview_bay_efuse, which cuts the blade's power. "+
			"Before Terraform 1.14, give a oneview_enclosure op = \"replace\", path = \"/deviceBays/%d/bayPowerState\" and value = \"E-Fuse\".", server.Int("position"))
	}
	report.Warn(fmt.Sprintf("%q has no iLO address", Name(server)),
		fmt.Sprintf("OneView reports no usable address for the iLO of %q, so %s is null. %s", Name(server), attribute, cure))
	return types.StringNull(), nil
}

// iloAddresses lists the usable addresses, with the configured ones first. The
// appliance's own first entry is link-local.
func iloAddresses(server jsondoc.Object) ([]string, error) {
	const where = "mpHostInfo.mpIpAddresses"
	list, err := jsondoc.NewPath(where).Get(server, "")
	if err != nil {
		return nil, err
	}
	entries, err := jsondoc.ObjectsIn(list, where)
	if err != nil {
		return nil, err
	}
	var configured, others []string
	for i, entry := range entries {
		address, addressErr := jsondoc.NewPath("address").Text(entry, fmt.Sprintf("%s[%d]", where, i))
		origin, originErr := jsondoc.NewPath("type").Text(entry, fmt.Sprintf("%s[%d]", where, i))
		switch err := cmp.Or(addressErr, originErr); {
		case err != nil:
			return nil, err
		case origin == "DHCP" || origin == "Static":
			configured = append(configured, address)
		case !strings.HasPrefix(origin, "LinkLocal"):
			others = append(others, address)
		}
	}
	// The oldest API has one flat address.
	return slices.DeleteFunc(slices.Concat(configured, others, []string{server.String("mpIpAddress")}), unusable), nil
}

func unusable(address string) bool {
	ip, err := netip.ParseAddr(address)
	return address == "" || err == nil && (ip.IsLinkLocalUnicast() || ip.IsUnspecified())
}
