import { registerInstrumentations } from '@opentelemetry/instrumentation';
import { FetchInstrumentation } from '@opentelemetry/instrumentation-fetch';
import { WebTracerProvider } from '@opentelemetry/sdk-trace-web';

/** Starts OpenTelemetry's fetch instrumentation with no exporter, and returns the list of requests that it sees. */
window.startWrapper = () => {
  const seen = [];
  const processor = { onStart: (span) => seen.push(span.name), onEnd() {}, forceFlush() {}, shutdown() {} };
  const tracerProvider = new WebTracerProvider({ spanProcessors: [processor] });
  registerInstrumentations({ tracerProvider, instrumentations: [new FetchInstrumentation()] });
  return seen;
};
