# terraform apply -invoke=action.oneview_update_from_group.frame1
action "oneview_update_from_group" "frame1" {
  config {
    logical_enclosure = "Frame1"
  }
}
