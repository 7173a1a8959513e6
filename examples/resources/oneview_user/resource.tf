resource "oneview_scope" "research" {
  name = "research"
}

# She sees everything, and manages only the servers in one scope.
resource "oneview_user" "ada" {
  user_name     = "ada"
  password      = "example-first-password"
  full_name     = "Ada Example"
  email_address = "ada@example.com"

  permissions = [
    { role_name = "Read only" },
    { role_name = "Server administrator", scope_uri = oneview_scope.research.uri },
  ]
}
