resource "oneview_enclosure" "frame3" {
  name      = "Frame3"
  op        = "replace"
  path      = "/deviceBays/6/bayPowerState"
  value     = "E-Fuse"
  power_off = "graceful"
}
