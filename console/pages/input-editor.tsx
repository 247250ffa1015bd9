import { useState, type ChangeEvent, type ReactElement, type ReactNode } from "react";
import type { Json } from "../../core/json/value.js";
import { controlsOf, inputText, nameOf, type Control, type Typed } from "../schema-form.js";
import { Field } from "../ui/form.js";
import { visible } from "../words.js";

const jsonNumber = String.raw`\s*-?(0|[1-9]\d*)(\.\d+)?([eE][+\-]?\d+)?\s*`;

/** Gives its form the JSON text of an input, under the name `input`. The host alone judges it against the contract. */
export function InputEditor({ schema }: { readonly schema: Json }): ReactNode {
  const controls = controlsOf(schema);
  const [typed, setTyped] = useState<Typed>(new Map());
  const [wantsJson, setWantsJson] = useState(false);
  const text = inputText(controls, typed);
  const asJson = wantsJson || controls.length === 0;
  return (
    <>
      {controls.length > 0 && (
        <div className="segments" role="group" aria-label="How to write the input">
          {["Form", "JSON"].map((label) => (
            <button
              key={label}
              type="button"
              aria-pressed={asJson === (label === "JSON")}
              onClick={() => setWantsJson(label === "JSON")}
            >
              {label}
            </button>
          ))}
        </div>
      )}
      {asJson ? (
        <Field label="Input">
          <textarea name="input" className="mono" rows={10} required spellCheck={false} defaultValue={text} />
        </Field>
      ) : (
        <>
          <input type="hidden" name="input" value={text} />
          {controls.map((control) => (
            <Field key={nameOf(control)} label={labelOf(control)} hint={visible(control.about)}>
              {controlFor(control, typed.get(nameOf(control)) ?? "", (value) =>
                setTyped(new Map(typed).set(nameOf(control), value)),
              )}
            </Field>
          ))}
        </>
      )}
    </>
  );
}

const labelOf = ({ path, isRequired }: Control): ReactNode => (
  <>
    {visible(path.join(" › "))}
    {!isRequired && <small> optional</small>}
  </>
);

function controlFor(
  { kind, isRequired, choices }: Control,
  value: string,
  set: (value: string) => void,
): ReactElement<object> {
  const common = {
    value,
    required: isRequired,
    autoComplete: "off",
    onChange: ({ target }: ChangeEvent<{ value: string }>) => set(target.value),
  };
  switch (kind) {
    case "text":
      return <input {...common} />;
    case "number":
      return <input {...common} inputMode="decimal" pattern={jsonNumber} title="A number, such as 12 or 0.5" />;
    case "json":
      return <textarea {...common} className="mono" rows={3} spellCheck={false} placeholder="JSON" />;
    case "choice":
      return (
        <select {...common}>
          <option value="">{isRequired ? "Choose one" : "Leave it out"}</option>
          {choices.map((choice) => (
            <option key={choice} value={choice}>
              {visible(choice.replace(/^"(.+)"$/, "$1"))}
            </option>
          ))}
        </select>
      );
  }
}
