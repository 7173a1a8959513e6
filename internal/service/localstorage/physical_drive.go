package localstorage

import (
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/mapper"
	"terraform-provider-oneview/internal/oneview"
)

// physicalDrive is a disk in a drive enclosure.
type physicalDrive struct {
	Name         types.String `tfsdk:"name"`
	URI          types.String `tfsdk:"uri"`
	BayURI       types.String `tfsdk:"drive_bay_uri"`
	Model        types.String `tfsdk:"model"`
	SerialNumber types.String `tfsdk:"serial_number"`
	SizeGB       types.Int64  `tfsdk:"size_gb"`
	Technology   types.String `tfsdk:"drive_technology"`
	Status       types.String `tfsdk:"status"`
}

func driveFacts() attrs.Map {
	return attrs.Map{
		"model":            attrs.ReadOnlyString("Model of the drive."),
		"serial_number":    attrs.ReadOnlyString("Serial number of the drive."),
		"size_gb":          attrs.ReadOnlyInt("Capacity of the drive, in GB."),
		"drive_technology": attrs.ReadOnlyString("Kind of drive as a profile spells it, such as `SasSsd`."),
		"status":           attrs.ReadOnlyString("Health of the drive, such as `OK`."),
	}
}

func physicalDriveAttributes() attrs.Map {
	return attrs.Join(driveFacts(), attrs.Map{
		"name":          attrs.ReadOnlyString("Name of the drive, such as `Drive 7`."),
		"uri":           attrs.ReadOnlyString("URI of the drive."),
		"drive_bay_uri": attrs.ReadOnlyString("URI of the bay that holds the drive."),
	})
}

func readPhysicalDrive(drive replyNode) physicalDrive {
	bay, _ := splitBayURI(drive.text("uri"))
	return physicalDrive{
		Name: drive.attribute("name"), URI: drive.attribute("uri"), BayURI: mapper.StringOrNull(bay),
		Model: drive.attribute("model"), SerialNumber: drive.attribute("serialNumber"), Status: drive.attribute("status"),
		SizeGB: drive.number("capacity", 1), Technology: joinTechnology(drive.text("deviceInterface"), drive.text("driveMedia")),
	}
}

const bayInfix = "/drive-bays/"

// splitBayURI returns the bay and the enclosure in the URI of a bay, or of the
// drive in it. Both are empty for any other text.
func splitBayURI(text string) (bay, enclosure string) {
	text = strings.TrimSpace(text)
	for i := range max(len(text)-len(bayInfix), 0) {
		if !strings.EqualFold(text[i:i+len(bayInfix)], bayInfix) {
			continue
		}
		id, _, _ := strings.Cut(text[i+len(bayInfix):], "/")
		if uri, ok := oneview.DriveEnclosures.URI(text[:i]); ok && id != "" {
			return uri + bayInfix + id, uri
		}
	}
	return "", ""
}

// joinTechnology turns SAS and SSD into SasSsd.
func joinTechnology(deviceInterface, media string) types.String {
	if deviceInterface == "" || media == "" {
		return types.StringNull()
	}
	return types.StringValue(attrs.Capitalised(deviceInterface) + attrs.Capitalised(media))
}

// splitTechnology is the reverse, in the shape of a JBOD's own document.
func splitTechnology(technology string) jsondoc.Object {
	letters := []rune(strings.ToUpper(strings.TrimSpace(technology)))
	cut := max(len(letters)-len("SSD"), 0)
	return jsondoc.Object{"deviceInterface": string(letters[:cut]), "driveMedia": string(letters[cut:])}
}
