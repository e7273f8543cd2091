import { browserTracingIntegration, fetchStreamPerformanceIntegration, init } from '@sentry/browser';

/** Starts Sentry's tracing with nowhere to send to, and returns the list of requests that it sees. */
window.startWrapper = () => {
  const seen = [];
  init({
    dsn: `http://key@${location.host}/1`,
    transport: () => ({ send: async () => ({}), flush: async () => true }),
    tracesSampleRate: 1,
    integrations: [browserTracingIntegration(), fetchStreamPerformanceIntegration()],
    beforeBreadcrumb: (crumb) => (crumb.category === 'fetch' && seen.push(crumb.data.url), crumb),
  });
  return seen;
};
