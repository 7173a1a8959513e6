# By the names of the module and the port, or by URI.
terraform import oneview_interconnect_port.spare "Frame1, interconnect 3, Q4"
