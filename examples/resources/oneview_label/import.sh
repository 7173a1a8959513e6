# By the URI of the labelled object. The resource then owns all of its labels.
terraform import oneview_label.blade /rest/server-hardware/30373737-3237-4D32-3230-313530314752
