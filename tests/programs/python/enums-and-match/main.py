# Enums, structural pattern matching, and exceptions that are raised and caught.
from cdktf import App, TerraformOutput, TerraformStack

from imports.aws.db_instance import DbInstance
from imports.aws.provider import AwsProvider
from sizing import Size, Stage, UnsupportedSize, instance_class, storage

REQUESTS = {
    "dev": {"size": "SMALL"},
    "stg": {"size": "MEDIUM", "disk": [50, 100]},
    "prd": {"size": "HUGE", "disk": {"gigabytes": 400, "iops": 12000}},
}


class Database(TerraformStack):
    def __init__(self, scope, stage: Stage):
        super().__init__(scope, f"db-{stage.value}")
        AwsProvider(self, "aws", region="ca-central-1")
        request = REQUESTS[stage.value]
        size = Size[request["size"]]
        notes = [f"{stage.name.lower()} asked for size {size.value}", str(stage)]

        try:
            machine = instance_class(size)
        except UnsupportedSize as error:
            notes.append(f"{type(error).__name__}: {error} ({error.size.name})")
            machine = instance_class(Size(size - 1))
        else:
            notes.append("granted")
        finally:
            notes.append("reviewed")

        try:
            disk = request["disk"]
        except (KeyError, TypeError):
            disk = None

        db = DbInstance(
            self,
            "db",
            engine="postgres",
            instance_class=machine,
            multi_az=stage is Stage.PRODUCTION and size >= Size.LARGE,
            backup_retention_period=stage.backup_days,
            username="app",
            manage_master_user_password=True,
            **storage(disk),
        )
        TerraformOutput(self, "secret", value=db.master_user_secret.get(0).secret_arn)
        TerraformOutput(self, "notes", value=notes)


app = App()
for stage in Stage:
    Database(app, stage)
app.synth()
