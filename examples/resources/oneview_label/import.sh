# By the URI of the labelled object. The resource then owns all of its labels.
terraform import oneview_label.web /rest/server-profiles/6f1c2a9e-4b7d-4e53-9a08-2d5c7e1b3f64
