import { registerInstrumentations } from '@opentelemetry/instrumentation';
import { FetchInstrumentation } from '@opentelemetry/instrumentation-fetch';
import { WebTracerProvider } from '@opentelemetry/sdk-trace-web';
import * as Sentry from '@sentry/browser';

/** Each starts a real wrapper of fetch that sends nothing, and returns the list of requests that it saw. */
window.wrappers = {
  sentry() {
    const seen = [];
    Sentry.init({
      dsn: `http://key@${location.host}/1`,
      transport: () => ({ send: async () => ({}), flush: async () => true }),
      tracesSampleRate: 1,
      integrations: [Sentry.browserTracingIntegration(), Sentry.fetchStreamPerformanceIntegration()],
      beforeBreadcrumb: (crumb) => (crumb.category === 'fetch' && seen.push(crumb.data.url), crumb),
    });
    return seen;
  },
  openTelemetry() {
    const seen = [];
    const processor = { onStart: (span) => seen.push(span.name), onEnd() {}, forceFlush() {}, shutdown() {} };
    const tracerProvider = new WebTracerProvider({ spanProcessors: [processor] });
    registerInstrumentations({ tracerProvider, instrumentations: [new FetchInstrumentation()] });
    return seen;
  },
};
