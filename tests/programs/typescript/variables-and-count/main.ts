// Typed variables with validation, locals, outputs and counted resources.
import {
  App,
  Fn,
  Op,
  TerraformCount,
  TerraformLocal,
  TerraformOutput,
  TerraformStack,
  TerraformVariable,
  Token,
  VariableType,
} from "cdktf";
import { Construct } from "constructs";
import { Password } from "./.gen/providers/random/password";
import { Pet } from "./.gen/providers/random/pet";
import { RandomProvider } from "./.gen/providers/random/provider";

export class Accounts extends TerraformStack {
  constructor(scope: Construct, id: string) {
    super(scope, id);
    new RandomProvider(this, "random", {});

    const seats = new TerraformVariable(this, "seats", {
      type: VariableType.NUMBER,
      default: 2,
      nullable: false,
      description: "How many accounts to make",
    });
    seats.addValidation({ condition: Op.lte(seats.value, 20), errorMessage: "The licence has 20 seats." });

    const tenant = new TerraformVariable(this, "tenant", {
      type: VariableType.STRING,
      validation: [{ condition: '${can(regex("^[a-z]+$", var.tenant))}', errorMessage: "Use lower-case letters." }],
    });
    const pepper = new TerraformVariable(this, "pepper", { sensitive: true, default: "" });

    // The library snake-cases the keys of a default, except under `tags`.
    const policy = new TerraformVariable(this, "passwordPolicy", {
      type: VariableType.object({
        min_length: VariableType.NUMBER,
        symbols: VariableType.list(VariableType.STRING),
        tags: VariableType.MAP_STRING,
      }),
      default: { minLength: 16, symbols: ["!", "#"], tags: { reviewedBy: "security" } },
    });

    const prefix = new TerraformLocal(this, "prefix", `${tenant.value}-user`);
    const symbols = new TerraformLocal(this, "symbols", Fn.lookup(policy.value, "symbols"));

    const count = TerraformCount.of(seats.numberValue);
    const logins = new Pet(this, "login", { count, prefix: `${prefix.asString}_${count.index}` });
    const passwords = new Password(this, "password", {
      count: 2,
      length: Token.asNumber(Fn.lookup(policy.value, "min_length")),
      overrideSpecial: Fn.join("", symbols.asList),
      keepers: { pepper: pepper.stringValue, slot: "${count.index}" },
    });
    new Pet(this, "guest", { count: Token.asNumber(Fn.conditional(Op.gt(seats.value, 5), 1, 0)) });

    new TerraformOutput(this, "logins", {
      value: `\${${logins.fqn}[*].id}`,
      description: "One for each seat",
    });
    new TerraformOutput(this, "first-password", {
      value: Fn.lookupNested(passwords.fqn, ["0", "result"]),
      sensitive: true,
    });
    new TerraformOutput(this, "enabled", { value: false });
  }
}

if (require.main === module) {
  const app = new App();
  new Accounts(app, "accounts");
  app.synth();
}
