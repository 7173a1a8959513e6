package profile

import (
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/attr"

	"terraform-provider-oneview/internal/mapper"
)

// keepsAddresses reports whether an update is sure to leave each connection its name, MAC
// address and WWPN. What is made from those, such as a DHCP server's leases, then plans nothing.
func keepsAddresses(config, prior *profileModel) bool {
	stays := kept(config.HardwareName, prior.HardwareName) && kept(config.Template, prior.Template)
	noOperation := len(config.Operations.Items) == 0 && !config.Operations.Unknown
	sameOwn := sameConnections(config.Connections, prior.Connections)
	return stays && noOperation && sameOwn && !mayInheritConnections(config, prior)
}

// kept reports whether a configured value leaves the state's as it is.
func kept(configured, prior attr.Value) bool { return configured.IsNull() || configured.Equal(prior) }

// sameConnections reports whether a configuration is sure to add, remove, rename and move none.
func sameConnections(config, prior mapper.Block[connectionSettings]) bool {
	is, was := config.Get(), prior.Get()
	if config.Unknown || is.Connections.Unknown {
		return false
	}
	if !kept(is.Manage, was.Manage) || !kept(is.ComplianceControl, was.ComplianceControl) {
		return false
	}
	return slices.EqualFunc(is.Connections.Items, was.Connections.Items, func(a, b connection) bool {
		identified := !a.ID.IsNull() || !a.Name.IsNull()
		// A physical address is its port's.
		sameAddresses := kept(a.MAC, b.MAC) && kept(a.WWPN, b.WWPN) && kept(a.PortID, b.PortID)
		return identified && kept(a.ID, b.ID) && kept(a.Name, b.Name) && sameAddresses
	})
}

func mayInheritConnections(config, prior *profileModel) bool {
	if !config.FollowTemplate.Equal(prior.FollowTemplate) {
		return true
	}
	for _, update := range mapper.Strings(prior.PendingUpdates) {
		if strings.Contains(strings.ToLower(update), "connection") {
			return true
		}
	}
	if config.TemplateRevision.Equal(prior.TemplateRevision) {
		return false
	}
	is, isRevision := revisionIn(config.TemplateRevision)
	was, wasRevision := revisionIn(prior.TemplateRevision)
	return !isRevision || !wasRevision || is.connections != was.connections
}
