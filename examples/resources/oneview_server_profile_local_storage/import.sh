# By the name or URI of the profile.
terraform import oneview_server_profile_local_storage.search search-01
