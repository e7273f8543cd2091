// Keeps ordinary requests away from the engine. These tests pass far more than the engine accepts, and never less.

const STREAM_TYPE = /event-?stream|nd-?json|json-?l|stream\+json/i;
/** What a POST's chunked answer is served as when nobody chose a stream's type. */
const LOOSE_TYPE = /^$|text\/plain/i;
/** No answer is served as one of these, and copying such a response would cost the page. */
const ASSET_TYPE = /^(image|audio|video|font)|script|css|wasm/;
/** A body with one of these fields holds a prompt, however it is answered. */
const PROMPT_KEY = /"(prompt|inputs?|messages|contents)"/;
/** Ordinary forms have these too. */
const TEXT_KEY = /"\w*(message|contents|prompt|input|question|text)s?"/i;
const MODEL_KEY = /"(model|stream|role|parts|parameters)"/;
const MODEL_ROUTE =
  /completions|v1\/responses|generate(Content|_stream)|\/models?\/.*(:|converse|invoke)|runs\/stream/i;
const CHAT_ROUTE = /chat|completion|generate|ask|converse|assistant|responses|stream/i;

/** @typedef {{ method: string, url: string, body: string | null }} Sent */

/** @type {(request: Sent) => boolean} */
export function looksLikeModelCall({ method, url, body }) {
  if (method !== 'POST' || !body) return false;
  return MODEL_ROUTE.test(url) || (MODEL_KEY.test(body) && (TEXT_KEY.test(body) || body.includes('"query"')));
}

/** @type {(request: Sent) => boolean} If it fails, the failure may be a model's. */
export const mayHaveAsked = ({ method, url, body }) =>
  method === 'POST' && (CHAT_ROUTE.test(url) || TEXT_KEY.test(body ?? '') || MODEL_KEY.test(body ?? ''));

/** @type {(request: Sent, status: number, headers: Pick<Headers, 'get'>) => boolean} */
export function mayAnswer(request, status, headers) {
  const type = headers.get('content-type') ?? '';
  if (STREAM_TYPE.test(type)) return true;
  if (request.method !== 'POST') return false;
  if (status >= 400) return mayHaveAsked(request);
  if (PROMPT_KEY.test(request.body ?? '')) return true;
  return !headers.get('content-length') && (LOOSE_TYPE.test(type) || mayHaveAsked(request));
}

/** @type {(headers: Pick<Headers, 'get'>) => boolean} */
export const isAsset = (headers) => ASSET_TYPE.test(headers.get('content-type') ?? '');
