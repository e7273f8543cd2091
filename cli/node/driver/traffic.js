// What the browser's network log says about one prompt. In an unknown format it knows of a failed request before the gauge does.
import { shown } from './address.js';
import { Failure } from './failure.js';

/**
 * @typedef {import('playwright-core').Request} Request
 * @typedef {ReturnType<typeof followTraffic>} Traffic
 */

export const CERTIFICATE_ADVICE = 'If you trust this server, as with a self-signed certificate, add --insecure.';

/** @param {import('playwright-core').Page} page */
export function followTraffic(page) {
  /** @type {string[]} */
  let spellings = [];
  const blank = () => ({
    /** The address to which the prompt went, if it was seen to. */
    sentTo: '',
    /** Whether anything was posted or sent on a socket. It may hold the prompt in a form that cannot be read. */
    hasPosted: false,
    /** Whether the response to the prompt's request has begun and not ended. */
    isResponding: false,
    /** When a page last began or finished loading. Infinity while one is awaited. */
    navigatedAt: 0,
    failure: /** @type {Failure | undefined} */ (undefined),
  });
  const traffic = {
    ...blank(),
    /** @param {string} prompt */
    follow(prompt) {
      const encoded = encodeURIComponent(prompt);
      const inForm = new URLSearchParams({ '': prompt }).toString().slice(1);
      spellings = [prompt, JSON.stringify(prompt).slice(1, -1), encoded, inForm];
      Object.assign(traffic, blank());
    },
  };
  /** @param {unknown} payload */
  const holds = (payload) => spellings.some((spelling) => String(payload).includes(spelling));
  // A form that is submitted before the app's scripts have loaded puts the prompt in the page's own address.
  /** @param {Request} request */
  const carries = (request) => holds(request.postData()) || (!request.isNavigationRequest() && holds(request.url()));
  /** @param {Request} request */
  const ended = (request) => {
    if (request.isNavigationRequest()) traffic.navigatedAt = Date.now();
    if (carries(request)) traffic.isResponding = false;
  };

  page.on('request', (request) => {
    if (request.isNavigationRequest()) traffic.navigatedAt = Infinity;
    traffic.hasPosted ||= request.method() !== 'GET' && request.resourceType() !== 'ping';
    if (carries(request)) Object.assign(traffic, { sentTo: request.url(), failure: undefined });
  });
  page.on('websocket', (socket) =>
    socket.on('framesent', ({ payload }) => {
      traffic.hasPosted = true;
      if (holds(payload)) traffic.sentTo = socket.url();
    }),
  );
  page.on('response', (response) => {
    if (!carries(response.request())) return;
    const status = response.status();
    traffic.isResponding = true;
    if (status < 400) return;
    const summary = `The request to ${shown(response.url())} failed with HTTP ${status}`;
    traffic.failure = new Failure(summary, "Check the app's backend.", { status });
  });
  page.on('requestfinished', ended);
  page.on('requestfailed', (request) => {
    ended(request);
    const cause = request.failure()?.errorText ?? '';
    // An app may cancel a stream that it has read to its last event.
    if (!carries(request) || cause === 'net::ERR_ABORTED') return;
    const advice = cause.includes('ERR_CERT_') ? CERTIFICATE_ADVICE : "Check the app's backend.";
    traffic.failure = new Failure(`The request to ${shown(request.url())} failed with ${cause}`, advice);
  });
  return traffic;
}
