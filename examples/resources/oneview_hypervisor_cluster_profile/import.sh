# By name or URI.
terraform import oneview_hypervisor_cluster_profile.production production
