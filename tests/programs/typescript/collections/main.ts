// Array, Object, Map and Set methods turn a staff list into users and groups.
import { App, TerraformLocal, TerraformStack } from "cdktn";
import { iamGroup, iamUser, iamUserGroupMembership, provider } from "./.gen/providers/aws";

const staff = [
  { login: "noor", teams: ["ops", "security"], level: 3, active: true },
  { login: "bram", teams: ["web"], level: 1, active: true },
  { login: "ilse", teams: ["web", "ops"], level: 10, active: true },
  { login: "otto", teams: ["finance"], level: 2, active: false },
];

const app = new App();
const stack = new TerraformStack(app, "people");
new provider.AwsProvider(stack, "aws", { region: "us-east-1" });

const active = staff.filter((person) => person.active).sort((a, b) => a.login.localeCompare(b.login));
const teams = new Set(active.flatMap((person) => person.teams));
teams.add("everyone").add("web");
teams.delete("security");

const groups = new Map<string, iamGroup.IamGroup>();
teams.forEach((name) => groups.set(name, new iamGroup.IamGroup(stack, `group-${name}`, { name })));

for (const [index, person] of active.entries()) {
  const user = new iamUser.IamUser(stack, person.login, { name: person.login, tags: { Badge: `${100 + index}` } });
  new iamUserGroupMembership.IamUserGroupMembership(stack, `${person.login}-groups`, {
    user: user.name,
    groups: ["everyone", ...person.teams]
      .filter((team) => groups.has(team))
      .map((team) => groups.get(team)?.name ?? ""),
  });
}

const members = active.reduce<Record<string, string[]>>((result, { login, teams }) => {
  for (const team of teams) (result[team] ||= []).push(login);
  return result;
}, {});

const rota = active.map(({ login }) => login);
rota.unshift(rota.pop() as string);
const skipped = rota.splice(1, 1, "contractor", "intern");

// Keys that look like integers come first, in ascending order.
const byLevel = Object.fromEntries(staff.map((person) => [person.level, person.login]));

new TerraformLocal(stack, "report", {
  sizes: Object.entries(members).map(([team, logins]) => `${team}=${logins.length}`),
  arns: Object.fromEntries(Array.from(groups, ([name, group]) => [name, group.arn])),
  teams: [...groups.keys()],
  teamCount: teams.size,
  seniority: Object.values(byLevel),
  levelsAsText: staff.map((person) => person.level).sort(),
  rota,
  skipped,
  last: rota.at(-1),
  firstInactive: staff.findIndex((person) => !person.active),
  lead: staff.find((person) => person.level > 5)?.login,
  director: staff.find((person) => person.level > 50)?.login,
  checks: [staff.some((p) => p.teams.includes("finance")), staff.every((p) => p.active), "ops" in members],
  weeks: Array.from({ length: 3 }, (_, week) => rota.slice(week, week + 2)).flat(),
  desks: new Array(2).fill("hot"),
  merged: Object.assign({}, { a: 1, b: 1 }, { b: Object.keys(members).indexOf("web") }),
});

app.synth();
