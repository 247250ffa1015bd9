import { setTimeout as sleep } from "node:timers/promises";
import { collectDefaultMetrics, Counter, Gauge, Histogram, Registry } from "prom-client";
import { messageOf } from "../../wire/rpc/error.js";
import type { Logger } from "../log.js";
import { metricTable, type Meter, type MetricDefinition, type MetricName, type Readings } from "./metric-table.js";

export interface Metrics extends Meter {
  readonly contentType: string;
  /** Concurrent scrapes share one reading. */
  scrape(): Promise<string>;
}

/** A database that hangs must not cost the scrape its other metrics. */
const readingMsMax = 3000;

function optionsOf(name: MetricName) {
  const { help, labels = [] }: MetricDefinition = metricTable[name];
  return { name: `onceward_${name}`, help, labelNames: labels };
}

export function createMetrics(log: Logger): Metrics {
  const lasting = new Registry();
  collectDefaultMetrics({ register: lasting });
  const readers: Parameters<Meter["collect"]>[0][] = [];

  async function take(read: (typeof readers)[number]): Promise<Readings> {
    try {
      return await Promise.race([read(), sleep(readingMsMax, {}, { ref: false })]);
    } catch (error) {
      log.debug({ cause: messageOf(error) }, "some metrics could not be read");
      return {};
    }
  }

  async function render(): Promise<string> {
    const fresh = new Registry();
    for (const readings of await Promise.all(readers.map(take))) record(readings, fresh);
    return Registry.merge([lasting, fresh]).metrics();
  }

  let scraping: Promise<string> | undefined;
  return {
    contentType: lasting.contentType,
    scrape: () => (scraping ??= render().finally(() => (scraping = undefined))),
    collect: (read) => void readers.push(read),
    histogram(name) {
      const buckets = [...metricTable[name].buckets];
      const histogram = new Histogram({ ...optionsOf(name), buckets, registers: [lasting] });
      return (value) => histogram.observe(value);
    },
  };
}

function record(readings: Readings, registry: Registry): void {
  for (const [key, reading] of Object.entries(readings)) {
    const name = key as MetricName;
    const options = { ...optionsOf(name), registers: [registry] };
    const metric = metricTable[name].type === "counter" ? new Counter(options) : new Gauge(options);
    for (const [value, ...labels] of typeof reading === "number" ? [[reading] as const] : reading) {
      metric.labels(...labels).inc(value);
    }
  }
}
