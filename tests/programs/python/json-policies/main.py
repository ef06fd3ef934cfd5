# json.dumps with tokens inside, indentation, separators and sorted keys, beside Fn.jsonencode.
import json

from cdktf import App, Fn, TerraformStack
from constructs import Construct

from imports.aws.data_aws_caller_identity import DataAwsCallerIdentity
from imports.aws.data_aws_iam_policy_document import (
    DataAwsIamPolicyDocument,
    DataAwsIamPolicyDocumentStatement,
    DataAwsIamPolicyDocumentStatementPrincipals,
)
from imports.aws.ecs_task_definition import EcsTaskDefinition
from imports.aws.iam_role import IamRole, IamRoleInlinePolicy
from imports.aws.provider import AwsProvider
from imports.aws.sqs_queue import SqsQueue

BASE_CONTAINER = '{"name": "worker", "cpu": 256, "essential": true, "user": null, "links": [], "weight": 1.0}'


def allow(*actions, on):
    return {"Effect": "Allow", "Action": actions, "Resource": on}


class WorkerStack(TerraformStack):
    def __init__(self, scope: Construct, ns: str):
        super().__init__(scope, ns)
        AwsProvider(self, "AWS", region="us-west-2")
        account = DataAwsCallerIdentity(self, "me").account_id

        dead_letters = SqsQueue(self, "dead_letters", policy=Fn.jsonencode({"Statement": [], "Id": f"{ns}-{account}"}))
        jobs = SqsQueue(
            self, "jobs", redrive_policy=json.dumps({"deadLetterTargetArn": dead_letters.arn, "maxReceiveCount": 5})
        )

        trust = DataAwsIamPolicyDocument(
            self,
            "trust",
            statement=[
                DataAwsIamPolicyDocumentStatement(
                    actions=["sts:AssumeRole"],
                    principals=[
                        DataAwsIamPolicyDocumentStatementPrincipals(
                            type="Service", identifiers=["ecs-tasks.amazonaws.com"]
                        )
                    ],
                )
            ],
        )
        policy = {
            "Version": "2012-10-17",
            "Statement": [
                allow("sqs:ReceiveMessage", "sqs:DeleteMessage", on=jobs.arn),
                allow("s3:GetObject", on="arn:aws:s3:::home-" + account + "/$${aws:username}/*"),
            ],
        }
        role = IamRole(
            self,
            "role",
            assume_role_policy=trust.json,
            inline_policy=[IamRoleInlinePolicy(name="work", policy=json.dumps(policy, indent=4))],
            tags={"Greeting": json.dumps("grüß dich", ensure_ascii=False)},
        )

        container = json.loads(BASE_CONTAINER)
        container["image"] = "worker:7"
        container["command"] = ["sh", "-c", 'echo "ready ✓"\nexec worker']
        container["environment"] = [
            {"name": "QUEUE_URL", "value": jobs.url},
            {"name": "CODES", "value": json.dumps({404: 0.5, 500: {}})},
        ]
        del container["weight"]
        EcsTaskDefinition(
            self,
            "task",
            family=container["name"],
            task_role_arn=role.arn,
            memory="512",
            container_definitions=json.dumps([container], separators=(",", ":"), sort_keys=True),
        )


app = App()
WorkerStack(app, "worker")
app.synth()
