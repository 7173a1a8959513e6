variable "platform" {
  description = "The script that drains and verifies a host: kubernetes or esxi."
  default     = "kubernetes"
}

variable "window" {
  description = "When hosts may be stopped: days, the first hour, and the hour at which it closes, in UTC."
  type        = list(string)
  default     = ["Sat Sun", "1", "5"]
}

locals {
  script = ["sh", "hooks/${var.platform}.sh"]
}

provider "oneview" {
  ov_before_stop = concat(["sh", "hooks/window.sh"], var.window, local.script, ["drain"])
  ov_after_start = concat(local.script, ["verify"])
}
