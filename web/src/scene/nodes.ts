// The nodes, a row each as in Python, and their world matrices between two updates.
import { NONE, State, type Update } from "../wire";
import { alignRotation, floatsOf, hasJumped } from "./arrays";

const LOCAL = 10; // position, rotation, scale
const MATRIX = 12; // three rows of four
const local = new Float64Array(LOCAL);
const own = new Float64Array(MATRIX);

export class Nodes {
  count = 0;
  state = new Float32Array(0);
  world = new Float64Array(0);
  private before = new Float32Array(0);
  private after = new Float32Array(0);
  private resolvedAt = new Uint32Array(0);
  private revision = 0;
  private moving: number[] = [];

  /** What moves by more than `furthest` is not seen on the way. */
  begin(update: Update, furthest: number): void {
    for (const row of this.moving) this.arrive(row);
    this.moving = [];
    const moves = floatsOf(update.moves ?? new Uint8Array());
    for (let at = 0; at < moves.length; at += 1 + LOCAL) {
      const row = moves[at];
      if (row >= this.count) this.grow(row + 1);
      this.after.set(moves.subarray(at + 1, at + 1 + LOCAL), LOCAL * row);
      alignRotation(this.before, this.after, LOCAL * row + 3);
      if (hasJumped(this.before, this.after, LOCAL * row, furthest)) this.arrive(row);
      else this.moving.push(row);
    }
    const states = floatsOf(update.states ?? new Uint8Array());
    for (let at = 0; at < states.length; at += State.WIDTH) {
      const [row, old] = [states[at], State.WIDTH * states[at]];
      const isNew =
        this.state[old + State.parent] !== states[at + State.parent] ||
        this.state[old + State.look] !== states[at + State.look];
      if (isNew || !this.state[old + State.shown]) this.arrive(row);
      this.state.set(states.subarray(at, at + State.WIDTH), old);
    }
  }

  /** `fresh` has the transforms of rows that the page knows better than Python does. */
  resolve(share: number, fresh: Map<number, number[]>): void {
    const { state, resolvedAt, before, after, world } = this;
    const [revision, chain] = [++this.revision, [] as number[]];
    for (let first = 0; first < this.count; first++) {
      // Rows are in no order, so climb to an ancestor that is done and come back down.
      for (let row = first; row !== NONE && resolvedAt[row] !== revision; ) {
        chain.push(row);
        resolvedAt[row] = revision;
        row = state[State.WIDTH * row + State.parent];
      }
      for (let row = chain.pop(); row !== undefined; row = chain.pop()) {
        const parent = state[State.WIDTH * row + State.parent];
        for (let part = 0, at = LOCAL * row; part < LOCAL; part++, at++) {
          local[part] = before[at] + share * (after[at] - before[at]);
        }
        if (parent === NONE) {
          compose(fresh.get(row) ?? local, world, MATRIX * row);
        } else {
          compose(local, own, 0);
          multiply(world, MATRIX * parent, own, 0, world, MATRIX * row);
        }
      }
    }
  }

  private arrive(row: number): void {
    for (let at = LOCAL * row; at < LOCAL * (row + 1); at++) this.before[at] = this.after[at];
  }

  private grow(count: number): void {
    this.count = count;
    if (count <= this.resolvedAt.length) return;
    const larger = (old: Float32Array, width: number) => {
      const array = new Float32Array(2 * count * width);
      array.set(old);
      return array;
    };
    this.state = larger(this.state, State.WIDTH);
    this.before = larger(this.before, LOCAL);
    this.after = larger(this.after, LOCAL);
    this.world = new Float64Array(2 * count * MATRIX);
    this.resolvedAt = new Uint32Array(2 * count);
  }
}

/** The quaternion need not be of unit length, as a mixed one is not. */
function compose(local: ArrayLike<number>, out: Float64Array, at: number): void {
  const x = local[3];
  const y = local[4];
  const z = local[5];
  const w = local[6];
  const n = 2 / (x * x + y * y + z * z + w * w);
  out[at] = (1 - n * (y * y + z * z)) * local[7];
  out[at + 1] = n * (x * y - z * w) * local[8];
  out[at + 2] = n * (x * z + y * w) * local[9];
  out[at + 4] = n * (x * y + z * w) * local[7];
  out[at + 5] = (1 - n * (x * x + z * z)) * local[8];
  out[at + 6] = n * (y * z - x * w) * local[9];
  out[at + 8] = n * (x * z - y * w) * local[7];
  out[at + 9] = n * (y * z + x * w) * local[8];
  out[at + 10] = (1 - n * (x * x + y * y)) * local[9];
  for (let axis = 0; axis < 3; axis++) out[at + 4 * axis + 3] = local[axis];
}

export function multiply(
  a: Float64Array,
  i: number,
  b: Float64Array,
  j: number,
  out: Float64Array,
  k: number,
): void {
  for (let row = 0; row < MATRIX; row += 4) {
    for (let column = 0; column < 4; column++) {
      out[k + row + column] =
        a[i + row] * b[j + column] +
        a[i + row + 1] * b[j + 4 + column] +
        a[i + row + 2] * b[j + 8 + column];
    }
    out[k + row + 3] += a[i + row + 3];
  }
}
