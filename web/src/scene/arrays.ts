import type { Patch } from "../wire";

/** A copy, since bytes in the middle of a message are not aligned. */
export function bufferOf(bytes: Uint8Array): ArrayBuffer {
  return bytes.slice().buffer;
}

export function floatsOf(bytes: Uint8Array): Float32Array {
  return new Float32Array(bufferOf(bytes));
}

/** An array that Python patches, with what it was before the last update. */
export class Patched {
  after = new ArrayBuffer(0);
  before = this.after;

  get isChanging(): boolean {
    return this.before !== this.after;
  }

  begin(patch: Patch | undefined): void {
    this.before = this.after;
    if (!patch) return;
    const isResized = patch.size !== this.after.byteLength;
    this.after = isResized ? new ArrayBuffer(patch.size) : this.after.slice(0);
    new Uint8Array(this.after).set(patch.data, patch.start);
    if (isResized) this.before = this.after;
  }
}

/** Whether the position at `at` has moved further than this. */
export function hasJumped(before: Float32Array, after: Float32Array, at: number, furthest: number) {
  let squared = 0;
  for (let axis = at; axis < at + 3; axis++) squared += (after[axis] - before[axis]) ** 2;
  return furthest < 0 || squared > furthest ** 2;
}

/** Give the quaternion at `at` the sign from which mixing goes the short way round. */
export function alignRotation(before: Float32Array, after: Float32Array, at: number): void {
  let dot = 0;
  for (let part = at; part < at + 4; part++) dot += before[part] * after[part];
  if (dot < 0) for (let part = at; part < at + 4; part++) before[part] *= -1;
}
