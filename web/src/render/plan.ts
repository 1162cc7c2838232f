// From the nodes to draw calls and the texels that they read, laid out as placing.glsl says.
import { type Frustum, Sphere, Vector3 } from "three";
import type { Look } from "../scene/looks";
import type { World } from "../scene/world";
import { CASTS_SHADOW, Feature, NONE, OVERLAY, SHADOW, State } from "../wire";
import { pushSorted } from "./members";
import { Texels } from "./texels";

export type Pass = "shadow" | "opaque" | "blended" | "overlay";

export interface Call {
  look: Look;
  pass: Pass;
  mirrored: boolean;
  first: number;
  count: number;
}

const BENDS = Feature.SKINNED | Feature.MORPHED;
const sphere = new Sphere();

export class Planner {
  readonly stream = new Texels();
  readonly poses = new Texels();
  private readonly head = new Vector3();

  /** All that is then planned is relative to this place in the world. */
  start(world: World, head: Vector3): void {
    this.head.copy(head);
    this.stream.clear();
    this.poses.clear();
    world.deformers.start();
  }

  /** What is opaque, gathered by look; then what is see-through, back to front; then overlays. */
  plan(world: World, audience: number, frusta: Frustum[]): Call[] {
    const { state, count } = world.nodes;
    const buckets = new Map<number, number[]>();
    const seeThrough: { row: number; key: number; pass: Pass }[] = [];
    for (let row = 0, at = 0; row < count; row++, at += State.WIDTH) {
      const flags = state[at + State.flags];
      const look =
        state[at + State.look] === NONE ? undefined : world.looks.byId[state[at + State.look]];
      if (!look || !state[at + State.shown] || !(flags & audience)) continue;
      const overlay = flags & OVERLAY;
      const blends = look.features & Feature.ALPHA || state[at + State.shown] < 1 || overlay;
      const casts = flags & CASTS_SHADOW && look.shape.mode === "triangles" && !blends;
      // Overlays are placed for the player's eyes.
      if (audience === SHADOW ? !casts : overlay && !world.status?.playing) continue;
      placeSphere(world, row, look);
      sphere.center.sub(this.head);
      if (!(look.features & (BENDS | Feature.BATCH)) && !frusta.some(meetsSphere)) continue;
      if (blends) {
        const key = 4096 * overlay + state[at + State.order] + 1 / (2 + sphere.center.length());
        seeThrough.push({ row, key, pass: overlay ? "overlay" : "blended" });
      } else {
        const bucket = 2 * state[at + State.look] + Number(isMirrored(world, row));
        if (!buckets.get(bucket)?.push(row)) buckets.set(bucket, [row]);
      }
    }
    const calls: Call[] = [];
    for (const rows of buckets.values()) {
      for (const row of rows)
        this.add(world, row, audience === SHADOW ? "shadow" : "opaque", calls);
    }
    for (const { row, pass } of seeThrough.sort((a, b) => a.key - b.key))
      this.add(world, row, pass, calls);
    return calls;
  }

  private add(world: World, row: number, pass: Pass, calls: Call[]): void {
    const [{ nodes, share }, { head }] = [world, this];
    const { state } = nodes;
    const at = State.WIDTH * row;
    const look = world.looks.byId[state[at + State.look]] as Look;
    const last = calls.at(-1);
    const mirrored = isMirrored(world, row);
    if (last?.look === look && last.pass === pass && last.mirrored === mirrored) {
      last.count++;
    } else {
      const count =
        look.columns.get("positions")?.length ?? Number(!(look.features & Feature.BATCH));
      calls.push({ look, pass, mirrored, first: this.stream.length, count });
    }
    this.stream.pushMatrix(nodes.world, 12 * row, head);
    this.stream.push(
      state[at + State.red],
      state[at + State.green],
      state[at + State.blue],
      state[at + State.shown],
    );
    const positions = pass === "blended" && look.columns.get("positions");
    if (positions)
      pushSorted(this.stream, positions.at(share), nodes.world.subarray(12 * row), head);
    if (look.features & BENDS) {
      const deformer = state[at + State.deformer];
      const [a, b, c, d] =
        deformer === NONE
          ? [0, 0, 0, 0]
          : world.deformers.pose(deformer, look, nodes, head, share, this.poses);
      this.stream.push(a, b, c, d);
    }
  }
}

function meetsSphere(frustum: Frustum): boolean {
  return frustum.intersectsSphere(sphere);
}

function placeSphere({ nodes: { world: m } }: World, row: number, { sphere: it }: Look): void {
  let squared = 0; // no direction is stretched by more than the root of this
  for (let axis = 0, at = 12 * row; axis < 3; axis++, at += 4) {
    sphere.center.setComponent(
      axis,
      m[at] * it[0] + m[at + 1] * it[1] + m[at + 2] * it[2] + m[at + 3],
    );
    squared += m[at] ** 2 + m[at + 1] ** 2 + m[at + 2] ** 2;
  }
  sphere.radius = it[3] * Math.sqrt(squared);
}

function isMirrored({ nodes: { world: m } }: World, row: number): boolean {
  const at = 12 * row;
  const determinant =
    m[at] * (m[at + 5] * m[at + 10] - m[at + 6] * m[at + 9]) -
    m[at + 1] * (m[at + 4] * m[at + 10] - m[at + 6] * m[at + 8]) +
    m[at + 2] * (m[at + 4] * m[at + 9] - m[at + 5] * m[at + 8]);
  return determinant < 0;
}
