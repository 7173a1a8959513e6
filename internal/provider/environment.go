package provider

import (
	"errors"

	"github.com/hashicorp/terraform-plugin-framework/diag"

	"terraform-provider-oneview/internal/client"
)

// ConfigFromEnvironment is how the provider would connect with an empty provider block.
func ConfigFromEnvironment() (client.Config, error) {
	var diags diag.Diagnostics
	config := arguments{}.withEnvironment(&diags)
	if diags.HasError() {
		return config, errors.New(diags.Errors()[0].Detail())
	}
	return config, nil
}
