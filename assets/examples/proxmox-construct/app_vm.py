from constructs import Construct

from imports.proxmox.virtual_environment_vm import (
    VirtualEnvironmentVm,
    VirtualEnvironmentVmClone,
    VirtualEnvironmentVmCpu,
    VirtualEnvironmentVmMemory,
)

TEMPLATE_ID = 9000


class AppVm(Construct):
    """The standard application VM: a clone of the template."""

    def __init__(self, scope: Construct, name: str, *, cores: int = 2, memory: int = 2048) -> None:
        super().__init__(scope, name)

        self.vm = VirtualEnvironmentVm(
            self,
            "vm",
            name=name,
            node_name="pve1",
            clone=VirtualEnvironmentVmClone(vm_id=TEMPLATE_ID),
            cpu=VirtualEnvironmentVmCpu(cores=cores),
            memory=VirtualEnvironmentVmMemory(dedicated=memory),
        )
