// The request that every address gets, from the command line.
import { refuse } from '../arguments.js';
import { headerIn } from '../headers.js';
import { readBytes, readText } from '../text-file.js';
import { parseCurl } from './curl.js';
import { DECODERS } from './exchange.js';

/**
 * @typedef {{ method: string, headers: Record<string, string>, body: Buffer | undefined, insecure: boolean }} Request
 * @typedef {{ url: URL, shown: string }} Address `shown` is as it was given, without credentials.
 */

/** They describe one connection, and are written anew for each. */
const CONNECTION_HEADERS = new Set(['connection', 'content-length', 'te', 'transfer-encoding']);
const CREDENTIAL_NAME = /auth|code|credential|jwt|key|pass|secret|session|sid|sig|token/i;
/** A value this long may be a credential under any name. */
const CREDENTIAL_LENGTH = 12;

/** @type {(text: string, index: number, copied?: URL) => Address} */
function addressIn(text, index, copied) {
  if (!/^https?:\/\//i.test(text) || !URL.canParse(text)) refuse(`Address ${index + 1} is no http:// or https:// URL.`);
  const url = new URL(text);
  if (copied && url.pathname === '/' && !url.search)
    Object.assign(url, { pathname: copied.pathname, search: copied.search });
  const shown = text
    .replace(/\/\/[^/?#]*@/, '//')
    .replace(/#.*/s, '')
    .replace(/(?<=[?&])([^=&]*=)?([^&]*)/g, (pair, name = '', value) =>
      CREDENTIAL_NAME.test(name) || value.length >= CREDENTIAL_LENGTH ? `${name}[removed]` : pair,
    );
  return { url, shown };
}

/**
 * @param {{ data?: string, header?: string[], curl?: string, insecure?: boolean }} values
 * @param {string[]} operands
 * @returns {Promise<{ request: Request, addresses: Address[] }>}
 */
export async function requestIn({ data, header = [], curl, insecure }, operands) {
  const copied = curl === undefined ? undefined : await parseCurl(readText('--curl', curl));
  const own = copied && addressIn(copied.url, 0);
  const addresses = operands.map((text, index) => addressIn(text, index, own?.url));
  if (addresses.length === 0) addresses.push(own ?? refuse('path needs the addresses to test, backend first.'));

  const text = data ?? copied?.body;
  const body = data?.startsWith('@')
    ? readBytes('--data', data.slice(1))
    : text === undefined
      ? text
      : Buffer.from(text);
  const given = [...(copied?.headers ?? []).map(headerIn).filter(([name]) => name !== 'host'), ...header.map(headerIn)];
  /** @type {Record<string, string>} */
  const headers = {
    accept: '*/*',
    'accept-encoding': [...DECODERS.keys()].join(', '),
    'user-agent': 'Mozilla/5.0 (compatible; streamgauge)',
    ...(body && { 'content-type': 'application/json' }),
    ...Object.fromEntries(given.filter(([name]) => !CONNECTION_HEADERS.has(name))),
  };
  const decodable = headers['accept-encoding'].split(/, */).filter((coding) => DECODERS.has(coding.split(';')[0]));
  headers['accept-encoding'] = decodable.join(', ') || 'identity';
  const method = copied?.method ?? (body ? 'POST' : 'GET');
  return { request: { method, headers, body, insecure: Boolean(insecure ?? copied?.insecure) }, addresses };
}

/**
 * Whatever an error page must not be quoted as repeating.
 * @type {(request: Request, url: URL) => string[]}
 */
export function secretsOf({ headers }, url) {
  const own = Object.keys(headers).filter((name) => !/^(accept|content-|sec-|user-agent)/.test(name));
  const values = [...own.map((name) => headers[name]), ...url.searchParams.values(), url.username, url.password];
  return values.flatMap((value) => [value, ...value.split(/[\s;=]+/)]);
}
