ephemeral "oneview_ilo_session" "blade" {
  server = "Frame1, bay 1"
  type   = "console"
}

# A provisioner may use the session, which reaches neither plan nor state.
resource "terraform_data" "redfish" {
  provisioner "local-exec" {
    # Put your own Redfish script here.
    command = "test -n \"$ILO_ADDRESS\" && test -n \"$ILO_TOKEN\""

    environment = {
      ILO_ADDRESS = ephemeral.oneview_ilo_session.blade.address
      ILO_TOKEN   = ephemeral.oneview_ilo_session.blade.session_key
    }
  }
}
