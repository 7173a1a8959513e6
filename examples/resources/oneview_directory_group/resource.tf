resource "oneview_directory_group" "admins" {
  directory   = oneview_directory.corp.name
  dn          = "CN=oneview-admins,OU=Groups,DC=example,DC=com"
  permissions = [{ role_name = "Infrastructure administrator" }]
}

resource "oneview_directory" "corp" {
  name     = "example.com"
  protocol = "AD"
  base_dn  = "DC=example,DC=com"
  username = "svc-oneview"
  password = "example-bind-password"

  server {
    host = "dc1.example.com"
  }

  # The appliance connects only to servers that it trusts.
  depends_on = [oneview_certificate_authority.root]
}

resource "oneview_certificate_authority" "root" {
  alias_name = "Example Root CA"

  certificate_pem = <<-PEM
    -----BEGIN CERTIFICATE-----
    MIIBvzCCAWWgAwIBAgIUHia2HxC2y0LM1uac319vx6nqk/0wCgYIKoZIzj0EAwIw
    LDEQMA4GA1UECgwHRXhhbXBsZTEYMBYGA1UEAwwPRXhhbXBsZSBSb290IENBMCAX
    DTI2MTIzMTAyMzk1NFoYDzIxMjYxMjA3MDIzOTU0WjAsMRAwDgYDVQQKDAdFeGFt
    cGxlMRgwFgYDVQQDDA9FeGFtcGxlIFJvb3QgQ0EwWTATBgcqhkjOPQIBBggqhkjO
    PQMBBwNCAAR3heVCd69vkkQAovj5HPcktiJMbN4Xa1HVKDTD63LbVxNVpBh1171S
    gaeuSRQ3BZLCzPdN01NDJEdueNOalDNno2MwYTAdBgNVHQ4EFgQU8TJW7gi5dlF6
    QnS8aKce7d7vLH4wHwYDVR0jBBgwFoAU8TJW7gi5dlF6QnS8aKce7d7vLH4wDwYD
    VR0TAQH/BAUwAwEB/zAOBgNVHQ8BAf8EBAMCAQYwCgYIKoZIzj0EAwIDSAAwRQIg
    N8F9LYizh0a/IpWeEXmI4qjoKzw76LeijsJdW1jKySsCIQCIlBXXx08ptGpQmkzb
    reZfku8IDoxbbIm5yikEt4ch7A==
    -----END CERTIFICATE-----
  PEM
}
