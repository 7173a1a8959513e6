package hardware

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
)

// longestRange keeps a mistyped range from becoming thousands of requests.
const longestRange = 256

func hostAttribute(description string) schema.StringAttribute {
	return attrs.Spelt(description, cleanHost, nil)
}

// cleanHost also takes an address as a browser shows it.
func cleanHost(typed string) string {
	host := strings.TrimPrefix(strings.ToLower(strings.TrimSpace(typed)), "https://")
	host = strings.Trim(strings.TrimRight(host, "/"), "[]")
	if address, err := netip.ParseAddr(host); err == nil {
		return address.String()
	}
	return host
}

// isAt reports whether the appliance knows a device by any of the hosts.
func isAt(kind client.Kind, doc jsondoc.Object, hosts ...string) bool {
	names := append(kind.Aliases(doc), doc.String("name"))
	return slices.ContainsFunc(names, func(name string) bool { return slices.Contains(hosts, cleanHost(name)) })
}

// expandRange gives the hosts that an element of mp_hosts_and_ranges stands for.
func expandRange(typed string) (hosts []string, _ error) {
	from, to, hasDash := strings.Cut(typed, "-")
	first, _ := netip.ParseAddr(cleanHost(from)) // A host name may have a dash too.
	if !hasDash || !first.IsValid() {
		return []string{cleanHost(typed)}, nil
	}
	last, err := netip.ParseAddr(cleanHost(to))
	if err != nil || last.BitLen() != first.BitLen() || last.Less(first) {
		return nil, fmt.Errorf("%q is not a range. Write both addresses in full, the lower one first, as in 192.0.2.21-192.0.2.28", typed)
	}
	for address := first; address.IsValid() && !last.Less(address); address = address.Next() {
		hosts = append(hosts, address.String())
		if len(hosts) > longestRange {
			return nil, fmt.Errorf("%q has more than %d addresses. Split it", typed, longestRange)
		}
	}
	return hosts, nil
}
