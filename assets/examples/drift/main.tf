# Someone changed two of these in the console.
# plan.json, from `tofu show -json`, says which.
# Select a marked resource to see the attributes that drifted.

resource "aws_cloudwatch_log_group" "orders" {
  name              = "orders"
  retention_in_days = 90
}

resource "aws_ssm_parameter" "log_group" {
  name           = "/orders/log-group"
  type           = "String"
  insecure_value = aws_cloudwatch_log_group.orders.name
}

resource "aws_sns_topic" "alerts" {
  name         = "order-alerts"
  display_name = "Orders"
}

resource "aws_ssm_parameter" "alerts" {
  name           = "/orders/alerts"
  type           = "String"
  insecure_value = aws_sns_topic.alerts.name
}
