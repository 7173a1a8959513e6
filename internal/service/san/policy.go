package san

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/oneview"
)

const policyKey = "performancePolicy"

// policies are the performance policies that the volumes of a pool can have.
type policies struct {
	pool string
	all  []oneview.PerformancePolicy
}

func policiesOf(ctx context.Context, c *client.Client, poolURI string) (policies, error) {
	pool, err := oneview.Read[oneview.StoragePool](ctx, c.GetShared, poolURI)
	if err != nil {
		return policies{}, err
	}
	system, err := oneview.Read[oneview.StorageSystem](ctx, c.GetShared, pool.SystemURI)
	return policies{pool.Name, system.Policies}, err
}

func (p policies) names() (names []string) {
	for _, policy := range p.all {
		names = append(names, policy.Name)
	}
	return names
}

// id returns the ID of the policy with a name or an ID, or "".
func (p policies) id(typed string) string {
	for _, spelling := range []string{typed, attrs.Canonical(typed, p.names()...)} {
		fits := func(policy oneview.PerformancePolicy) bool { return policy.Name == spelling || policy.ID == spelling }
		if i := slices.IndexFunc(p.all, fits); i >= 0 {
			return p.all[i].ID
		}
	}
	return ""
}

// choosePolicy puts the ID of a policy in place of its name. With none given,
// it takes the one that is named like the pool, as HPE's PowerShell library does.
func choosePolicy(ctx context.Context, c *client.Client, poolURI string, properties jsondoc.Object) error {
	found, err := policiesOf(ctx, c, poolURI)
	if err != nil {
		return err
	}
	typed := properties.String(policyKey)
	if id := found.id(cmp.Or(typed, found.pool)); id != "" {
		properties[policyKey] = id
	} else if typed != "" && len(found.all) > 0 {
		return fmt.Errorf("its array has no performance policy %q. It has %q", typed, found.names())
	}
	return nil
}
