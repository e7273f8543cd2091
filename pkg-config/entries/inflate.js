/**
 * The bytes of an embedded module. Base64 of gzip is a quarter smaller on the wire than gzip of base64.
 * @param {string} base64
 * @returns {Promise<ArrayBuffer>}
 */
export function inflate(base64) {
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = binary.charCodeAt(index);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip'))).arrayBuffer();
}
