# By distinguished name, or by URI if two directories have that group.
terraform import oneview_directory_group.admins "CN=oneview-admins,OU=Groups,DC=example,DC=com"
