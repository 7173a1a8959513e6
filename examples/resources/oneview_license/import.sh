# By product, or by URI if several keys are for that product.
terraform import oneview_license.advanced "HPE OneView Advanced"
