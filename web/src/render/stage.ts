// A frame: shadows, opaque surfaces, the sky, what is see-through, overlays.
import * as three from "three";
import type { Senses } from "../input/senses";
import type { Place } from "../scene/viewpoint";
import type { World } from "../scene/world";
import { Feature, FLAT_FOV, NEAR, SHADOW, SHADOW_SIZE } from "../wire";
import { Blocks, Eye } from "./blocks";
import { Calls } from "./calls";
import { Dissolve } from "./dissolve";
import { Notice } from "./notice";
import { type Call, Planner } from "./plan";

const FAR = 1e5; // only a headset's compositor is told of it
const DIMMED = 0.15;
const DIMMING = 0.3; // seconds

export class Stage {
  readonly renderer: three.WebGLRenderer;
  private readonly scene = new three.Scene();
  private readonly camera = new three.PerspectiveCamera(FLAT_FOV, 1, NEAR, FAR);
  /** The room, in a world whose origin is at the head. */
  private readonly room = new three.Group();
  private readonly shadowMap = new three.WebGLRenderTarget(2 * SHADOW_SIZE, SHADOW_SIZE, {
    format: three.RedFormat,
    depthTexture: Object.assign(new three.DepthTexture(2 * SHADOW_SIZE, SHADOW_SIZE), {
      compareFunction: three.GreaterEqualCompare,
      minFilter: three.LinearFilter,
      magFilter: three.LinearFilter,
    }),
  });
  private readonly blocks = new Blocks();
  private readonly planner = new Planner();
  private readonly calls = new Calls(
    this.blocks,
    this.planner,
    this.shadowMap.depthTexture as three.Texture,
  );
  private readonly notice = new Notice();
  private readonly dissolve = new Dissolve();
  private brightness = 1;
  private drawnAt = 0;

  constructor(canvas: HTMLCanvasElement) {
    this.renderer = new three.WebGLRenderer({ canvas, antialias: true });
    this.renderer.sortObjects = this.scene.matrixWorldAutoUpdate = false;
    this.renderer.xr.enabled = true;
    this.renderer.xr.cameraAutoUpdate = false;
    this.renderer.initRenderTarget(this.shadowMap);
    this.room.add(this.camera, this.notice.mesh);
  }

  draw(world: World, senses: Senses, now: number, dimmed: boolean, message: string): void {
    const { renderer, dissolve } = this;
    const { light, viewpoint } = world;
    const step = ((dimmed && light ? -1 : 1) * (now - this.drawnAt)) / DIMMING;
    this.brightness = three.MathUtils.clamp(this.brightness + step, DIMMED, 1);
    this.drawnAt = now;
    this.notice.show(senses.medium === "vr" ? message : "", senses.head);
    if (senses.medium === "flat") this.fitWindow();

    const last: three.Object3D[] = [this.notice.mesh];
    if (viewpoint.leaving) {
      dissolve.prepare(renderer.domElement, viewpoint.leaving.opacity);
      this.scene.children = this.objectsFrom(viewpoint.leaving, world, senses);
      const camera = senses.medium === "vr" ? renderer.xr.getCamera() : this.camera;
      this.offScreen(dissolve.target, () => renderer.render(this.scene, camera));
      last.unshift(dissolve.mesh);
    }
    this.scene.children = [...this.objectsFrom(viewpoint, world, senses), ...last];
    renderer.render(this.scene, this.camera);
  }

  /** Aims the cameras and draws the shadows. three.js draws all that is opaque first, in order. */
  private objectsFrom(place: Place, world: World, senses: Senses): three.Object3D[] {
    const { calls, planner, blocks } = this;
    const { light, status } = world;
    const frusta = this.aim(place, world.viewpoint.rig.scale, senses).map((eye) => eye.frustum);
    if (!light || !status) return [];
    blocks.update(world, place.position, light, this.brightness);
    planner.start(world, place.position);
    calls.start(world, light);
    const casters =
      light.features & Feature.SHADOWS && planner.plan(world, SHADOW, [blocks.sunlit]);
    const seen = planner.plan(world, status.audience, frusta);
    if (casters) this.drawShadows(casters.map((call) => calls.objectFor(call, world, light)));
    const objects = [...warmUps(world), ...seen].map((call) => calls.objectFor(call, world, light));
    return [...objects, calls.sky];
  }

  private aim(place: Place, scale: number, senses: Senses): Eye[] {
    const { renderer, camera, room, calls } = this;
    room.scale.setScalar(scale);
    if (senses.medium === "vr") {
      room.quaternion.copy(place.room.rotation);
      room.position
        .copy(senses.head.position)
        .multiplyScalar(-scale)
        .applyQuaternion(room.quaternion);
      room.updateMatrixWorld();
      renderer.xr.updateCamera(camera);
    } else {
      room.quaternion.copy(place.rotation);
      room.position.set(0, 0, 0);
      camera.position.set(0, 0, 0);
      camera.quaternion.identity();
      camera.scale.setScalar(1);
      room.updateMatrixWorld();
    }
    calls.eyes.clear();
    for (const it of senses.medium === "vr" ? renderer.xr.getCamera().cameras : [camera]) {
      calls.eyes.set(it, new Eye(it, it.viewport?.w ?? renderer.domElement.height, scale));
    }
    return [...calls.eyes.values()];
  }

  private fitWindow(): void {
    const { renderer, camera } = this;
    const ratio = Math.min(devicePixelRatio, 2);
    const [width, height] = [innerWidth, innerHeight].map((side) =>
      Math.max(Math.round(side * ratio), 1),
    );
    if (width !== renderer.domElement.width || height !== renderer.domElement.height) {
      renderer.setSize(width, height, false);
    }
    [camera.fov, camera.aspect, camera.zoom] = [FLAT_FOV, width / height, 1];
    camera.updateProjectionMatrix();
  }

  private drawShadows(casters: three.Object3D[]): void {
    const { renderer, scene } = this;
    scene.children = casters;
    this.offScreen(this.shadowMap, () => {
      renderer.state.buffers.depth.setClear(0);
      renderer.render(scene, this.camera);
      renderer.state.buffers.depth.setClear(1);
    });
  }

  private offScreen(target: three.WebGLRenderTarget, draw: () => void): void {
    const { renderer } = this;
    const screen = renderer.getRenderTarget();
    renderer.xr.enabled = false;
    renderer.setRenderTarget(target);
    draw();
    renderer.setRenderTarget(screen);
    renderer.xr.enabled = true;
  }
}

/** A call for no copies of each new look, so that a hidden one is ready when it is shown. */
function warmUps({ looks }: World): Call[] {
  const calls = [...looks.fresh].map(
    (look): Call => ({ look, pass: "opaque", mirrored: false, first: 0, count: 0 }),
  );
  looks.fresh.clear();
  return calls;
}
