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

variable "hosts" {
  description = "The servers, by name. One that has an image is installed from it."
  type        = map(object({ bay = number, image_url = optional(string), ready_address = optional(string) }))
  default     = { db-01 = { bay = 1 }, db-02 = { bay = 2 } }
}
