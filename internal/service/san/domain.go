package san

import (
	"errors"
	"fmt"
	"slices"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/jsondoc"
)

// errDomainOpen says that nothing tells which of an array's domains to manage.
var errDomainOpen = errors.New("the array has several domains")

// chooseDomain sets the domain of an array that has some, and moves the wanted pools of that domain
// to the managed ones. It is chosen for good, so a slip must stop it, and it is never guessed.
func chooseDomain(device jsondoc.Object, wanted []managedPool) error {
	domains, discovered := device.Strings("discoveredDomains"), device.Objects("discoveredPools")
	domain := namedDomain(device, wanted)
	if len(domains) == 0 && device.String("managedDomain") != "" {
		return errors.New("the array reports no domains. Remove managed_domain")
	}
	if len(domains) == 0 {
		return nil
	}
	if domain == "" {
		var err error
		if domain, err = onlyDomain(domains, discovered, wanted); err != nil {
			return err
		}
	}
	if domain = attrs.Canonical(domain, domains...); !slices.Contains(domains, domain) {
		return fmt.Errorf("the array has no domain %q. Set managed_domain to one of %q", domain, domains)
	}
	chosen := func(pool jsondoc.Object) bool { return pool.String("domain") == domain && wants(wanted, pool) }
	managed := slices.DeleteFunc(slices.Clone(discovered), func(pool jsondoc.Object) bool { return !chosen(pool) })
	device["managedDomain"] = domain
	device.SetObjects("managedPools", managed)
	device.SetObjects("discoveredPools", slices.DeleteFunc(slices.Clone(discovered), chosen))
	return checkPoolsExist(wanted, poolsIn(domain, discovered))
}

// namedDomain returns the domain that the configuration gives, or "".
func namedDomain(device jsondoc.Object, wanted []managedPool) string {
	i := slices.IndexFunc(wanted, func(pool managedPool) bool { return given(pool.Domain) })
	if device.String("managedDomain") == "" && i >= 0 {
		return wanted[i].Domain.ValueString()
	}
	return device.String("managedDomain")
}

// onlyDomain returns the one domain that has all the wanted pools.
func onlyDomain(domains []string, discovered []jsondoc.Object, wanted []managedPool) (string, error) {
	fitting := slices.DeleteFunc(slices.Clone(domains), func(domain string) bool {
		return checkPoolsExist(wanted, poolsIn(domain, discovered)) != nil
	})
	switch {
	case len(fitting) == 1:
		return fitting[0], nil
	case len(wanted) == 0:
		return "", errDomainOpen
	case len(fitting) > 1:
		return "", fmt.Errorf("several domains have those pools. Set managed_domain to one of %q", fitting)
	}
	if err := checkPoolsExist(wanted, discovered); err != nil {
		return "", err
	}
	return "", errors.New("the managed_pool blocks name pools of several domains, and OneView manages only one")
}

func poolsIn(domain string, pools []jsondoc.Object) []jsondoc.Object {
	elsewhere := func(pool jsondoc.Object) bool { return pool.String("domain") != domain }
	return slices.DeleteFunc(slices.Clone(pools), elsewhere)
}
