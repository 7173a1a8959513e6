// Package hypervisor has hypervisor managers, cluster profiles and the certificates that they need.
package hypervisor

import (
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/resource"
)

// Resources lists the package's resources.
func Resources() []func() resource.Resource { return nil }

// DataSources lists the package's data sources.
func DataSources() []func() datasource.DataSource { return nil }
