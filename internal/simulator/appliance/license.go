package appliance

import (
	"net/http"
	"strings"

	"terraform-provider-oneview/internal/simulator/core"
	"terraform-provider-oneview/internal/simulator/rest"
)

const (
	shortestLicenseKey = 16
	licenseCapacity    = 16
)

func (s *Family) serveLicenses() {
	k := &core.Kind{Path: rest.LicensesPath, Types: map[int]string{0: "LicenseV500"}}
	s.ServeReads(k)
	s.Handle(http.MethodPost, k.Path, func(c *core.Call) (core.Reply, error) { return s.addLicense(c, k) })
	s.Handle(http.MethodDelete, k.Path+"/{id}", func(c *core.Call) (core.Reply, error) {
		return s.deleteNow(c, k, func(license core.Object) error {
			if len(license.Objects("nodes")) > 0 {
				return core.Invalid("LICENSE_IN_USE", "A license that is assigned to a resource cannot be removed.")
			}
			return nil
		})
	})
}

// addLicense cannot decode a key, so any that is long enough is for the same product.
func (s *Family) addLicense(c *core.Call, k *core.Kind) (core.Reply, error) {
	body, err := s.DecodeObject(c, core.Record(core.Texts("type key")))
	if err == nil {
		err = k.CheckType(c, body.Text("type"))
	}
	key := body.Text("key")
	switch {
	case err != nil:
		return core.Reply{}, err
	case len(key) < shortestLicenseKey || strings.ContainsAny(key, "\r\n"):
		return core.Reply{}, core.Invalid("ADD_LICENSE_FAILED", "The license key is not valid.")
	case len(s.MembersWith(k.Path, "key", key)) > 0:
		return core.Reply{}, core.Invalid("LICENSE_ALREADY_EXISTS", "The license key already exists.")
	}
	return core.ReplyOK(k.Render(s.Put(core.NewURI(k.Path), core.Object{
		"key": key, "product": "HPE OneView Advanced", "productDescription": "HPE OneView Advanced",
		"licenseType":   "Permanent",
		"totalCapacity": licenseCapacity, "availableCapacity": licenseCapacity, "nodes": []core.Object{},
		"additionalKeys": []string{}, "eon": nil, "salesOrder": nil,
	}), c.Version))
}
