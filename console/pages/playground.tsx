import { useQuery } from "@tanstack/react-query";
import { useState, type ReactNode } from "react";
import { Link } from "wouter";
import type { RecoveryClass } from "../../core/package/effects.js";
import type { CallResult, Description } from "../../sdk/client/index.js";
import { cli } from "../api.js";
import { linkTo, setParameters, useParameters } from "../links.js";
import { Ask, useAct } from "../ui/act.js";
import { Field, readForm } from "../ui/form.js";
import { Card, Page } from "../ui/layout.js";
import { Empty, Loaded, Problem, sentence } from "../ui/states.js";
import { Badge, Block, JsonBlock, Mono } from "../ui/values.js";
import { recoveryMeanings, visible } from "../words.js";
import { InputEditor } from "./input-editor.js";

const newId = (): string => `console-${crypto.randomUUID().slice(-12)}`;

export function PlaygroundPage(): ReactNode {
  const parameters = useParameters();
  const query = useQuery({ queryKey: ["callable"], queryFn: () => cli.listCallable({}) });
  // The form keeps its capability, and so its call's id, whatever becomes of the list.
  const [first, setFirst] = useState<string>();
  if (!first && query.data?.names[0]) setFirst(query.data.names[0]);
  const name = parameters.get("capability") ?? first;
  const names = [...new Set([...(query.data?.names ?? []), ...(name ? [name] : [])])];
  const picker = (
    <select aria-label="Capability" value={name} onChange={({ target }) => setParameters({ capability: target.value })}>
      {names.map((option) => (
        <option key={option}>{option}</option>
      ))}
    </select>
  );
  return (
    <Page
      title="Playground"
      about="Call a capability under your own use. Its effects are real."
      actions={names.length > 0 && picker}
    >
      <Loaded query={query}>
        {() =>
          name === undefined ? (
            <Card>
              <Empty title="You may call nothing now">
                Even the operator needs consent. <Link href="/uses">Approve a use</Link> for yourself first.
              </Empty>
            </Card>
          ) : (
            <Described key={name} name={name} />
          )
        }
      </Loaded>
    </Page>
  );
}

function Described({ name }: { readonly name: string }): ReactNode {
  const query = useQuery({
    queryKey: ["callable", name],
    queryFn: async () => JSON.parse((await cli.describeCallable({ name })).description) as Description,
    refetchInterval: false,
  });
  return <Loaded query={query}>{(capability) => <Bench {...capability} />}</Loaded>;
}

interface Request {
  readonly id: string;
  readonly input: string;
}

function Bench({ name, description, recoveryClass, inputSchema, outputSchema }: Description): ReactNode {
  const [id, setId] = useState(newId);
  const [asked, setAsked] = useState<Request>();
  const [answered, setAnswered] = useState<Answered>();
  const send = async (request: Request): Promise<undefined> => {
    setAnswered(undefined);
    const { result } = await cli.makeCall({ name, ...request });
    setAnswered({ id: request.id, result: JSON.parse(result) as CallResult });
    // An effect keeps its id, so that a second click is a retry. A read would only get its old answer back.
    if (recoveryClass === "read-only") setId(newId());
  };
  const read = useAct(send);
  const submit = readForm((form) =>
    (recoveryClass === "read-only" ? read.mutate : setAsked)({ id, input: form.text("input") }),
  );
  return (
    <div className="columns even">
      <Card title={name} aside={<Badge>{recoveryClass}</Badge>}>
        <form className="padded" onSubmit={submit}>
          {description && <p className="muted">{visible(description)}</p>}
          <InputEditor schema={inputSchema} />
          <Field
            label="Call id"
            hint="Under one id a call never runs twice: sending it again gives the recorded outcome."
          >
            <input
              className="mono"
              required
              autoComplete="off"
              value={id}
              onChange={({ target }) => setId(target.value)}
            />
          </Field>
          {read.error && <Problem error={read.error} title="No answer came" />}
          <div className="row">
            <button className="primary" aria-busy={read.isPending}>
              Call
            </button>
            <button type="button" onClick={() => setId(newId())}>
              New id
            </button>
          </div>
        </form>
        {asked && (
          <Ask
            title={`Call ${name}?`}
            confirm="Make the call"
            run={() => send(asked)}
            onClose={() => setAsked(undefined)}
          >
            <p>This is a real call. {recoveryMeanings[recoveryClass as RecoveryClass]}</p>
            <Block>{asked.input}</Block>
          </Ask>
        )}
      </Card>
      <div className="stack">
        <Outcome answered={answered} />
        <Card title="Contract">
          {Object.entries({ "Input schema": inputSchema, "Output schema": outputSchema }).map(([label, schema]) => (
            <details key={label}>
              <summary>{label}</summary>
              <JsonBlock value={schema} />
            </details>
          ))}
        </Card>
      </div>
    </div>
  );
}

interface Answered {
  readonly id: string;
  readonly result: CallResult;
}

function Outcome({ answered }: { readonly answered: Answered | undefined }): ReactNode {
  const { id = "", result } = answered ?? {};
  return (
    <Card
      title="Outcome"
      aside={
        result && result.outcome !== "refused" && <Link href={linkTo("/calls", { id })}>Find it in the journal</Link>
      }
    >
      <div aria-live="polite">
        {result ? (
          <div className="padded">
            <div className="row">
              <Badge>{result.outcome}</Badge>
              <Mono>{result.outcome === "refused" ? result.code : id}</Mono>
            </div>
            {"detail" in result ? <p>{sentence(result.detail)}</p> : <JsonBlock value={result.output} />}
            {result.outcome === "refused" && result.remedy && (
              <p>
                To mend it: <code>{visible(result.remedy)}</code>
              </p>
            )}
          </div>
        ) : (
          <Empty title="No call yet">Fill in the form, and its outcome shows here.</Empty>
        )}
      </div>
    </Card>
  );
}
