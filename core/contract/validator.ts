import { _, type CodeKeywordDefinition, type ValidateFunction } from "ajv";
import { Ajv2020 } from "ajv/dist/2020.js";
import { isJsonObject, type Json, type Problem } from "../json/value.js";
import { explain, type Check } from "./failure.js";
import { checksKeyword, lowering } from "./lower.js";
import { Meter, OverBudget } from "./meter.js";
import { Patterns, type PatternTest } from "./pattern.js";
import { keywordOf, type SchemaNode } from "./tree.js";

export type Validator = (value: Json) => Problem | undefined;

const tooCostly = { pointer: "", message: "takes too much work to check against this schema; send a smaller value" };
const tooDeep = { pointer: "", message: "is nested too deeply to check against this schema; send a flatter value" };

const stepsPerCall = 3;
const stepsPerError = 16;

const ownChecks: CodeKeywordDefinition = {
  keyword: checksKeyword,
  post: true,
  error: { message: "", params: ({ params }) => _`{failure: ${params.failure}}` },
  code(context) {
    const { gen, data } = context;
    const checks = (context.schema as Check[]).reduce(either);
    const failure = gen.const("failure", _`${gen.scopeValue("keyword", { ref: checks })}(${data})`);
    context.setParams({ failure });
    context.fail(_`${failure} !== undefined`);
  },
};

const either =
  (first: Check, second: Check): Check =>
  (value) =>
    first(value) ?? second(value);

/** Compiles every schema that the roots can reach, so that nothing is left to compile, or refuse, during a call. */
export function compileValidators(roots: readonly SchemaNode[]): Validator[] {
  const meter = new Meter();
  const patterns = new Patterns(meter);
  const ajv = createAjv(patterns);
  const slots = new Map<SchemaNode, { check: Check; validate?: ValidateFunction }>();

  function checkOf(node: SchemaNode): Check {
    const known = slots.get(node);
    if (known) return known.check;
    const pay = payment(node, meter);
    const slot: { check: Check; validate?: ValidateFunction } = {
      check(value) {
        const validate = slot.validate as ValidateFunction;
        pay(value);
        meter.enter();
        const valid = validate(value);
        meter.leave();
        if (valid) return undefined;
        const errors = validate.errors ?? [];
        // The errors point into the value, which must not stay in memory after its call.
        validate.errors = null;
        for (const { instancePath, params } of errors) {
          const name = (params.additionalProperty ?? params.propertyName ?? "") as string;
          meter.spend(stepsPerError + 4 * (instancePath.length + name.length));
        }
        return explain(errors);
      },
    };
    slots.set(node, slot);
    return slot.check;
  }

  const validators = roots.map((root) => withinBudget(checkOf(root), meter));
  const lower = lowering({ meter, patterns, checkOf });
  // Lowering adds the slots that it calls, and the loop goes on to them.
  for (const [node, slot] of slots) slot.validate = ajv.compile(lower(node)) as ValidateFunction;
  return validators;
}

function createAjv(patterns: Patterns): Ajv2020 {
  // Ajv tells patterns apart by their toString. Lowering has compiled each by now, and reported any fault in place.
  const regExp = (source: string): { test: PatternTest; toString: () => string } => ({
    test: patterns.compile(source, { member: "", pointer: "" }),
    toString: () => source,
  });
  const ajv = new Ajv2020({
    strict: false,
    strictNumbers: true,
    ownProperties: true,
    meta: false,
    validateSchema: false,
    keywords: [ownChecks],
    code: { optimize: false, regExp: Object.assign(regExp, { code: "patterns" }) },
  });
  // The class turns this on, and then tries every branch of an anyOf to track what we work out ourselves.
  ajv.opts.unevaluated = false;
  return ajv;
}

/** Pays for what one schema's own function does with a value. What it calls pays for itself. */
function payment(node: SchemaNode, meter: Meter): (value: Json) => void {
  const count = (...keywords: string[]): number =>
    keywords.reduce((sum, keyword) => sum + (node.children.get(keyword)?.size ?? 0), 0);
  const names = [keywordOf(node, "required") ?? [], ...Object.entries(keywordOf(node, "dependentRequired") ?? {})];
  const steps =
    stepsPerCall +
    names.flat(2).length +
    count("properties", "dependentSchemas", "prefixItems", "allOf", "not", "if", "then", "else") +
    2 * count("anyOf", "oneOf");
  const stepsPerItem = count("items");
  const memberPasses =
    count("additionalProperties", "propertyNames", "patternProperties") +
    Number(node.children.get("properties")?.has("__proto__") === true) +
    ["minProperties", "maxProperties"].filter((keyword) => keywordOf(node, keyword) !== undefined).length;
  return (value) => {
    meter.spend(Array.isArray(value) ? steps + stepsPerItem * value.length : steps);
    if (memberPasses > 0 && isJsonObject(value)) meter.spendOnMembers(Object.keys(value).length, memberPasses + 1);
  };
}

const withinBudget =
  (check: Check, meter: Meter): Validator =>
  (value) => {
    meter.reset();
    try {
      const failure = check(value);
      return failure && { pointer: failure.pointer, message: failure.message };
    } catch (error) {
      if (error instanceof OverBudget) return tooCostly;
      if (error instanceof RangeError) return tooDeep;
      throw error;
    }
  };
