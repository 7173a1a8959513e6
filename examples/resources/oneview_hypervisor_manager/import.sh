# By address, display name or URI.
terraform import oneview_hypervisor_manager.vcenter vcenter.example.com
