// Reads what a browser's DevTools give for "Copy as cURL". The text is only parsed: no shell sees it.
import { parseArgs } from 'node:util';

/** The options that browsers write. */
const OPTIONS = /** @type {const} */ ({
  url: { type: 'string' },
  request: { type: 'string', short: 'X' },
  header: { type: 'string', short: 'H', multiple: true },
  cookie: { type: 'string', short: 'b' },
  user: { type: 'string', short: 'u' },
  'user-agent': { type: 'string', short: 'A' },
  referer: { type: 'string', short: 'e' },
  data: { type: 'string', short: 'd' },
  'data-raw': { type: 'string' },
  'data-binary': { type: 'string' },
  compressed: { type: 'boolean' },
  globoff: { type: 'boolean', short: 'g' },
  insecure: { type: 'boolean', short: 'k' },
  location: { type: 'boolean', short: 'L' },
  'no-buffer': { type: 'boolean', short: 'N' },
  silent: { type: 'boolean', short: 's' },
});

/** @type {(problem: string) => never} */
const refuse = (problem) => {
  throw new Error(`--curl: ${problem} In DevTools, choose Copy as cURL (bash or cmd) on the chat's request.`);
};

/**
 * The form for Windows is the one for bash, with a caret before each character that cmd would act on.
 * @param {string} text
 */
async function words(text) {
  const { split } = await import('shlex');
  const command = text.trim().replaceAll('\r\n', '\n');
  const isForCmd = /^\S+ (--url )?(\^|"[^"]*" \^\n)/.test(command);
  try {
    return split(isForCmd ? command.replace(/\^\n?(.)/gs, '$1') : command);
  } catch {
    return refuse('a quotation mark is not closed.');
  }
}

/**
 * No error repeats the text, which holds cookies and keys.
 * @param {string} text
 * @returns {Promise<{ url: string, method?: string, headers: string[], body?: string, insecure: boolean }>}
 */
export async function parseCurl(text) {
  const [program, ...args] = await words(text);
  if (program !== 'curl' && program !== 'curl.exe') refuse('the file does not start with curl.');
  const parsed = parseArgs({ args, options: OPTIONS, strict: false, tokens: true });
  const unknown = Object.keys(parsed.values).find((name) => !(name in OPTIONS));
  if (unknown) refuse(`curl's option "${unknown.split(/[^\w-]/)[0]}" is not supported.`);
  const values = /** @type {Record<string, string | undefined> & { header?: string[] }} */ (parsed.values);
  const urls = [values.url ?? [], parsed.positionals].flat();
  if (urls.length !== 1) refuse(`the file must hold one request, to one address.`);
  const parts = parsed.tokens.flatMap((token) =>
    token.kind === 'option' && token.name.startsWith('data') ? token : [],
  );
  if (parts.some(({ name, value }) => name !== 'data-raw' && value?.startsWith('@'))) {
    refuse('it reads its body from a file; give that as --data @FILE.');
  }

  const headers = [
    values.cookie ? `cookie: ${values.cookie}` : [],
    values['user-agent'] ? `user-agent: ${values['user-agent']}` : [],
    values.referer ? `referer: ${values.referer}` : [],
    values.user ? `authorization: Basic ${Buffer.from(values.user).toString('base64')}` : [],
    // "Name;" is curl's spelling of an empty header.
    (values.header ?? []).map((header) => header.replace(/^([\w-]+);$/, '$1:')),
  ];
  return {
    // Brackets and braces make a pattern for curl, so browsers put a backslash before them.
    url: values.globoff ? urls[0] : urls[0].replace(/\\([[\]{}])/g, '$1'),
    method: values.request,
    headers: headers.flat(),
    body: parts.length > 0 ? parts.map(({ value }) => value).join('&') : undefined,
    insecure: Boolean(values.insecure),
  };
}
