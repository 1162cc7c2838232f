// Rows of four floats, which a shader fetches by number. See shaders/texels.glsl.
import { DataTexture, FloatType, RGBAFormat, type Vector3 } from "three";

export const TEXELS_ACROSS = 2048;

export class Texels {
  length = 0;
  data = new Float32Array(4 * TEXELS_ACROSS);
  readonly texture = new DataTexture(this.data, TEXELS_ACROSS, 1, RGBAFormat, FloatType);

  clear(): void {
    this.length = 0;
    this.texture.needsUpdate = true;
  }

  push(x: number, y: number, z: number, w: number): void {
    if (4 * this.length === this.data.length) this.reserve(2 * this.length);
    const at = 4 * this.length++;
    this.data[at] = x;
    this.data[at + 1] = y;
    this.data[at + 2] = z;
    this.data[at + 3] = w;
  }

  /** Places are made relative to the head, so that float32 is enough for them. */
  pushMatrix(m: Float64Array, at: number, head: Vector3): void {
    this.push(m[at], m[at + 1], m[at + 2], m[at + 3] - head.x);
    this.push(m[at + 4], m[at + 5], m[at + 6], m[at + 7] - head.y);
    this.push(m[at + 8], m[at + 9], m[at + 10], m[at + 11] - head.z);
  }

  /** Replace them all by a mixture of two arrays of rows. A row of three gets a 1. */
  mix(before: Float32Array, after: Float32Array, share: number, width: number): void {
    this.clear();
    this.length = after.length / width;
    this.reserve(this.length);
    const { data } = this;
    for (let from = 0, to = 0; from < after.length; to += 4) {
      data[to + 3] = 1;
      for (let part = 0; part < width; part++, from++) {
        data[to + part] = before[from] + share * (after[from] - before[from]);
      }
    }
  }

  private reserve(count: number): void {
    if (4 * count <= this.data.length) return;
    const height = Math.ceil(count / TEXELS_ACROSS);
    const data = new Float32Array(4 * TEXELS_ACROSS * height);
    data.set(this.data);
    this.data = data;
    this.texture.dispose();
    this.texture.image = { data, width: TEXELS_ACROSS, height };
  }
}
