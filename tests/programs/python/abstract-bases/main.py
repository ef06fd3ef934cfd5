# Abstract bases, mixins, properties, and class and static methods.
from abc import abstractmethod
from functools import cached_property
from typing import ClassVar

from cdktn import App, TerraformOutput, TerraformStack

from imports.aws.kms_key import KmsKey
from imports.aws.provider import AwsProvider
from imports.aws.sns_topic import SnsTopic
from naming import Convention, TeamConvention


class Audited:
    def tags(self):
        return {**super().tags(), "Audited": "yes"}


class BaseStack(TerraformStack):
    region = "eu-west-1"
    registry: ClassVar[list[str]] = []

    def __init__(self, scope, convention: Convention):
        super().__init__(scope, self.stack_name())
        BaseStack.registry.append(type(self).__name__)
        self.convention = convention
        self._volume = 1
        AwsProvider(self, "aws", region=self.region, default_tags=[{"tags": self.tags()}])
        self.build()

    @abstractmethod
    def build(self) -> None: ...

    @classmethod
    def stack_name(cls):
        return cls.__name__.removesuffix("Stack").lower()

    @staticmethod
    def shout(text):
        return text.upper() + "!"

    @property
    def volume(self):
        return self._volume

    @volume.setter
    def volume(self, value):
        self._volume = min(value, 3)

    @cached_property
    def key(self):
        return KmsKey(self, "key", description=str(self.convention))

    def tags(self):
        return {"Position": str(len(self.registry))}

    def topic(self, name):
        return SnsTopic(self, name, name=self.convention(name), kms_master_key_id=self.key.id)


class NewsStack(BaseStack):
    def build(self):
        self.topic("headlines")
        self.topic("weather")


class PayrollStack(Audited, BaseStack):
    region = "eu-central-2"

    def build(self):
        self.volume += 10
        topic = self.topic("payslips")
        TerraformOutput(self, "topic", value=topic.arn, description=self.shout("pay") * self.volume)


app = App()
NewsStack(app, TeamConvention("press"))
payroll = PayrollStack(app, TeamConvention.from_email("people.ops@example.com"))
TerraformOutput(
    payroll,
    "facts",
    value={"stacks": BaseStack.registry, "audited": [isinstance(payroll, Audited), issubclass(NewsStack, Audited)]},
)
app.synth()
