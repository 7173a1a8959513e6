# By ID or URI. An import does not cancel the task.
terraform import oneview_task.web 5376a1fc-7967-4e39-a769-4011a33ef428
