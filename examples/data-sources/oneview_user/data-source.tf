data "oneview_user" "administrator" {
  user_name = "administrator"
}

output "administrator_roles" {
  value = data.oneview_user.administrator.permissions[*].role_name
}
