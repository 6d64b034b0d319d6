// A server's tools, resources and prompts, each to be tried by hand.
import { ChevronRight } from "lucide-react";
import { useState, type ReactNode } from "react";
import type { Message } from "../../../core/base/chat";
import { plain } from "../../../core/base/json";
import { toProblem, type Attempt } from "../../../core/base/problem";
import { revealed, servedTools, type Listing } from "../../../core/lab/server-listing";
import type { Lease } from "../../../core/mcp/pool";
import { estimate } from "../../../core/run/tokens";
import { ProblemNote } from "../../../display/ProblemNote";
import { useSchemaFields } from "../../parts/schema-fields";
import { useLabView, useSession } from "../../parts/session";
import { TryTool } from "../../parts/TryTool";
import { prefer } from "../../state/preferences";
import type { Session } from "../../state/session/session";
import { Checkbox, Empty, Form } from "../../ui/controls";
import { Outcome } from "../../ui/Outcome";
import { useWords } from "../../ui/page-hooks";

interface OfferingsProps {
  server: string;
  listing: Listing;
}

interface Item {
  title: string;
  description: string;
  body: ReactNode;
}

function Items({ items }: { items: readonly Item[] }) {
  const t = useWords();
  const [open, setOpen] = useState<number | null>(null);
  if (items.length === 0) return <Empty title={t.servers.offersNone} />;
  return items.map(({ title, description, body }, index) => (
    <section key={index} className={index === open ? "tool open" : "tool"} aria-label={title}>
      <header>
        <button
          className="tool-title"
          aria-expanded={index === open}
          onClick={() => setOpen(index === open ? null : index)}
        >
          <ChevronRight size={13} aria-hidden />
          <code>{revealed(title)}</code>
          {index !== open && <span className="muted clip">{description}</span>}
        </button>
      </header>
      {index === open && description && <p className="form offering-description">{revealed(description)}</p>}
      {index === open && body}
    </section>
  ));
}

export function Tools({ server, listing }: OfferingsProps) {
  const tools = servedTools([{ name: server, setup: "", listing }], []);
  const items = listing.tools.map(({ name, description }, index) => ({
    title: name,
    description,
    body: <TryTool tool={tools[index]!} notes={{}} isByHand />,
  }));
  return <Items items={items} />;
}

interface FetcherProps {
  server: string;
  action: string;
  fields: readonly { name: string; description?: string; required: boolean }[];
  fetch: (client: Lease["session"], values: Record<string, string>) => Promise<Message[]>;
  onUse: (session: Session, messages: Message[]) => void;
}

function Fetcher({ server, action, fields, fetch, onUse }: FetcherProps) {
  const t = useWords();
  const session = useSession();
  const form = useSchemaFields({
    properties: Object.fromEntries(fields.map(({ name, description = "" }) => [name, { type: "string", description }])),
    required: fields.flatMap(({ name, required }) => (required ? [name] : [])),
  });
  const [outcome, setOutcome] = useState<Attempt<Message[]> | "running" | null>(null);
  const isIncomplete = fields.some(({ name, required }) => required && !Object.hasOwn(form.value, name));
  function submit(): void {
    const given = Object.fromEntries(Object.entries(form.value).map(([name, value]) => [name, plain(value)]));
    setOutcome("running");
    session.servers
      .poolOf(server, { isByHand: true })
      .then((pool) => pool.byHand((lease) => fetch(lease.session, given)))
      .then(
        (value) => setOutcome({ value }),
        (error: unknown) => setOutcome({ problem: toProblem(error) }),
      );
  }
  const { value: messages, problem } = outcome === "running" ? {} : (outcome ?? {});
  return (
    <Form className="form stack try-tool" onSend={submit}>
      {form.fields}
      <div className="row">
        <button className="button" disabled={outcome === "running" || isIncomplete}>
          {action}
        </button>
        {messages && (
          <button
            type="button"
            className="button"
            onClick={() => {
              onUse(session, messages);
              prefer({ tab: "run" });
            }}
          >
            {t.servers.useInRun}
          </button>
        )}
      </div>
      <Outcome>
        {problem && <ProblemNote problem={problem} />}
        {messages?.map(({ role, content }, index) => (
          <pre key={index} className="well">
            {messages.length > 1 && <strong>{`${t.forms.roles[role]}\n`}</strong>}
            {content || t.timeline.emptyResult}
          </pre>
        ))}
      </Outcome>
    </Form>
  );
}

function putBeforeInput({ runs }: Session, [message]: Message[]): void {
  runs.setInput(`${message?.content.trimEnd()}\n\n${runs.subject().input}`);
}

function startFrom({ runs }: Session, messages: Message[]): void {
  const last = messages.at(-1);
  runs.setState({ history: last?.role === "user" ? messages.slice(0, -1) : messages });
  runs.setInput(last?.role === "user" ? last.content : "");
}

export function Resources({ server, listing }: OfferingsProps) {
  const t = useWords();
  const items = listing.resources.map(({ uri, name, description, variables }) => ({
    title: uri,
    description: description || name,
    body: (
      <Fetcher
        server={server}
        action={t.servers.read}
        fields={variables.map((variable) => ({ name: variable, required: variables.length === 1 }))}
        fetch={async (client, values) => [{ role: "user", content: await client.read(uri, values) }]}
        onUse={putBeforeInput}
      />
    ),
  }));
  return <Items items={items} />;
}

export function Prompts({ server, listing }: OfferingsProps) {
  const t = useWords();
  const items = listing.prompts.map(({ name, description, arguments: fields }) => ({
    title: name,
    description,
    body: (
      <Fetcher
        server={server}
        action={t.servers.get}
        fields={fields}
        fetch={(client, values) => client.prompt(name, values)}
        onUse={startFrom}
      />
    ),
  }));
  return <Items items={items} />;
}

export function Instructions({ server, listing: { instructions = "" } }: OfferingsProps) {
  const t = useWords();
  const session = useSession();
  const users = useLabView().variants.filter(({ spec }) => spec.servers.some(({ name }) => name === server));
  return (
    <div className="form stack">
      <div className="row wrap">
        <span className="muted">{t.servers.instructionsFor(estimate(instructions).tokens)}</span>
        {users.map(({ spec: { name, settings } }) => (
          <Checkbox
            key={name}
            label={name}
            checked={settings.serverInstructions}
            onChange={(isAdded) => session.variants.set(name, "serverInstructions", isAdded)}
          />
        ))}
      </div>
      <pre className="well">{revealed(instructions)}</pre>
    </div>
  );
}
