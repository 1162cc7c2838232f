// What every shader is told of the light, the lamps and the cameras. All is relative to the head.
import { type Camera, Frustum, Matrix4, Uniform, UniformsGroup, Vector3, Vector4 } from "three";
import { floatsOf } from "../scene/arrays";
import type { World } from "../scene/world";
import { CAMERA_ROWS, INNER_CASCADE, type Light, MAX_LAMPS, NEAR, SHADOW_SIZE } from "../wire";

const LIGHT_ROWS = 8;
const LAMP_ROWS = 3;

class Block {
  readonly group = new UniformsGroup();
  readonly rows: Vector4[];

  constructor(name: string, length: number) {
    this.rows = Array.from({ length }, () => new Vector4(0, 0, 0, 0));
    this.group.setName(name);
    for (const row of this.rows) this.group.add(new Uniform(row));
  }

  set(values: Float32Array): void {
    for (const [index, row] of this.rows.entries()) row.fromArray(values, 4 * index);
  }
}

export class Blocks {
  private readonly cameras = new Block("Cameras", 2 * CAMERA_ROWS + 4);
  private readonly light = new Block("Light", LIGHT_ROWS);
  private readonly lamps = new Block("Lamps", LAMP_ROWS * MAX_LAMPS + 1);
  /** Round all that can cast a shadow into view. */
  readonly sunlit = new Frustum();
  readonly forSky = [this.cameras.group, this.light.group];
  readonly forSurfaces = [...this.forSky, this.lamps.group];

  update(
    { viewpoint, lamps, timeline }: World,
    head: Vector3,
    light: Light,
    brightness: number,
  ): void {
    this.light.set(floatsOf(light.rows));
    if (lamps.length) {
      this.lamps.set(lamps);
      for (let lamp = 0; lamp < MAX_LAMPS; lamp++) {
        this.lamps.rows[LAMP_ROWS * lamp].sub(new Vector4(head.x, head.y, head.z, 0));
      }
    }
    const [origin, factors, added, behind] = this.cameras.rows.slice(2 * CAMERA_ROWS);
    origin.set(head.x, head.y, head.z, timeline.time);
    factors.set(...light.wash[0], brightness);
    added.set(...light.wash[1], 0);
    behind.fromArray(light.behind ? [...light.behind, 1] : [0, 0, 0, 0]);
    this.aimCascades(head, light.shadow_distance * viewpoint.rig.scale);
  }

  /** Two boxes about the head, which move by whole texels so that shadows hold still. They are
   * aimed as in cameras.py, but from a head that Python has not yet heard of. */
  private aimCascades(head: Vector3, reach: number): void {
    const toSun = new Vector3().copy(this.light.rows[0]);
    const other = Math.abs(toSun.y) < 0.999 ? new Vector3(0, 1, 0) : new Vector3(1, 0, 0);
    const across = other.cross(toSun).normalize();
    const axes = [across, toSun.clone().cross(across)];
    for (const [cascade, half] of [reach * INNER_CASCADE, reach].entries()) {
      const [rows, texel] = [
        this.cameras.rows.slice(cascade * CAMERA_ROWS),
        (2 * half) / SHADOW_SIZE,
      ];
      for (const [index, it] of axes.entries()) {
        rows[index].set(it.x, it.y, it.z, it.dot(head) % texel).divideScalar(half);
      }
      rows[2].set(toSun.x, toSun.y, toSun.z, 4 * reach).divideScalar(8 * reach);
      rows[3].set(0, 0, 0, 1);
      rows[4].set(0, 0, 0, texel);
    }
    for (const [side, plane] of this.sunlit.planes.entries()) {
      plane.set(axes[side & 1], reach);
      if (side & 2) plane.normal.negate();
    }
  }
}

/** An eye as the shaders' `Camera`, and what it can see. */
export class Eye {
  readonly rows = new Float32Array(4 * CAMERA_ROWS);
  readonly frustum = new Frustum();

  constructor(camera: Camera, pixelsHigh: number, scale: number) {
    const clip = new Matrix4().multiplyMatrices(
      camera.projectionMatrix,
      camera.matrixWorld.clone().invert(),
    );
    this.frustum.setFromProjectionMatrix(clip);
    this.frustum.planes[4].copy(this.frustum.planes[5]); // there is no far plane
    const [rows, p] = [clip.transpose().elements, camera.projectionMatrix.elements];
    const inWorld = (...it: number[]) => new Vector4(...it).applyMatrix4(camera.matrixWorld);
    this.rows.set([
      ...rows.slice(0, 8),
      ...[0, 0, 0, NEAR],
      ...rows.slice(12),
      ...inWorld(0, 0, 0, 1).setW((pixelsHigh * p[5]) / 2 / scale),
      ...inWorld(1 / p[0], 0, 0, 0),
      ...inWorld(0, 1 / p[5], 0, 0),
      ...inWorld(p[8] / p[0], p[9] / p[5], -1, 0),
    ]);
  }
}
