import { CloudwatchMetricAlarm } from "@cdktf/provider-aws/lib/cloudwatch-metric-alarm";
import { SnsTopic } from "@cdktf/provider-aws/lib/sns-topic";
import { SqsQueue } from "@cdktf/provider-aws/lib/sqs-queue";
import { Construct } from "constructs";

export interface WorkQueueProps {
  name: string;
  alerts: SnsTopic;
  attempts?: number;
}

/** A queue that sets failed messages aside, and raises an alarm for them. */
export class WorkQueue extends Construct {
  readonly queue: SqsQueue;

  constructor(scope: Construct, id: string, props: WorkQueueProps) {
    super(scope, id);
    const { name, alerts, attempts = 3 } = props;

    const failed = new SqsQueue(this, "failed", { name: `${name}-failed` });
    this.queue = new SqsQueue(this, "queue", {
      name,
      redrivePolicy: JSON.stringify({
        deadLetterTargetArn: failed.arn,
        maxReceiveCount: attempts,
      }),
    });

    new CloudwatchMetricAlarm(this, "alarm", {
      alarmName: `${name}-failed`,
      namespace: "AWS/SQS",
      metricName: "ApproximateNumberOfMessagesVisible",
      dimensions: { QueueName: failed.name },
      statistic: "Maximum",
      period: 5 * 60,
      evaluationPeriods: 1,
      comparisonOperator: "GreaterThanThreshold",
      threshold: 0,
      alarmActions: [alerts.arn],
    });
  }
}
