import os

FOLDER = os.path.abspath(os.path.join(os.path.dirname(__file__), "..", "templates"))


def render(name, **values):
    with open(f"{FOLDER}/{name}.tpl") as template:
        return template.read().format(**values)
