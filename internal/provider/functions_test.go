package provider_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"terraform-provider-oneview/internal/acctest"
)

const functionsRelease = "1.8"

func TestAccFunctions(t *testing.T) {
	t.Parallel()
	acctest.NeedsTerraform(t, functionsRelease)
	env := acctest.New(t)
	want := acctest.Want{"first_bays.value": "[Frame1, bay 1 Frame1, bay 2 Frame1, bay 3]", "place.value": "map[bay:3 enclosure:Frame1]", "usable_gb.value": "26880"}
	config := ""
	for name := range acctest.Schemas().Functions {
		config += readExample(t, "functions", name, "function.tf")
	}
	for call, result := range map[string]string{
		`bay_name(" Rack A ", 12)`:              "Rack A, bay 12",
		`parse_bay_name(" A, bay 2,BAY 07 ")`:   "map[bay:7 enclosure:A, bay 2]",
		`raid_capacity("RAID0", 3, 100)`:        "300",
		`raid_capacity("raid 1", 2, 1.92)`:      "1.92",
		`raid_capacity("RAID1ADM", 3, 100)`:     "100",
		`raid_capacity("RAID5", 4, 100)`:        "300",
		`raid_capacity("RAID5", 4, 3.84)`:       "11.52",
		`raid_capacity("RAID10", 6, 100)`:       "300",
		`raid_capacity(" Raid10ADM ", 6, 1200)`: "2400",
	} {
		name := "call" + strconv.Itoa(len(want))
		config += acctest.Block(fmt.Sprintf("output %q", name), "value = provider::oneview::"+call)
		want[name+".value"] = result
	}
	cli := env.CLI(t, config)
	env.ExpectSuccess(cli.Apply())
	env.Expect(env.JSON("%s", cli.Read("terraform.tfstate")).Object("outputs"), want)

	refusals := map[string]string{
		`bay_name(" ", 1)`:                "the enclosure's name is empty",
		`bay_name("Frame1", 0)`:           "there is no bay 0",
		`parse_bay_name("192.0.2.11")`:    `"192.0.2.11" is not the name of a blade`,
		`parse_bay_name("Frame1, bay 0")`: `"Frame1, bay 0" is not the name of a blade`,
		`raid_capacity("RAID50", 6, 1)`:   `"RAID50" is not one of RAID0, RAID1`,
		`raid_capacity("RAID5", 2, 1)`:    "RAID5 takes 3 or more drives, not 2",
		`raid_capacity("RAID5", 3, 0)`:    "a drive's size must be above 0",
	}
	var calls []string
	for call := range refusals {
		calls = append(calls, "provider::oneview::"+call)
	}
	cli.Configure(acctest.Block(`output "bad"`, "value = ["+strings.Join(calls, ", ")+"]"))
	refused := cli.Run("plan")
	for _, message := range refusals {
		env.ExpectError(refused.Diagnostics, message)
	}
}
