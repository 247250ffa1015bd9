// Converts an author's zod schemas, in a process of its own so that each build sees the files as they are now.
import { pathToFileURL } from "node:url";
import type { z } from "zod";
import type { Json } from "../../core/json/value.js";
import { fail, ok, type Result } from "../../core/result.js";
import { messageOf } from "../../wire/rpc/error.js";

export interface ZodJob {
  readonly file: string;
  readonly exportName: string;
  readonly side: "input" | "output";
}

type Override = NonNullable<NonNullable<Parameters<typeof z.toJSONSchema>[1]>["override"]>;

/** Zod would leave these out in silence, and the host would admit what the author meant to refuse. */
const refuseCode: Override = ({ zodSchema, path }) => {
  const { type, checks = [] } = zodSchema._zod.def;
  const isCode = checks.some(({ _zod }) => _zod.def.check === "custom" || _zod.def.check === "overwrite");
  if (!isCode && type !== "pipe") return;
  const where = path.length > 0 ? `at /${path.join("/")}: ` : "";
  throw new Error(`${where}a contract cannot hold code, such as refine, transform or trim; do that in the handler`);
};

async function convert({ file, exportName, side }: ZodJob): Promise<Result<Json>> {
  try {
    const exported = (await import(pathToFileURL(file).href)) as Record<string, Partial<z.ZodType> | undefined>;
    const converter = exported[exportName]?.["~standard"]?.jsonSchema;
    if (converter)
      return ok(converter[side]({ target: "draft-2020-12", libraryOptions: { override: refuseCode } }) as Json);
    const known = Object.keys(exported).join(", ") || "nothing";
    return fail(`the export ${exportName} must be a schema of zod 4.2 or later; the file exports ${known}`);
  } catch (error) {
    return fail(messageOf(error).replace(/\s*\n\s*/g, " "));
  }
}

const jobs = JSON.parse(process.argv[2] ?? "") as ZodJob[];
process.send?.(await Promise.all(jobs.map(convert)), () => process.exit());
