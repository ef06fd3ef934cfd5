import base64
import glob
import hashlib
import json
import mimetypes
import os
import shutil
import sys
from os import path
from pathlib import Path

from record import fails, record

for it in [
    "",
    ".",
    "..",
    "/",
    "a",
    "a/",
    "/a/b.tar.gz",
    "a//b/../c/",
    "../../x",
    "/../x",
    ".env",
    "a/.b.c",
    "a.b/c",
    "./a/./b",
    "..a",
]:
    record(
        [
            it,
            path.normpath(it),
            path.split(it),
            path.splitext(it),
            path.join("x", it),
            path.join(it, "y"),
            path.isabs(it),
        ]
    )
    record(
        [
            str(Path(it)),
            Path(it).name,
            Path(it).stem,
            Path(it).suffixes,
            str(Path(it).parent),
            Path(it).parts,
            str("x" / Path(it)),
        ]
    )
here = Path(__file__).resolve().parent
record(
    path.relpath("/a/d", "/a/b/c"),
    path.relpath(here / "site"),
    path.dirname(path.abspath(__file__)) == os.getcwd(),
    here == Path.cwd(),
    (here / "a/b").parents[1] == here,
    os.sep,
    sys.argv[1:],
)
record(
    str(Path("a/b.txt").with_suffix(".md")),
    Path("a", "b").joinpath("c").as_posix(),
    f"{(here / 'site/css').relative_to(here)}",
    len({Path("a"), Path("./a")}),
    Path("a").is_absolute(),
)
fails(lambda: Path("a").relative_to("b"))

with open(here / "admins.txt", encoding="utf-8") as file:
    record(file.readline(), [line.strip() for line in file if not line.startswith("#")], file.read())
with open("settings.json") as file:
    settings = json.load(file)
record(
    settings,
    open("admins.txt", "rb").read(),
    open("admins.txt").readlines(),
    Path("admins.txt").read_text("utf-8").splitlines(),
    path.getsize("admins.txt"),
    path.isfile("site"),
    path.exists(""),
    Path("site").is_dir(),
)
record(
    sorted(os.listdir("site")),
    sorted(it.name for it in Path("site").iterdir()),
    sorted(map(str, Path("site").rglob("*.txt"))),
    sorted(map(str, Path("site").glob("*/*"))),
    sorted(glob.glob("site/**/*.txt", recursive=True)),
    sorted(glob.glob("*/*.*", root_dir="site")),
)
walked = []
for folder, folders, names in os.walk("site"):
    folders[:] = sorted(name for name in folders if name != "deep")
    walked.append((folder, sorted(names)))
record(walked, mimetypes.guess_type("a.html"), mimetypes.guess_type("LICENSE"))
fails(lambda: open("none"))
fails(lambda: os.listdir("none"))

os.makedirs("build/empty", exist_ok=True)
with open("build/a.txt", "w") as file:
    file.write("one\r\n")
    print("two", 2, sep="-", file=file)
with open("build/a.txt", "a") as file:
    json.dump({"a": 1}, file)
Path("build/b.txt").write_text("é", encoding="utf-8")
shutil.copytree("site", "build/site")
shutil.copy("admins.txt", "build")
shutil.rmtree("build/site/docs")
os.remove("site/index.html")
record(
    Path("build/a.txt").read_text(),
    Path("build/b.txt").read_bytes(),
    sorted(map(str, Path("build").rglob("*"))),
    sorted(os.listdir("site")),
)
fails(lambda: os.makedirs("build"))
fails(lambda: Path("none/deep").mkdir())
print("ignored", file=sys.stderr, end="")

value = {"b": [1, 2.0, None, True, (1e-7, float("inf"))], "a": 'é\n"\x7f🚀', 3: {}, None: []}
record(
    json.dumps(value),
    json.dumps(value, indent=2, ensure_ascii=False),
    json.dumps({"b": 1, "a": {"d": 1, "c": 2}}, sort_keys=True, separators=(",", ":")),
    json.dumps([1], indent=0),
    json.dumps([Path("a"), {1}], default=str),
    json.dumps(None),
)
record(json.loads('{"a": [1, 1.0, 1e2, -0, NaN], "a2": "\\ud83d\\ude80"}'), json.loads(b"null"))
for work in [
    lambda: json.loads("{'a': 1}"),
    lambda: json.loads(""),
    lambda: json.dumps({1}),
    lambda: json.dumps({(1,): 1}),
]:
    fails(work)

digest = hashlib.sha256(b"a")
digest.update("é".encode())
record(
    digest.hexdigest(),
    hashlib.md5(b"a", usedforsecurity=False).hexdigest()[:8],
    hashlib.new("sha1", b"").digest(),
    base64.b64encode(b"\xfb\xff").decode(),
    base64.urlsafe_b64encode(b"\xfb\xff"),
    base64.b64decode("aGk="),
)

record(
    os.environ["STAGE"],
    os.getenv("UNSET"),
    os.getenv("UNSET", default=3),
    os.environ.get("STAGE", "x"),
    "STAGE" in os.environ,
    "UNSET" in os.environ,
    int(os.environ["REPLICAS"]) + 1,
)
os.environ["ADDED"] = "1"
record(
    os.environ.setdefault("ADDED", "2"),
    os.environ.setdefault("UNSET", "3"),
    os.environ.pop("STAGE"),
    os.getenv("STAGE"),
)
fails(lambda: os.environ["STAGE"])
