// What nodes look like. Those that share a look are drawn in one call.
import type { Material } from "three";
import { Texels } from "../render/texels";
import type * as wire from "../wire";
import { VALUES_ROW } from "../wire";
import { alignRotation, floatsOf, hasJumped, Patched } from "./arrays";
import type { Assets, Shape } from "./assets";

/** One of a batch's arrays. */
export class Column {
  private readonly values = new Patched();
  private readonly texels = new Texels();
  private width = 3;
  private shownAt: number | null = null;

  get length(): number {
    return this.values.after.byteLength / 4 / this.width;
  }

  begin(column: wire.Column | undefined, furthest: number): void {
    if (column || this.values.isChanging) this.shownAt = null;
    this.values.begin(column?.patch);
    this.width = column?.width ?? this.width;
    if (!this.values.isChanging) return;
    const [before, after] = this.arrays();
    for (let at = 0; at < after.length; at += this.width) {
      if (column?.kind === "rotations") alignRotation(before, after, at);
      if (column?.kind === "positions" && hasJumped(before, after, at, furthest)) {
        for (let axis = at; axis < at + 3; axis++) before[axis] = after[axis];
      }
    }
  }

  at(share: number): Texels {
    const wanted = this.values.isChanging ? share : 1;
    if (wanted !== this.shownAt) this.texels.mix(...this.arrays(), wanted, this.width);
    this.shownAt = wanted;
    return this.texels;
  }

  dispose(): void {
    this.texels.texture.dispose();
  }

  private arrays(): [Float32Array, Float32Array] {
    return [new Float32Array(this.values.before), new Float32Array(this.values.after)];
  }
}

export class Look {
  readonly columns = new Map<wire.Column["kind"], Column>();
  /** The renderer's, by how they are drawn. */
  readonly materials = new Map<string, Material>();
  readonly material = new Float32Array(4 * VALUES_ROW);
  shape!: Shape;
  maps: wire.Look["maps"] = [];
  sphere = [0, 0, 0, 0];
  features = 0;
  morphs = 0;
  doubleSided = false;

  set(look: wire.Look, assets: Assets): void {
    this.material.set(floatsOf(look.material));
    [this.shape, this.doubleSided] = [assets.shape(look.mesh), look.double_sided];
    ({ maps: this.maps, sphere: this.sphere, features: this.features, morphs: this.morphs } = look);
  }

  dispose(): void {
    for (const it of [...this.columns.values(), ...this.materials.values()]) it.dispose();
  }
}

export class Looks {
  readonly byId: (Look | undefined)[] = [];
  /** Those that the renderer has not met yet. It clears this. */
  readonly fresh = new Set<Look>();
  private changing = new Set<Column>();

  constructor(private readonly assets: Assets) {}

  begin(update: wire.Update, furthest: number): void {
    for (const id of update.gone_looks ?? []) {
      this.byId[id]?.dispose();
      this.fresh.delete(this.byId[id] as Look);
      this.byId[id] = undefined;
    }
    for (const it of update.looks ?? []) {
      const look = this.byId[it.id] ?? new Look();
      if (!this.byId[it.id]) this.fresh.add(look);
      look.set(it, this.assets);
      this.byId[it.id] = look;
    }
    const settled = this.changing;
    this.changing = new Set();
    for (const it of update.columns ?? []) {
      const { columns } = this.byId[it.look] as Look;
      const column = columns.get(it.kind) ?? new Column();
      columns.set(it.kind, column);
      column.begin(it, furthest);
      this.changing.add(column);
      settled.delete(column);
    }
    for (const column of settled) column.begin(undefined, furthest);
  }

  dispose(): void {
    for (const look of this.byId) look?.dispose();
  }
}
