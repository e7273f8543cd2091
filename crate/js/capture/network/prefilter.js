// Keeps ordinary requests away from the engine. These tests pass far more than the engine accepts, and never less.

const STREAM_TYPE = /event-?stream|nd-?json|json-?l|stream\+json/i;
/** What a POST's chunked answer is served as when nobody chose a stream's type. */
const LOOSE_TYPE = /^$|text\/plain/i;
/** No answer is served as one of these, and copying such a response would cost the page. */
const ASSET_TYPE = /^(image|audio|video|font)|script|css|wasm/;
const PROMPT_KEY = /"\w*(message|contents|prompt|input|question)s?"/i;
const MODEL_KEY = /"(model|stream|role|parts|parameters)"/;
const CHAT_ROUTE = /chat|completion|generate|ask|converse|assistant|responses|stream/i;

/** @typedef {{ method: string, url: string, body: string | null }} Sent */

/** @type {(request: Sent) => boolean} */
const hasPrompt = ({ method, body }) => method === 'POST' && PROMPT_KEY.test(body ?? '');

/** @type {(request: Sent) => boolean} */
export const looksLikeModelCall = (request) => hasPrompt(request) && MODEL_KEY.test(request.body ?? '');

/** @type {(request: Sent) => boolean} If it fails, the failure may be a model's. */
export const mayHaveAsked = (request) =>
  request.method === 'POST' &&
  (CHAT_ROUTE.test(request.url) || hasPrompt(request) || MODEL_KEY.test(request.body ?? ''));

/** @type {(request: Sent, status: number, headers: Pick<Headers, 'get'>) => boolean} */
export function mayAnswer(request, status, headers) {
  const type = headers.get('content-type') ?? '';
  if (STREAM_TYPE.test(type)) return true;
  if (request.method !== 'POST') return false;
  if (status >= 400) return mayHaveAsked(request);
  return !headers.get('content-length') && (LOOSE_TYPE.test(type) || hasPrompt(request));
}

/** @type {(headers: Pick<Headers, 'get'>) => boolean} */
export const isAsset = (headers) => ASSET_TYPE.test(headers.get('content-type') ?? '');
