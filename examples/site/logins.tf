resource "oneview_certificate_authority" "root" {
  alias_name      = "Example Root CA"
  certificate_pem = file("${path.module}/root-ca.pem")
}

resource "oneview_directory" "corp" {
  name     = "example.com"
  protocol = "AD"
  base_dn  = "DC=example,DC=com"

  username            = "svc-oneview"
  password_wo         = var.secrets.directory
  password_wo_version = 1

  server {
    host = "dc1.example.com"
  }

  server {
    host = "dc2.example.com"
  }

  # The appliance must be able to find the servers, and trust them.
  depends_on = [oneview_appliance_network.this, oneview_certificate_authority.root]
}

resource "oneview_directory_group" "role" {
  for_each = {
    oneview-admins  = "Infrastructure administrator"
    oneview-readers = "Read only"
  }

  directory   = oneview_directory.corp.name
  dn          = "CN=${each.key},OU=Groups,DC=example,DC=com"
  permissions = [{ role_name = each.value }]
}

resource "oneview_login_settings" "this" {
  default_directory = oneview_directory.corp.name
  message           = "For authorized use only."
}
