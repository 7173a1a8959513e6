data "oneview_available_controllers" "db" {
  name = "192.0.2.201"
}

# Copy locations from here into physical_drives. Do not compute them from "available":
# that changes once a profile has taken the drives, and other drives mean a rebuild.
output "free_drives" {
  value = {
    for controller in data.oneview_available_controllers.db.controllers :
    "${controller.device_slot} (${controller.family})" => [
      for drive in controller.drives :
      "${drive.location}: ${drive.drive_technology}, ${drive.size_gb} GB" if drive.available
    ]
  }
}
