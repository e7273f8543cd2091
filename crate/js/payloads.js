// While a submit waits, any request may hold its prompt and any response its answer.

/** Of a longer message or body only the end is read, which is where a history has its newest text. */
export const LONGEST_BYTES = 2 ** 18;
/** No answer is served as one of these, and copying such a response would cost the page. */
const ASSET_TYPE = /^(image|audio|video|font)|script|css|wasm/;
const MOST_BYTES_PER_UNIT = 3;
const encoder = new TextEncoder();
const scratch = new Uint8Array(2 ** 13);

/** @type {(data: any) => Uint8Array | undefined} The bytes of a body or a message, where they can be had at once. */
export function bytesOf(data) {
  if (data instanceof FormData || data instanceof URLSearchParams) {
    return bytesOf([...data.values()].filter((value) => typeof value === 'string').join('\n'));
  }
  if (typeof data === 'string') return encoder.encode(data.slice(-LONGEST_BYTES));
  // A buffer that was given away has no length, and no view of it can be made.
  if (!data?.byteLength) return;
  if (data instanceof ArrayBuffer) return new Uint8Array(data).subarray(-LONGEST_BYTES);
  if (ArrayBuffer.isView(data))
    return new Uint8Array(data.buffer, data.byteOffset, data.byteLength).subarray(-LONGEST_BYTES);
}

/** @type {(data: unknown) => Uint8Array} As `bytesOf`, but valid only until the next call: a new buffer costs more than a token does. */
export function bytesOfMessage(data) {
  const fits = typeof data === 'string' && data.length * MOST_BYTES_PER_UNIT <= scratch.length;
  return fits ? scratch.subarray(0, encoder.encodeInto(data, scratch).written) : (bytesOf(data) ?? new Uint8Array());
}

export const payloads = {
  /** @param {unknown} body A string is reported as it is. */
  ofBody: (body) => (typeof body === 'string' ? undefined : bytesOf(body)),
  /** @param {string} type */
  isAsset: (type) => ASSET_TYPE.test(type),
};
