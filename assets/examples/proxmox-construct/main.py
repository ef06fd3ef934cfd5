import os

from app_vm import AppVm
from cdktn import App, TerraformStack
from constructs import Construct

from imports.proxmox.provider import ProxmoxProvider


class LabStack(TerraformStack):
    def __init__(self, scope: Construct, id: str) -> None:
        super().__init__(scope, id)

        # A value from the environment becomes a Terraform variable.
        ProxmoxProvider(
            self,
            "proxmox",
            endpoint="https://pve.example.com:8006/",
            api_token=os.environ["PROXMOX_API_TOKEN"],
        )

        # Each caller states only what differs from the standard VM.
        AppVm(self, "wiki")
        AppVm(self, "builds", cores=8, memory=16384)


app = App()
LabStack(app, "lab")
app.synth()
