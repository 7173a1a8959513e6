# By ID, image name or URI. The next apply records source, and uploads nothing.
terraform import oneview_firmware_bundle.spp SY-2025_11_01
