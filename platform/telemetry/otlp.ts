import { OTLPTraceExporter } from "@opentelemetry/exporter-trace-otlp-proto";
import { defaultResource, detectResources, envDetector, resourceFromAttributes } from "@opentelemetry/resources";
import {
  BasicTracerProvider,
  BatchSpanProcessor,
  ParentBasedSampler,
  TraceIdRatioBasedSampler,
} from "@opentelemetry/sdk-trace-base";
import type { Tracer } from "../../wire/tracing.js";
import { version } from "../version.js";

export interface Tracing {
  readonly tracer: Tracer;
  /** Sends what is waiting. Never rejects. */
  close(): Promise<void>;
}

const exportMsMax = 3000;

/** Exports spans over OTLP/HTTP. Nothing is registered globally, so no code is instrumented but our own. */
export function startTracing(serviceName: string, endpoint: string, samplePercent: number): Tracing {
  const exporter = new OTLPTraceExporter({
    url: `${endpoint.replace(/\/$/, "")}/v1/traces`,
    timeoutMillis: exportMsMax,
  });
  const provider = new BasicTracerProvider({
    resource: defaultResource()
      .merge(resourceFromAttributes({ "service.name": serviceName, "service.version": version }))
      .merge(detectResources({ detectors: [envDetector] })),
    sampler: new ParentBasedSampler({ root: new TraceIdRatioBasedSampler(samplePercent / 100) }),
    spanLimits: { attributeValueLengthLimit: 256 },
    spanProcessors: [new BatchSpanProcessor(exporter, { scheduledDelayMillis: 1000 })],
  });
  return { tracer: provider.getTracer("onceward", version), close: () => provider.shutdown().catch(() => undefined) };
}
