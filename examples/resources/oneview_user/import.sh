# By name or URI. If the configuration has a password, the next apply sets it.
terraform import oneview_user.ada ada
