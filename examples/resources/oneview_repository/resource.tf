resource "oneview_repository" "files" {
  name      = "files"
  url       = "http://files.example.com/spp"
  user_name = "oneview"
  password  = "example-password"
}
