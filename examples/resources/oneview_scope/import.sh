# By name or URI.
terraform import oneview_scope.research research
