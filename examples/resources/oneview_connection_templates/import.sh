# By name or URI.
terraform import oneview_connection_templates.default defaultConnectionTemplate
