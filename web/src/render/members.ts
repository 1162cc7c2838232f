// Ordering the members of a see-through batch.
import type { Vector3 } from "three";
import type { Texels } from "./texels";

const SHELLS = 4096;

/** Add them to the stream from back to front, to one of some thousands of distances from the head,
 * which takes linear time. Each is a position in the batch, and its row. */
export function pushSorted(
  stream: Texels,
  positions: Texels,
  m: Float64Array,
  head: Vector3,
): void {
  const { data, length: count } = positions;
  const ranges = new Float32Array(count);
  let furthest = 0;
  for (let row = 0; row < count; row++) {
    const x = data[4 * row];
    const y = data[4 * row + 1];
    const z = data[4 * row + 2];
    const across = m[0] * x + m[1] * y + m[2] * z + m[3] - head.x;
    const up = m[4] * x + m[5] * y + m[6] * z + m[7] - head.y;
    const back = m[8] * x + m[9] * y + m[10] * z + m[11] - head.z;
    ranges[row] = Math.sqrt(Math.sqrt(across * across + up * up + back * back)); // finer nearby
    if (ranges[row] > furthest && ranges[row] < Infinity) furthest = ranges[row];
  }
  const [shells, starts] = [new Uint16Array(count), new Uint32Array(SHELLS + 1)];
  for (let row = 0; row < count; row++) {
    shells[row] = (SHELLS - 1) * (1 - ranges[row] / furthest);
    starts[shells[row] + 1]++;
  }
  for (let shell = 0; shell < SHELLS; shell++) starts[shell + 1] += starts[shell];
  const order = new Uint32Array(count);
  for (let row = 0; row < count; row++) order[starts[shells[row]]++] = row;
  for (const row of order) stream.push(data[4 * row], data[4 * row + 1], data[4 * row + 2], row);
}
