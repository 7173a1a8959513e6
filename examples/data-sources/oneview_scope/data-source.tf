resource "oneview_scope" "research" {
  name = "research"
}

# A name or a URI.
data "oneview_scope" "research" {
  name = oneview_scope.research.name
}

output "research_scope_uri" {
  value = data.oneview_scope.research.uri
}
