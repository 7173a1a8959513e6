# By the server's name or URI. It installs nothing.
terraform import oneview_server_install.web "Frame1, bay 1"
