// Draw calls as three.js objects.
import * as three from "three";
import type { World } from "../scene/world";
import { Feature, type Light, MAP_SAMPLERS, type Mesh } from "../wire";
import type { Blocks, Eye } from "./blocks";
import type { Call, Planner } from "./plan";
import { program } from "./programs";

const KINDS: Record<Mesh["mode"], new () => three.Object3D> = {
  triangles: three.Mesh,
  lines: three.LineSegments,
  line_strip: three.Line,
  points: three.Points,
};
const COLUMNS = ["positions", "rotations", "scales", "colors"] as const;
const UNLIT_SCENE_FEATURES = Feature.UNDERWATER | Feature.FOG | Feature.PANORAMA;
const COLOR_MAPS = ["base_map", "emissive_map"];

type Drawn = three.Object3D & {
  geometry: three.InstancedBufferGeometry;
  material: three.RawShaderMaterial;
};

export class Calls {
  readonly eyes = new Map<three.Camera, Eye>();
  readonly sky: three.Mesh;
  /** Those that every material shares. */
  private readonly uniforms: Record<string, three.IUniform>;
  private readonly pools = new Map<string, { objects: Drawn[]; used: number }>();

  constructor(
    private readonly blocks: Blocks,
    planner: Planner,
    shadowMap: three.Texture,
  ) {
    this.uniforms = {
      ...uniformsOf({ stream: planner.stream.texture, poses: planner.poses.texture }),
      ...uniformsOf({ shadow_map: shadowMap, panorama: null, reflections: null }),
      ...uniformsOf({ draw: new Int32Array(4), eye_rows: new Float32Array(32) }),
    };
    const material = new three.RawShaderMaterial({ ...program("sky"), uniforms: this.uniforms });
    material.uniformsGroups = blocks.forSky;
    this.sky = new three.Mesh(new three.BufferGeometry().setIndex([0, 1, 2, 2, 1, 3]), material);
    this.sky.frustumCulled = false;
    this.sky.onBeforeRender = (_renderer, _scene, camera) => this.lookFrom(camera, material);
  }

  start({ assets }: World, light: Light): void {
    const panorama = light.panorama === null ? null : assets.panorama(light.panorama);
    this.uniforms.panorama.value = panorama?.sharp ?? null;
    this.uniforms.reflections.value = panorama?.blurred ?? null;
    for (const pool of this.pools.values()) pool.used = 0;
  }

  objectFor(call: Call, world: World, light: Light): three.Object3D {
    const { shape, columns } = call.look;
    const object = this.unused(shape.mode);
    [object.geometry, object.material, object.userData] = [
      shape.geometry,
      this.materialFor(call, world, light),
      call,
    ];
    object.matrixWorld.makeScale(call.mirrored ? -1 : 1, 1, 1); // from which the winding is taken
    object.material.uniforms.morphs.value = shape.morphs?.texture ?? null;
    for (const [kind, column] of columns)
      object.material.uniforms[kind].value = column.at(world.share).texture;
    return object;
  }

  private unused(mode: Mesh["mode"]): Drawn {
    const pool = this.pools.get(mode) ?? { objects: [], used: 0 };
    this.pools.set(mode, pool);
    if (pool.used === pool.objects.length) {
      const object = new KINDS[mode]() as Drawn;
      object.frustumCulled = false;
      object.onBeforeRender = (_renderer, _scene, camera) => {
        const { first, count, pass } = object.userData as Call;
        // Both cascades come from one call.
        object.geometry.instanceCount = pass === "shadow" ? 2 * count : count;
        this.uniforms.draw.value.set([
          first,
          0,
          Number(pass === "overlay"),
          Number(pass === "blended"),
        ]);
        this.lookFrom(camera, object.material);
      };
      pool.objects.push(object);
    }
    return pool.objects[pool.used++];
  }

  private lookFrom(camera: three.Camera, material: three.RawShaderMaterial): void {
    this.uniforms.eye_rows.value = this.eyes.get(camera)?.rows ?? this.uniforms.eye_rows.value;
    material.uniformsNeedUpdate = true;
  }

  private materialFor(
    { look, pass }: Call,
    { assets }: World,
    light: Light,
  ): three.RawShaderMaterial {
    const isShadow = pass === "shadow";
    const mask = isShadow ? 0 : look.features & Feature.UNLIT ? UNLIT_SCENE_FEATURES : -1;
    const features = look.features | (light.features & mask);
    const key = `${pass} ${features}`;
    const known = look.materials.get(key);
    if (known) return known as three.RawShaderMaterial;

    const own = uniformsOf({ material: look.material, morphs: null });
    for (const kind of COLUMNS) own[kind] = { value: null };
    for (const [index, name] of MAP_SAMPLERS.entries()) {
      const isField = index === 0 && features & Feature.DISTANCE;
      const reading = isField ? "field" : COLOR_MAPS.includes(name) ? "color" : "data";
      const id = look.maps[index];
      own[name] = { value: id === null ? null : assets.picture(id).as(reading) };
    }
    const blends = pass === "blended" || pass === "overlay";
    const material = new three.RawShaderMaterial({
      ...program("surface", features, isShadow),
      // The shadow map cannot be read while it is being drawn.
      uniforms: { ...this.uniforms, ...own, ...(isShadow && uniformsOf({ shadow_map: null })) },
      side: look.doubleSided || isShadow ? three.DoubleSide : three.FrontSide,
      forceSinglePass: true,
      transparent: blends,
      colorWrite: !isShadow,
      depthWrite: !blends,
      depthTest: pass !== "overlay",
      depthFunc: isShadow ? three.GreaterEqualDepth : three.LessEqualDepth,
    });
    material.uniformsGroups = this.blocks.forSurfaces;
    look.materials.set(key, material);
    return material;
  }
}

function uniformsOf(values: Record<string, unknown>): Record<string, three.IUniform> {
  return Object.fromEntries(Object.entries(values).map(([name, value]) => [name, { value }]));
}
