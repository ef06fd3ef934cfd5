import os

import tomli
import yaml
from decouple import Csv, config
from dotenv import dotenv_values, load_dotenv
from record import fails, record

with open("settings.yaml") as file:
    record(*yaml.safe_load(file).items())
record(
    list(yaml.safe_load_all("a: 1\n---\n- b\n")),
    yaml.safe_load(""),
    yaml.load("[1_000, {a: 1, a: 2}]", Loader=yaml.SafeLoader),
)
with open("settings.toml", "rb") as file:
    record(tomli.load(file))

record(
    config("SHOP_DEBUG", cast=bool),
    config("SHOP_PORT", cast=int),
    config("SHOP_ZONES", cast=Csv()),
    config("UNSET", default="d"),
    config("UNSET", default=False, cast=bool),
    config("STAGE"),
)
fails(lambda: config("UNSET"))

record(
    *dotenv_values("settings.env").items(),
    load_dotenv("settings.env"),
    os.getenv("SHOP_JOINED"),
    os.getenv("STAGE"),
    load_dotenv("none"),
)
record(load_dotenv("settings.env", override=True), os.getenv("STAGE"), load_dotenv(), os.getenv("SHOP_PORT"))
