# By alias or URI.
terraform import oneview_certificate_authority.root "Example Root CA"
