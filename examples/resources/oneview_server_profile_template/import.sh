# By name or URI.
terraform import oneview_server_profile_template.hypervisor hypervisor
