// Resources that are changed after they are made: setters, put and reset methods, and Input getters.
import { App, GcsBackend, TerraformOutput, TerraformStack } from "cdktn";
import { Construct } from "constructs";
import { ComputeInstance } from "./.gen/providers/google/compute-instance";
import { GoogleProvider } from "./.gen/providers/google/provider";
import { StorageBucket } from "./.gen/providers/google/storage-bucket";

function harden(bucket: StorageBucket): void {
  bucket.uniformBucketLevelAccess = true;
  bucket.resetForceDestroy();
  bucket.resetWebsite();
  bucket.putVersioning({ enabled: true });
  bucket.labels = { ...bucket.labelsInput, hardened: "yes" };
  if (bucket.storageClassInput === undefined) {
    bucket.putLifecycleRule([{ action: { type: "Delete" }, condition: { age: 90, withState: "ARCHIVED" } }]);
  }
}

class Analytics extends TerraformStack {
  constructor(scope: Construct, id: string) {
    super(scope, id);
    new GcsBackend(this, { bucket: "fjord-state", prefix: id });
    const google = new GoogleProvider(this, "google", { project: "fjord-analytics", zone: "europe-north1-a" });
    google.region = google.zone?.slice(0, -2);

    const raw = new StorageBucket(this, "raw", {
      name: `${google.project}-raw`,
      location: "EU",
      forceDestroy: true,
      website: { mainPageSuffix: "index.html" },
      labels: { "data-class": "raw" },
    });
    const cold = new StorageBucket(this, "cold", {
      name: `${raw.nameInput}-cold`,
      location: raw.location,
      storageClass: "COLDLINE",
    });
    [raw, cold].forEach(harden);

    const vm = new ComputeInstance(this, "loader", {
      name: "loader",
      machineType: "e2-small",
      bootDisk: { initializeParams: { image: "debian-cloud/debian-12", type: "pd-ssd" } },
      networkInterface: [{ network: "default", accessConfig: [{}] }],
      tags: ["batch"],
    });
    vm.machineType = "e2-standard-4";
    vm.bootDisk.autoDelete = false;
    vm.bootDisk.initializeParams.size = 50;
    vm.bootDisk.initializeParams.resetType();
    vm.scheduling.preemptible = true;
    vm.scheduling.automaticRestart = false;
    vm.tagsInput?.push("nightly");
    vm.dependsOn = [`google_storage_bucket.${raw.friendlyUniqueId}`];

    new TerraformOutput(this, "summary", {
      value: {
        given: vm.machineTypeInput,
        actual: vm.machineType,
        image: vm.bootDiskInput?.initializeParams?.image,
        diskSize: vm.bootDisk.initializeParams.size,
        address: vm.networkInterface.get(0).accessConfig.get(0).natIp,
      },
    });
  }
}

const app = new App();
new Analytics(app, "analytics");
app.synth();
