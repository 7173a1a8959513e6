resource "oneview_appliance_time_and_locale" "this" {
  locale      = "en_US.UTF-8"
  timezone    = "UTC"
  ntp_servers = ["ntp1.example.com", "ntp2.example.com"]
}
