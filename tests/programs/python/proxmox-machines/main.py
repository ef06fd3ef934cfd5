# A construct with keyword defaults, used twice, for a provider whose schema Twinform does not have.
import os

from cdktf import App, TerraformOutput, TerraformStack
from constructs import Construct

from imports.proxmox.provider import ProxmoxProvider
from imports.proxmox.vm_qemu import VmQemu, VmQemuDisk, VmQemuNetwork, VmQemuVga


class Machine(Construct):
    def __init__(self, scope, name, *, address, cores=2, memory=2048, disk="20G", vlan=None, node="pve1"):
        super().__init__(scope, name)
        self.vm = VmQemu(
            self,
            "vm",
            name=name,
            target_node=node,
            clone="debian-12-template",
            full_clone=True,
            os_type="cloud-init",
            agent=1,
            cores=cores,
            memory=memory,
            ipconfig0=f"ip={address}/24,gw=192.168.10.1",
            disk=[VmQemuDisk(type="scsi", storage="local-lvm", size=disk)],
            network=[VmQemuNetwork(model="virtio", bridge="vmbr0", tag=vlan)],
            vga=VmQemuVga(type="serial0"),
        )


class HomeLab(TerraformStack):
    def __init__(self, scope: Construct, id: str):
        super().__init__(scope, id)

        ProxmoxProvider(
            self,
            "proxmox",
            pm_api_url="https://pve.example.com:8006/api2/json",
            pm_api_token_id=os.environ.get("PM_API_TOKEN_ID"),
            pm_api_token_secret=os.environ["PM_API_TOKEN_SECRET"],
            pm_tls_insecure=True,
        )

        dns = Machine(self, "dns", address="192.168.10.53")
        media = Machine(self, "media", address="192.168.10.80", cores=6, memory=8 * 1024, disk="500G", vlan=30)

        TerraformOutput(self, "dns_address", value=dns.vm.default_ipv4_address)
        TerraformOutput(self, "media_id", value=media.vm.vmid)


app = App()
HomeLab(app, "homelab")
app.synth()
