// What runs in the mock, as the AWS command line tells it.
import { aws } from "./cloud.ts";

/** The IDs of the machines. `place` has the flags for another region or profile, each after a space. */
export function servers(place = ""): Promise<string[]> {
  const query = "sort(Reservations[].Instances[].InstanceId)";
  return aws(`ec2 describe-instances --filters Name=instance-state-name,Values=running --query ${query}${place}`);
}

/** Each address record's set and weight. */
export async function records(): Promise<string[]> {
  const zone = await aws<string>("route53 list-hosted-zones --query HostedZones[0].Id");
  const query = "ResourceRecordSets[?Type=='A'].[SetIdentifier,Weight]";
  const sets = await aws<unknown[][]>(`route53 list-resource-record-sets --hosted-zone-id ${zone} --query ${query}`);
  return sets.map((set) => set.map(String).join(" ")).sort();
}
