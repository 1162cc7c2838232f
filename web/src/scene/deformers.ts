// Skins and morph weights, as the `poses` texels of the vertex shader.
import type { Vector3 } from "three";
import type { Texels } from "../render/texels";
import { Deformer, Feature, NONE, type Update } from "../wire";
import { Patched } from "./arrays";
import type { Look } from "./looks";
import { multiply, type Nodes } from "./nodes";

const joint = new Float64Array(12);

export class Deformers {
  private readonly pools = {
    deformers: new Patched(),
    links: new Patched(),
    binds: new Patched(),
    weights: new Patched(),
  };
  /** Where each skin's joints have been written for this view. */
  private readonly written = new Map<number, number>();

  begin(patches: NonNullable<Update["pools"]>): void {
    for (const [name, pool] of Object.entries(this.pools)) {
      pool.begin(patches[name as keyof typeof patches]);
    }
  }

  start(): void {
    this.written.clear();
  }

  /** Returns the first and the count of a node's joints in `poses`, and of its morphs. */
  pose(
    index: number,
    look: Look,
    nodes: Nodes,
    head: Vector3,
    share: number,
    poses: Texels,
  ): number[] {
    const it = new Int32Array(this.pools.deformers.after, 4 * Deformer.WIDTH * index);
    const joints = look.features & Feature.SKINNED ? it[Deformer.joint_count] : 0;
    if (joints && !this.written.has(it[Deformer.binds])) {
      this.written.set(it[Deformer.binds], poses.length);
      const links = new Int32Array(this.pools.links.after, 4 * it[Deformer.joints], joints);
      const binds = new Float64Array(this.pools.binds.after, 8 * it[Deformer.binds]);
      for (const [at, row] of links.entries()) {
        if (row === NONE) {
          poses.pushMatrix(nodes.world, 12 * it[Deformer.row], head); // it was removed
        } else {
          multiply(nodes.world, 12 * row, binds, 12 * at, joint, 0);
          poses.pushMatrix(joint, 0, head);
        }
      }
    }
    const firstMorph = poses.length;
    const [before, after] = [this.pools.weights.before, this.pools.weights.after].map(
      (buffer) => new Float64Array(buffer, 8 * it[Deformer.weights]),
    );
    for (let target = 0; target < Math.min(it[Deformer.weight_count], look.morphs); target++) {
      const weight = before[target] + share * (after[target] - before[target]);
      if (weight) poses.push(target, weight, 0, 0);
    }
    return [
      this.written.get(it[Deformer.binds]) ?? 0,
      joints,
      firstMorph,
      poses.length - firstMorph,
    ];
  }
}
