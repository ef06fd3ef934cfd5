import os
from os import environ, getenv


class Config:
    STAGE = os.getenv("STAGE", "dev")
    REGION = "us-east-1" if STAGE == "live" else "sa-east-1"
    SHARDS = int(environ.get("SHARDS", "1"))
    FEATURES = tuple(name.strip() for name in environ["FEATURES"].split(","))
    EMAIL = getenv("ALERT_EMAIL") or "oncall@example.com"
    REMOTE_STATE = getenv("REMOTE_STATE", "false").lower() in ("1", "true", "yes")

    @staticmethod
    def webhook():
        if "WEBHOOK_TOKEN" not in os.environ:
            raise RuntimeError("WEBHOOK_TOKEN must be set")
        return "https://hooks.example.com/" + os.environ["WEBHOOK_TOKEN"]
