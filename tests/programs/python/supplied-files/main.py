# Reads files beside the code, with open, os.path and pathlib, and hashes and encodes them.
import base64
import hashlib
import json
import os.path
from pathlib import Path

from cdktn import App, TerraformOutput, TerraformStack

from helpers.templates import render
from imports.aws.instance import Instance
from imports.aws.provider import AwsProvider
from imports.aws.s3_object import S3Object

HERE = Path(__file__).resolve().parent
TYPES = {".html": "text/html", ".css": "text/css"}

with open(os.path.join(os.path.dirname(__file__), "config", "settings.json"), encoding="utf-8") as handle:
    settings = json.load(handle)

try:
    settings |= json.loads((HERE / "config" / "local.json").read_text())
except FileNotFoundError:
    print("no local settings")

with open("config/admins.txt") as lines:
    admins = [line.strip() for line in lines if line.strip() and not line.startswith("#")]

app = App()
stack = TerraformStack(app, settings["name"])
AwsProvider(stack, "aws", region=settings["region"])

script = render("boot.sh", admins=" ".join(admins))
Instance(stack, "web", user_data_base64=base64.b64encode(script.encode("utf-8")).decode(), **settings["machine"])

for page in sorted((HERE / "site").iterdir()):
    if page.is_file():
        S3Object(
            stack,
            page.stem,
            bucket=f"{settings['name']}-site",
            key=page.relative_to(HERE).as_posix(),
            content=page.read_text(encoding="utf-8"),
            content_type=TYPES.get(page.suffix, "application/octet-stream"),
            etag=hashlib.md5(page.read_bytes()).hexdigest(),
        )

release = "releases/2024/site.tar.gz"
TerraformOutput(
    stack,
    "paths",
    value={
        "release": [os.path.basename(release), *os.path.splitext(release), str(Path(release).with_suffix(".xz"))],
        "config": sorted(os.listdir(HERE / "config")),
        "drafts": [path.name for path in HERE.glob("site/*/*.txt")],
        "has_favicon": os.path.exists("site/favicon.ico"),
    },
)
app.synth()
