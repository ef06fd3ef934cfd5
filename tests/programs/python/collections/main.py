# Comprehensions, and list, dict and set methods, turn a staff list into users and groups.
import copy
import itertools
from collections import defaultdict

from cdktn import App, TerraformLocal, TerraformStack

from imports.aws.iam_group import IamGroup
from imports.aws.iam_user import IamUser
from imports.aws.iam_user_group_membership import IamUserGroupMembership
from imports.aws.provider import AwsProvider

STAFF = [
    {"login": "noor", "teams": ["ops", "security"], "level": 3},
    {"login": "bram", "teams": ["web"], "level": 1},
    {"login": "ilse", "teams": ["web", "ops"], "level": 3},
    {"login": "otto", "teams": ["finance"], "level": 2, "left": True},
]

app = App()
stack = TerraformStack(app, "people")
AwsProvider(stack, "aws", region="us-east-1")

active = sorted((p for p in STAFF if not p.get("left")), key=lambda p: (-p["level"], p["login"]))
teams = {team for person in active for team in person["teams"]} | {"everyone"}
teams.discard("security")
groups = {name: IamGroup(stack, f"group-{name}", name=name) for name in sorted(teams)}

members = defaultdict(list)
for badge, person in enumerate(active, start=100):
    user = IamUser(stack, person["login"], name=person["login"], tags={"Badge": str(badge)})
    joined = [groups[team].name for team in ["everyone", *person["teams"]] if team in groups]
    IamUserGroupMembership(stack, person["login"] + "-groups", user=user.name, groups=joined)
    for team in person["teams"]:
        members[team].append(person["login"])

rota = [person["login"] for person in active]
rota.insert(0, rota.pop())
rota.extend(["intern", "contractor"])
rota.remove("intern")
first, *others, last = rota
first, last = last, first

promoted = copy.deepcopy(STAFF[1])
promoted["teams"] += ["leads"]
promoted.update(level=2, mentor=first)
del promoted["login"]

TerraformLocal(
    stack,
    "report",
    {
        "sizes": {team: len(logins) for team, logins in members.items()},
        "arns": dict(zip(groups, (group.arn for group in groups.values()), strict=True)),
        "without_group": sorted(set(members) - teams),
        "shared": sorted(set(members["ops"]) & set(members["web"])),
        "order": [first, others, last, rota.index("noor"), rota[-2:], list(reversed(rota))],
        "senior": max(STAFF, key=lambda p: p["level"])["login"],
        "director": next((p["login"] for p in STAFF if p["level"] > 5), "vacant"),
        "levels": sum(p["level"] for p in active),
        "checks": [any("left" in p for p in STAFF), all(p["teams"] for p in STAFF), "hr" not in members],
        "shifts": [f"{day}-{part}" for day, part in itertools.product(["sat", "sun"], ["am", "pm"])],
        "everyone": list(dict.fromkeys(itertools.chain.from_iterable(members.values()))),
        "initials": list(map(str.upper, filter(None, ["n", "", "b"]))),
        "desks": ["hot"] * 2,
        "before_and_after": [STAFF[1]["teams"], promoted],
    },
)

app.synth()
