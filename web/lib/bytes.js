/** @param {Uint8Array} bytes */
export function toHex(bytes) {
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('');
}

/** @param {string} hex */
export function fromHex(hex) {
  return Uint8Array.from(hex.match(/../g) ?? [], (pair) => parseInt(pair, 16));
}

/** Returns 128 random bits in hex, from the browser's secure generator. */
export function randomText() {
  return toHex(crypto.getRandomValues(new Uint8Array(16)));
}
