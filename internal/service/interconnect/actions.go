package interconnect

import "github.com/hashicorp/terraform-plugin-framework/action"

// Actions lists the package's actions.
func Actions() []func() action.Action { return nil }
