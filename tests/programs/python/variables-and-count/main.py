# Typed variables with validation, locals, outputs and counted resources.
from cdktf import (
    App,
    Fn,
    Op,
    TerraformCount,
    TerraformLocal,
    TerraformOutput,
    TerraformStack,
    TerraformVariable,
    TerraformVariableValidationConfig,
    Token,
    VariableType,
)
from cdktf_cdktf_provider_random.password import Password
from cdktf_cdktf_provider_random.pet import Pet
from cdktf_cdktf_provider_random.provider import RandomProvider


class Accounts(TerraformStack):
    """Logins and passwords for one tenant."""

    def __init__(self, scope, id):
        super().__init__(scope, id)
        RandomProvider(self, "random")

        seats = TerraformVariable(self, "seats", type=VariableType.NUMBER, default=2, nullable=False)
        seats.add_validation(condition=Op.lte(seats.value, 20), error_message="The licence has 20 seats.")
        tenant = TerraformVariable(
            self,
            "tenant",
            type="string",
            description="Who the accounts are for",
            default=None,
            validation=[
                TerraformVariableValidationConfig(
                    condition='${can(regex("^[a-z]+$", var.tenant))}', error_message="Use lower-case letters."
                )
            ],
        )
        # The library snake-cases the keys of a default, except under `tags`.
        policy = TerraformVariable(
            self,
            "password_policy",
            type=VariableType.object(
                {"min_length": VariableType.NUMBER, "tags": VariableType.map(VariableType.STRING)}
            ),
            default={"minLength": 16, "tags": {"reviewedBy": "security"}},
            sensitive=True,
        )
        prefix = TerraformLocal(self, "prefix", tenant.string_value + "-user")

        count = TerraformCount.of(seats.number_value)
        logins = Pet(self, "login", count=count, prefix=f"{prefix.as_string}_{count.index}")
        passwords = Password(
            self,
            "password",
            count=2,
            length=Token.as_number(Fn.lookup(policy.value, "min_length")),
            keepers={"slot": "${count.index}"},
        )
        Pet(self, "guest", count=Token.as_number(Fn.conditional(Op.gt(seats.value, 5), 1, 0)))

        TerraformOutput(self, "logins", value="${" + logins.fqn + "[*].id}")
        TerraformOutput(self, "first_password", value=Fn.lookup_nested(passwords.fqn, ["0", "result"]), sensitive=True)
        TerraformOutput(self, "about", value=self.__doc__, description="What the stack is for")


app = App()
Accounts(app, "accounts")
app.synth()
