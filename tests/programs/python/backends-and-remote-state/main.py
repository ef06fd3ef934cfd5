# References out of stacks with other backends, and remote state that is read explicitly.
import cdktf as tf
from cdktf_cdktf_provider_random.id import Id
from cdktf_cdktf_provider_random.provider import RandomProvider

BACKENDS = {
    "gcs": (tf.GcsBackend, {"bucket": "tundra-state", "prefix": "gcs"}),
    "cloud": (tf.CloudBackend, {"organization": "tundra", "workspaces": tf.NamedCloudWorkspace("core", "shared")}),
    "remote": (tf.RemoteBackend, {"organization": "tundra", "workspaces": tf.NamedRemoteWorkspace(name="edge")}),
    "consul": (tf.ConsulBackend, {"path": "state/consul", "access_token": "example", "gzip": True}),
    "s3": (
        tf.S3Backend,
        {
            "bucket": "tundra",
            "key": "s3.tfstate",
            "region": "eu-west-1",
            "assume_role": tf.S3BackendAssumeRoleConfig(role_arn="arn:aws:iam::123456789012:role/state"),
        },
    ),
}

app = tf.App()
suffixes = {}
for kind, (backend, options) in BACKENDS.items():
    stack = tf.TerraformStack(app, kind)
    backend(stack, **options)
    RandomProvider(stack, "random")
    suffixes[kind] = Id(stack, "suffix", byte_length=4).b64_url

report = tf.TerraformStack(app, "report")
legacy = tf.DataTerraformRemoteStateGcs(
    report, "legacy", bucket="old-state", prefix="network", defaults={"nat_count": 1}
)
laptop = tf.DataTerraformRemoteStateLocal(report, "laptop", path="../sandbox/terraform.tfstate")

tf.TerraformOutput(report, "suffixes", value=suffixes, sensitive=True)
tf.TerraformOutput(report, "vpc", value=legacy.get_string("vpc_id"))
tf.TerraformOutput(report, "subnets", value=legacy.get_list("subnet_ids"))
tf.TerraformOutput(report, "nats", value=legacy.get_number("nat_count"))
tf.TerraformOutput(report, "sandbox", value=laptop.get("summary"))
app.synth()
