package device

import (
	"net/http"
	"slices"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/oneview"
	"terraform-provider-oneview/internal/service/inuse"
)

var (
	pending = jsondoc.Object{"refreshState": "RefreshPending"}
	refresh = put("/refreshState", pending)
	reapply = put("/configuration", nil)
)

// deviceTypes has the requests that HPE's Ansible collection sends.
var deviceTypes = map[string]deviceType{
	"enclosure":                {oneview.Enclosures, map[string]operation{"refresh": refresh, "reapply": reapply}},
	"logical_enclosure":        {oneview.LogicalEnclosures, map[string]operation{"reapply": reapply}},
	"logical_interconnect":     {oneview.LogicalInterconnects, map[string]operation{"reapply": reapply}},
	"sas_logical_interconnect": {oneview.SASLogicalInterconnects, map[string]operation{"reapply": reapply}},
	"san_manager":              {oneview.SANManagers, map[string]operation{"refresh": put("", pending)}},
	"interconnect": {oneview.Interconnects, withPower(pluggedIn, "/deviceResetState", map[string]operation{
		"reapply": reapply, "reset_port_protection": put("/resetportprotection", nil),
	})},
	"sas_interconnect": {oneview.SASInterconnects, withPower(withJBODs, "/hardResetState", map[string]operation{
		"refresh": refresh, "soft_reset": replace("/softResetState", "Reset").cutting(withJBODs),
	})},
	"drive_enclosure": {oneview.DriveEnclosures, withPower(withJBODs, "/hardResetState", map[string]operation{
		"refresh": refresh,
	})},
	"volume": {oneview.Volumes, map[string]operation{
		"repair": repair(oneview.Volumes, "ExtraManagedStorageVolumePaths"),
	}},
	"server_profile": {oneview.Profiles, map[string]operation{"repair": {
		request: repair(oneview.VolumeAttachments, "ExtraUnmanagedStorageVolumes").request,
		effect:  "it loses any volume that was presented to it outside OneView", interrupts: itself,
	}}},
}

func withPower(
	users func(target) inuse.Test, resetPath string, others map[string]operation,
) map[string]operation {
	others["uid_on"], others["uid_off"] = replace("/uidState", "On"), replace("/uidState", "Off")
	others["power_on"], others["power_off"] = replace("/powerState", "On"), replace("/powerState", "Off").cutting(users)
	others["reset"] = replace(resetPath, "Reset").cutting(users)
	return others
}

func (o operation) cutting(users func(target) inuse.Test) operation {
	o.interrupts, o.effect = users, "it loses what it reaches through this device"
	return o
}

func put(below string, body jsondoc.Value) operation {
	return operation{request: func(device jsondoc.Object) client.Request {
		return client.Request{Method: http.MethodPut, URI: device.String("uri") + below, Body: body}
	}}
}

func replace(path, value string) operation {
	return operation{request: func(device jsondoc.Object) client.Request {
		return client.Request{
			Method: http.MethodPatch, URI: device.String("uri"), Body: jsondoc.Array{client.Replace(path, value)},
		}
	}}
}

func repair(of client.Kind, fault string) operation {
	return operation{request: func(device jsondoc.Object) client.Request {
		return client.Request{
			Method: http.MethodPost, URI: of.Collection + "/repair", Header: http.Header{"Accept-Language": {"en_US"}},
			Body: jsondoc.Object{"type": fault, "resourceUri": device["uri"]},
		}
	}}
}

// inFrameOf takes a device that does not say where it is to be anywhere.
func inFrameOf(device target, user oneview.User) bool {
	return device.String("enclosureUri") == "" || user.In(device.String("enclosureUri"))
}

// pluggedIn also counts the other frames, whose traffic may pass through the module.
func pluggedIn(module target) inuse.Test {
	return func(user oneview.User) bool {
		return slices.ContainsFunc(user.Connections, func(plug oneview.Plug) bool {
			if !inFrameOf(module, user) {
				return slices.Contains(module.linked, plug.InterconnectURI)
			}
			return plug.InterconnectURI == module.String("uri") || plug.InterconnectURI == ""
		})
	}
}

func withJBODs(device target) inuse.Test {
	return func(user oneview.User) bool { return len(user.JBODs) > 0 && inFrameOf(device, user) }
}

func itself(profile target) inuse.Test {
	return func(user oneview.User) bool { return user.Name == profile.String("name") }
}
