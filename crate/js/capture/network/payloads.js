// While a question waits, any request may hold it and any response may hold its answer.

/** Of a longer message or body only the end is read, which is where a history has its newest text. */
export const LONGEST_BYTES = 2 ** 18;

/** @type {(data: any) => Uint8Array | undefined} */
export function bytesOf(data) {
  // A buffer that was given away has no length, and no view of it can be made.
  if (!data?.byteLength) return;
  const whole = ArrayBuffer.isView(data)
    ? new Uint8Array(data.buffer, data.byteOffset, data.byteLength)
    : new Uint8Array(data);
  return whole.subarray(-LONGEST_BYTES);
}

/** @type {(body: any) => string | undefined} The text in a body that is not a string, where it can be had at once. */
export function textOfBody(body) {
  if (body instanceof FormData || body instanceof URLSearchParams) {
    return [...body.values()]
      .filter((value) => typeof value === 'string')
      .join('\n')
      .slice(-LONGEST_BYTES);
  }
  // A copy, since the decoder refuses shared memory.
  return bytesOf(body) && new TextDecoder().decode(bytesOf(body)?.slice());
}
