# terraform apply -var-file=install.tfvars
hosts = {
  db-01 = { bay = 1, image_url = "https://images.example.com/db-01.iso", ready_address = "db-01.example.com:22" }
  db-02 = { bay = 2, image_url = "https://images.example.com/db-02.iso", ready_address = "db-02.example.com:22" }
  db-03 = { bay = 3, image_url = "https://images.example.com/db-03.iso", ready_address = "db-03.example.com:22" }
}
