package enclosure

import "github.com/hashicorp/terraform-plugin-framework/resource"

// Resources lists the package's resources.
func Resources() []func() resource.Resource { return nil }
