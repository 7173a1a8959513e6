resource "oneview_server_profile" "web" {
  name          = "web-01"
  hardware_name = "Frame1, bay 1"
}

data "oneview_task" "web" {
  filter = "associatedResource.resourceUri='${oneview_server_profile.web.uri}'"
}

# Cancels the profile's latest task. If that has ended, the apply only warns.
resource "oneview_task" "web" {
  uri = data.oneview_task.web.uri

  # A later task of the profile is not to be cancelled too.
  lifecycle {
    ignore_changes = [uri]
  }
}
