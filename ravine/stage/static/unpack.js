/** Reads what stage/pack.py wrote. */

/** @type {Record<string, any>} */
const ARRAYS = {
  float64: Float64Array,
  float32: Float32Array,
  int32: Int32Array,
  int16: Int16Array,
  int8: Int8Array,
  uint32: Uint32Array,
  uint16: Uint16Array,
  uint8: Uint8Array,
  bool: Uint8Array,
};

/**
 * @param {ArrayBuffer} buffer
 * @param {Map<string, object>} [earlier] the keyed values of the frame before
 * @returns {{value: any, keyed: Map<string, object>}}
 */
export function unpack(buffer, earlier = new Map()) {
  const length = new DataView(buffer).getUint32(0, true);
  const header = new TextDecoder().decode(new Uint8Array(buffer, 8, length));
  const keyed = new Map();
  const value = JSON.parse(header, (_name, item) => {
    if (item?.$array) {
      const [type, offset, count] = item.$array;
      return new ARRAYS[type](buffer, 8 + length + offset, count);
    }
    const whole = item?.$same ? earlier.get(item.$same) : item;
    if (whole?.$key) keyed.set(whole.$key, whole);
    return whole;
  });
  return { value, keyed };
}
