# By name or URI. If the configuration has a login, the next apply sends it.
terraform import oneview_repository.files files
