ephemeral "oneview_session" "tools" {}

resource "terraform_data" "report" {
  provisioner "local-exec" {
    command = "sh ./report.sh"

    environment = {
      ONEVIEW_URL         = ephemeral.oneview_session.tools.endpoint
      ONEVIEW_TOKEN       = ephemeral.oneview_session.tools.token
      ONEVIEW_API_VERSION = ephemeral.oneview_session.tools.api_version
    }
  }
}
