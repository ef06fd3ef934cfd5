# The same stacks for each environment, joined by references through S3 state.
from types import SimpleNamespace

from cdktf import App

from stacks.network import NetworkStack
from stacks.service import ServiceStack

ENVIRONMENTS = [
    SimpleNamespace(name="test", region="eu-west-1", cidr="10.1.0.0/16", lock_table=None),
    SimpleNamespace(name="live", region="eu-west-2", cidr="10.2.0.0/16", lock_table="locks"),
]

app = App()
for environment in ENVIRONMENTS:
    network = NetworkStack(app, environment)
    ServiceStack(app, environment, network).add_dependency(network)
app.synth()
