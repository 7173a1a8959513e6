package hardware

import "github.com/hashicorp/terraform-plugin-framework/ephemeral"

// EphemeralResources lists the package's ephemeral resources.
func EphemeralResources() []func() ephemeral.EphemeralResource { return nil }
