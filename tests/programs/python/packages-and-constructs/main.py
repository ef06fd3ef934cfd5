# Constructs in a package, with relative imports, re-exports, **kwargs and a subclass of a binding.
import cdktn

import infra.defaults as settings
from imports.aws import provider
from infra import Network
from infra.storage import PrivateBucket as Bucket


def main() -> None:
    app = cdktn.App()
    stack = cdktn.TerraformStack(app, "platform")
    provider.AwsProvider(stack, "aws", region=settings.REGION)

    shared = Network(stack, "shared")
    lab = Network(stack, "lab", 42, zones="c", enable_dns_support=False, tags={"Expires": "soon"})
    logs = Bucket(stack, "logs", versioned=True)
    Bucket(lab, "scratch", force_destroy=True)

    cdktn.TerraformOutput(stack, "subnets", value=shared.subnet_ids + lab.subnet_ids)
    cdktn.TerraformOutput(stack, "log_objects", value=logs.objects("elb/"))
    app.synth()


if __name__ == "__main__":
    main()
