package provider

import (
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-oneview/internal/lifecycle"
)

func TestQuickValidationAgreesWithTheFramework(t *testing.T) {
	const ilo = `"name": "a", "management_processor": [{"mp_settings": [{"administrator_account": [{`
	framework := providerserver.NewProtocol6(&Provider{})()
	quick := lifecycle.Server{Named: resourceNamed, Run: &new(Provider).run}
	for arguments, valid := range map[string]bool{
		`"name": "a"`: true,
		`"name": "a", "timeouts": {"create": "1h"}, "boot": [{"boot_order": ["PXE"]}]`:  true,
		`"name": "a", "connection_settings": [{"connections": [{"id": 1}, {"id": 2}]}]`: true,

		`"name": null`:                            false,
		`"name": " "`:                             false,
		`"name": "a", "uri": "/rest/a"`:           false,
		`"name": "a", "affinity": "Odd"`:          false,
		`"name": "a", "boot": [{}, {}]`:           false,
		`"name": "a", "initial_scope_uris": [""]`: false,

		`"name": "a", "timeouts": {"create": "soon"}`:                                   false,
		`"name": "a", "boot": [{"boot_order": [""]}]`:                                   false,
		`"name": "a", "connection_settings": [{"connections": [{"id": 1.5}]}]`:          false,
		`"name": "a", "connection_settings": [{"connections": [{"id": 1}, {"id": 1}]}]`: false,

		ilo + `"password_wo_version": 1}]}]}]`:                     false,
		ilo + `"password_wo": "b", "password_wo_version": 1}]}]}]`: false, // under an old Terraform
	} {
		req := &tfprotov6.ValidateResourceConfigRequest{TypeName: "oneview_server_profile", Config: jsonValue("{%s}", arguments)}
		resp, err := framework.ValidateResourceConfig(t.Context(), req)
		if err != nil {
			t.Fatal(err)
		}
		if got := quick.SurelyValid(t.Context(), req); got != valid || (len(resp.Diagnostics) == 0) != valid {
			t.Errorf("%s: SurelyValid is %t, and the Framework has %d messages", arguments, got, len(resp.Diagnostics))
		}
	}
}
