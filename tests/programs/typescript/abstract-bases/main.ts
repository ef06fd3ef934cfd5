// Abstract bases, super calls, accessors, static members and the order in which fields are set.
import { App, TerraformOutput, TerraformStack } from "cdktn";
import { Construct } from "constructs";
import { AwsProvider } from "./.gen/providers/aws/provider";
import { SqsQueue, SqsQueueConfig } from "./.gen/providers/aws/sqs-queue";

abstract class TeamStack extends TerraformStack {
  static readonly COMPANY = "lumen";
  private static created = 0;

  protected readonly serial = ++TeamStack.created;
  #retentionDays = 4;

  constructor(
    scope: Construct,
    id: string,
    protected readonly region: string = "eu-west-1",
  ) {
    super(scope, id);
    new AwsProvider(this, "aws", { region, defaultTags: [{ tags: this.tags() }] });
  }

  abstract get team(): string;

  static qualify(...parts: string[]): string {
    return [this.COMPANY, ...parts].join("-");
  }

  get retentionSeconds(): number {
    return this.#retentionDays * 24 * 60 ** 2;
  }

  set retentionDays(days: number) {
    this.#retentionDays = Math.min(days, 14);
  }

  protected tags(): Record<string, string> {
    return { Team: this.team, Class: this.constructor.name, Serial: String(this.serial) };
  }

  protected queue(name: string, config: Partial<SqsQueueConfig> = {}): SqsQueue {
    return new SqsQueue(this, name, {
      name: TeamStack.qualify(this.team, name),
      messageRetentionSeconds: this.retentionSeconds,
      ...config,
    });
  }
}

class SearchStack extends TeamStack {
  readonly indexing = this.queue("indexing", { delaySeconds: 5 });

  get team(): string {
    return "search";
  }
}

class BillingStack extends TeamStack {
  private readonly currency: string = "EUR";

  constructor(scope: Construct) {
    super(scope, "billing", "eu-central-1");
    this.retentionDays = 30;
    const invoices = this.queue("invoices");
    new TerraformOutput(this, "queue", { value: invoices.url, description: `${this.currency} in ${this.region}` });
  }

  get team(): string {
    return "billing";
  }

  // The base calls this before the fields of this class are set.
  protected override tags(): Record<string, string> {
    return { ...super.tags(), Currency: this.currency ?? "unset" };
  }

  protected override queue(name: string): SqsQueue {
    return super.queue(name, { sqsManagedSseEnabled: true });
  }
}

const app = new App();
const stacks = [new SearchStack(app, "search"), new BillingStack(app)];
for (const stack of stacks) {
  if (stack instanceof SearchStack) new TerraformOutput(stack, "indexing-arn", { value: stack.indexing.arn });
}
app.synth();
