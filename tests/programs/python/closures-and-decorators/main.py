# Closures, decorators, generators, partial application and a context manager.
import functools
from contextlib import contextmanager

from cdktn import App, TerraformOutput, TerraformStack

from imports.aws.provider import AwsProvider
from imports.aws.ssm_parameter import SsmParameter

BUILDERS = {}
prefixes = ["shop"]
published = 0


def builder(name, *, enabled=True):
    def register(function):
        @functools.wraps(function)
        def wrapper(*args, **kwargs):
            with section(name):
                return function(*args, **kwargs)

        if enabled:
            BUILDERS[name] = wrapper
        return wrapper

    return register


@contextmanager
def section(name):
    prefixes.append(name)
    try:
        yield
    finally:
        prefixes.pop()


def counter(start, step=1):
    current = start - step

    def advance():
        nonlocal current
        current += step
        return current

    return advance


def flatten(tree, trail=()):
    for key, value in tree.items():
        if isinstance(value, dict):
            yield from flatten(value, (*trail, key))
        else:
            yield "/".join((*trail, key)), value


def publish(stack, path, value, kind="String"):
    global published
    published += 1
    name = "/".join(["", *prefixes, path])
    return SsmParameter(stack, f"{prefixes[-1]}-{path}", name=name, type=kind, value=str(value))


next_port = counter(8000, step=10)
publish_list = functools.partial(publish, kind="StringList")


@builder("api")
def api(stack):
    for path, value in flatten({"port": next_port(), "tls": True, "limits": {"burst": 2.0, "quota": None}}):
        publish(stack, path, value)


@builder("legacy", enabled=False)
def legacy(stack):
    publish(stack, "port", next_port())


@builder("workers")
def workers(stack):
    names = [lambda suffix, n=n: f"w{n}{suffix}" for n in range(2)]
    publish_list(stack, "hosts", ",".join(name(f":{next_port()}") for name in names))


app = App()
stack = TerraformStack(app, "settings")
AwsProvider(stack, "aws", region="ap-southeast-2")
for build in BUILDERS.values():
    build(stack)

TerraformOutput(stack, "summary", value=f"{published} from {[build.__name__ for build in BUILDERS.values()]}")
TerraformOutput(stack, "depth", value=functools.reduce(lambda total, part: total + len(part), prefixes, 0))
app.synth()
