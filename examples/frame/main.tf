terraform {
  required_providers {
    oneview = { source = "hewlettpackard/oneview" }
  }
}

variable "frame" {
  description = "Name of a frame that is in no logical enclosure."
  type        = string
  default     = "Frame4"
}

variable "vlans" {
  description = "VLAN IDs of the networks that the servers get, by name."
  type        = map(number)
  default     = { app = 120, db = 130 }
}
