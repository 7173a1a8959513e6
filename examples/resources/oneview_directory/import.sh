# By name or URI. The next apply sends the password that the configuration has.
terraform import oneview_directory.corp example.com
