resource "oneview_server_profile" "web" {
  name          = "web-01"
  hardware_name = "Frame1, bay 1"
}

data "oneview_task" "web" {
  filter = "associatedResource.resourceUri='${oneview_server_profile.web.uri}'"
}

output "last_task" {
  value = "${data.oneview_task.web.name}: ${data.oneview_task.web.task_state}"
}
