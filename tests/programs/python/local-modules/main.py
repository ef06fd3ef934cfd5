# Local modules, through a generated class and through TerraformHclModule, which become one asset.
from cdktn import App, TerraformHclModule, TerraformOutput, TerraformStack

from imports.host_name import HostName


class Fleet(TerraformStack):
    def __init__(self, scope, id, roles):
        super().__init__(scope, id)

        hosts = {}
        for serial, role in enumerate(roles, 1):
            labels = {"is_primary": "true"} if serial == 1 else None
            hosts[role] = HostName(self, role, role_name=role, serial_number=serial, extra_labels=labels)
        hosts["backup"].serial_number = 20

        motd = TerraformHclModule(
            self,
            "motd",
            source="./modules/motd",
            variables={"hosts": [host.full_name_output for host in hosts.values()]},
            depends_on=list(hosts.values()),
        )

        TerraformOutput(self, "primary_labels", value=hosts[roles[0]].labels_output)
        TerraformOutput(self, "text", value=motd.get("text"))


app = App()
Fleet(app, "fleet", ["mail", "backup"])
app.synth()
