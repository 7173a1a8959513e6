# terraform apply -invoke=action.oneview_sas_logical_jbod_clear_metadata.data
action "oneview_sas_logical_jbod_clear_metadata" "data" {
  config {
    sas_logical_jbod = "data"
    allow_data_loss  = true
  }
}
