# Resources that are changed after they are made: setters, put and reset methods, and input getters.
from cdktn import App, GcsBackend, TerraformOutput, TerraformStack

from imports.google.compute_instance import ComputeInstance, ComputeInstanceBootDisk, ComputeInstanceNetworkInterface
from imports.google.provider import GoogleProvider
from imports.google.storage_bucket import StorageBucket, StorageBucketLifecycleRule


def harden(bucket: StorageBucket) -> None:
    bucket.uniform_bucket_level_access = True
    bucket.reset_force_destroy()
    bucket.reset_website()
    bucket.put_versioning(enabled=True)
    bucket.labels = {**(bucket.labels_input or {}), "hardened": "yes"}
    if bucket.storage_class_input is None:
        rule = StorageBucketLifecycleRule(action={"type": "Delete"}, condition={"age": 90, "with_state": "ARCHIVED"})
        bucket.put_lifecycle_rule([rule])


class Analytics(TerraformStack):
    def __init__(self, scope, id):
        super().__init__(scope, id)
        GcsBackend(self, bucket="fjord-state", prefix=id)
        google = GoogleProvider(self, "google", project="fjord-analytics", zone="europe-north1-a")
        google.region = google.zone[:-2]

        raw = StorageBucket(
            self,
            "raw",
            name=f"{google.project}-raw",
            location="EU",
            force_destroy=True,
            website={"main_page_suffix": "index.html"},
            labels={"data_class": "raw"},
        )
        cold = StorageBucket(
            self, "cold", name=raw.name_input + "-cold", location=raw.location, storage_class="COLDLINE"
        )
        harden(raw)
        harden(cold)

        tags = ["batch"]
        vm = ComputeInstance(
            self,
            "loader",
            name="loader",
            machine_type="e2-small",
            boot_disk=ComputeInstanceBootDisk(initialize_params={"image": "debian-cloud/debian-12", "type": "pd-ssd"}),
            network_interface=[ComputeInstanceNetworkInterface(network="default", access_config=[{}])],
            tags=tags,
        )
        # Lists cross to the library as copies, so neither of these reaches the resource.
        tags.append("late")
        vm.tags_input.append("later")

        for attribute, value in {"machine_type": "e2-standard-4", "can_ip_forward": True}.items():
            setattr(vm, attribute, value)
        vm.boot_disk.auto_delete = False
        vm.boot_disk.initialize_params.size = 50
        vm.boot_disk.initialize_params.reset_type()
        vm.put_scheduling(preemptible=True, automatic_restart=False)

        TerraformOutput(
            self,
            "summary",
            value={
                "given": vm.machine_type_input,
                "actual": vm.machine_type,
                "image": vm.boot_disk_input.initialize_params.image,
                "disk_size": vm.boot_disk.initialize_params.size,
                "address": vm.network_interface.get(0).access_config.get(0).nat_ip,
            },
        )


app = App()
Analytics(app, "analytics")
app.synth()
