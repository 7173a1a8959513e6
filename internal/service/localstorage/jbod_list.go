package localstorage

import (
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lookup"
)

func logicalJBODList() lookup.Plural {
	return lookup.Plural{
		Name: "sas_logical_jbods", Description: "Lists SAS logical JBODs, those of server profiles included.",
		Filters: []lookup.Filter{
			lookup.ByNumber("num_physical_drives", "numPhysicalDrives", "Keeps those with this number of drives."),
			lookup.ByStatus(),
		},
		Summary: []string{
			"description", "num_physical_drives", "min_size_gb", "max_size_gb", "erase_data", "sas_logical_interconnect_uri",
			"state", "status",
		},
		Extras: []lookup.Extra{{
			Name: "drive_technology", Description: "Kind of drive, such as `SasSsd`.",
			From: func(jbod jsondoc.Object) (string, error) {
				technology, err := reportedTechnology(jbod)
				return technology.ValueString(), err
			},
		}},
	}
}
