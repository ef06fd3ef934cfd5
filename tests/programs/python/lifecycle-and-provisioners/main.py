# Lifecycle rules, conditions, explicit dependencies, provisioners and aliased providers.
import cdktn
from constructs import Construct

from imports.aws.data_aws_ami import DataAwsAmi, DataAwsAmiFilter
from imports.aws.eip import Eip
from imports.aws.instance import Instance
from imports.aws.provider import AwsProvider, AwsProviderAssumeRole
from imports.null.provider import NullProvider
from imports.null.resource import Resource as NullResource

DEPLOYER = AwsProviderAssumeRole(role_arn="arn:aws:iam::123456789012:role/deploy", session_name="relays")


class Relay(Construct):
    def __init__(self, scope, release, provider=None):
        super().__init__(scope, f"relay_{provider.alias if provider else 'home'}")
        ami = DataAwsAmi(
            self,
            "ami",
            provider=provider,
            most_recent=True,
            owners=["amazon"],
            filter=[DataAwsAmiFilter(name="name", values=["al2023-ami-*"])],
        )
        self.instance = Instance(
            self,
            "instance",
            provider=provider,
            ami=ami.id,
            instance_type="t4g.nano",
            lifecycle=cdktn.TerraformResourceLifecycle(
                create_before_destroy=True,
                ignore_changes=["ami"],
                replace_triggered_by=[f"{release.terraform_resource_type}.{release.friendly_unique_id}"],
                postcondition=[
                    cdktn.Postcondition(condition='${self.public_ip != ""}', error_message="A relay needs an address.")
                ],
            ),
            connection=cdktn.SSHProvisionerConnection(
                type="ssh", user="ec2-user", host=cdktn.TerraformSelf.get_string("public_ip"), bastion_port=2222
            ),
            provisioners=[
                cdktn.FileProvisioner(type="file", content="role=relay\n", destination="/tmp/relay.conf"),
                cdktn.RemoteExecProvisioner(type="remote-exec", inline=["sudo systemctl restart relay"]),
            ],
        )
        Eip(
            self,
            "address",
            provider=provider,
            instance=self.instance.id,
            depends_on=[ami, release],
            lifecycle={"prevent_destroy": True, "ignore_changes": "all"},
        )


app = cdktn.App()
stack = cdktn.TerraformStack(app, "relays")
NullProvider(stack, "null")
AwsProvider(stack, "home", region="eu-west-1")
abroad = [
    AwsProvider(stack, region, region=region, alias=region.replace("-", "_"), assume_role=[DEPLOYER])
    for region in ("us-east-1", "ap-south-1")
]

release = NullResource(stack, "release", triggers={"version": "4.2.0"})
instances = [Relay(stack, release, provider).instance for provider in [None, *abroad]]

NullResource(
    stack,
    "announce",
    depends_on=instances,
    provisioners=[
        cdktn.LocalExecProvisioner(
            type="local-exec",
            command="./announce",
            working_dir="scripts",
            environment={"RELAY_HOSTS": ",".join(instance.private_ip for instance in instances)},
        ),
        {"type": "local-exec", "when": "destroy", "command": "echo gone"},
    ],
)

app.synth()
