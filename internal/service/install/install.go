// Package install boots servers from images, through their iLOs.
package install

import (
	"github.com/hashicorp/terraform-plugin-framework/action"

	"terraform-provider-oneview/internal/lifecycle"
)

// Resources lists the package's resources.
func Resources() []*lifecycle.Type { return []*lifecycle.Type{lifecycle.New(serverInstall())} }

// Actions lists the package's actions.
func Actions() []func() action.Action {
	return []func() action.Action{lifecycle.NewAction(bootFromImage())}
}
