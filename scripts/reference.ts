import { flagOf, settings, variableOf, type Setting, type SettingName } from "../platform/config.js";
import { metricTable, type MetricDefinition } from "../platform/telemetry/metric-table.js";

const code = (text = ""): string => text && `\`${text}\``;

function table(headings: readonly string[], rows: readonly (readonly string[])[]): string {
  const line = (cells: readonly string[]): string =>
    `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |\n`;
  return [headings, headings.map(() => "---"), ...rows].map(line).join("");
}

const generatedFrom = (source: string): string => `<!-- Written by \`npm run reference\` from ${source}. -->`;

const settingRows = (Object.entries(settings) as [SettingName, Setting<unknown>][]).map(([name, setting]) => [
  code(`--${flagOf(name)}`),
  code(variableOf(name)),
  setting.range?.map(code).join(" to ") ?? code(setting.form),
  code(setting.preset),
  setting.about,
]);

const metricRows = Object.entries<MetricDefinition>(metricTable).map(([name, { type, labels = [], help }]) => [
  code(`onceward_${name}`),
  type,
  labels.map(code).join(", "),
  help,
]);

/** The pages that tables in the code determine, by path. */
export const referencePages = {
  "docs/reference/configuration.md": `${generatedFrom("platform/config.ts")}
# Configuration

These are the settings of \`onceward up\`, \`dev\` and \`serve\`. A flag beats a variable, which beats the default. An empty
variable counts as unset. A wrong value stops the start with a message that names the setting and never repeats the
value. Times take \`ms\`, \`s\`, \`m\`, \`h\` or \`d\`, and sizes \`B\`, \`KiB\`, \`MiB\` or \`GiB\`. Give every replica the same limits.

${table(["Flag", "Variable", "Value", "Default", "Meaning"], settingRows)}
Two more come only from the environment. \`ONCEWARD_HOME\` is the folder with the keys, \`~/.onceward\` by default.
\`ONCEWARD_SECRET_NAME\` holds the secret that an activation plan calls \`name\`, and only admission reads it.
`,
  "docs/reference/metrics.md": `${generatedFrom("platform/telemetry/metric-table.ts")}
# Metrics

Each replica serves those of its own service at \`/metrics\` on \`--monitor-port\`, beside Node's usual process metrics.
Every journal or lifecycle replica reports the same database, so aggregate their gauges with \`max\`. A \`capability\` is
\`PACKAGE/NAME\`; past 200 of them the rest are \`other\`. The journal lists a capability only while it has a call
unresolved or is degraded.

${table(["Metric", "Type", "Labels", "Meaning"], metricRows)}`,
};
