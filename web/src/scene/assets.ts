// Meshes, textures, panoramas and sounds, by the numbers that Python gave them.
import * as three from "three";
import { Texels } from "../render/texels";
import type * as wire from "../wire";
import { bufferOf, floatsOf } from "./arrays";

const ATTRIBUTES: Record<string, string> = {
  positions: "vertex_position",
  normals: "vertex_normal",
  uvs: "vertex_uv",
  second_uvs: "vertex_second_uv",
  colors: "vertex_color",
  tangents: "vertex_tangent",
  joints: "vertex_joints",
  weights: "vertex_weights",
};
const WRAPS = {
  repeat: three.RepeatWrapping,
  clamp: three.ClampToEdgeWrapping,
  mirror: three.MirroredRepeatWrapping,
};
const [LOWEST_RATE, HIGHEST_RATE] = [8000, 96000]; // what every browser takes

export class Shape {
  readonly geometry = new three.InstancedBufferGeometry();
  morphs: Texels | null = null;

  constructor(readonly mode: wire.Mesh["mode"]) {}

  update({ arrays }: wire.Mesh): void {
    const { geometry } = this;
    for (const [name, { width, data }] of Object.entries(arrays)) {
      if (name === "morphs") {
        const offsets = floatsOf(data);
        this.morphs ??= new Texels();
        this.morphs.mix(offsets, offsets, 0, width);
        continue;
      }
      const isIndex = name === "triangles";
      const array = isIndex ? new Uint32Array(bufferOf(data)) : floatsOf(data);
      const old = (
        isIndex ? geometry.index : geometry.getAttribute(ATTRIBUTES[name])
      ) as three.BufferAttribute | null;
      if (old?.array.length === array.length && (isIndex || old.itemSize === width)) {
        old.array = array;
        old.needsUpdate = true;
        continue;
      }
      geometry.dispose(); // a buffer cannot change its size
      if (isIndex) geometry.setIndex(new three.BufferAttribute(array, 1));
      else geometry.setAttribute(ATTRIBUTES[name], new three.BufferAttribute(array, width));
    }
    geometry.setDrawRange(0, (geometry.index ?? geometry.getAttribute(ATTRIBUTES.positions)).count);
  }

  dispose(): void {
    this.geometry.dispose();
    this.morphs?.texture.dispose();
  }
}

/** The GPU has a copy for each way in which it is read. */
type Reading = "color" | "data" | "field";

class Picture {
  private image = { data: new Uint8Array(0), width: 0, height: 0 };
  private readonly textures = new Map<Reading, three.DataTexture>();

  constructor(private readonly style: Pick<wire.Texture, "smooth" | "wrap">) {}

  update({ shape: [height, width, channels], parts }: wire.Texture): void {
    if (width !== this.image.width || height !== this.image.height) {
      this.image = { data: new Uint8Array(4 * width * height), width, height };
      this.dispose();
    }
    const { data } = this.image;
    for (const [[left, top, across, down], bytes] of parts) {
      for (let y = 0, from = 0; y < down; y++) {
        for (let x = 0, to = 4 * ((top + y) * width + left); x < across; x++, to += 4) {
          data[to + 3] = 255;
          for (let part = 0; part < channels; part++) data[to + part] = bytes[from++];
        }
      }
    }
    for (const texture of this.textures.values()) {
      texture.image = this.image;
      texture.needsUpdate = true;
    }
  }

  as(reading: Reading): three.Texture {
    const known = this.textures.get(reading);
    if (known) return known;
    const { data, width, height } = this.image;
    const [texture, { smooth, wrap }] = [new three.DataTexture(data, width, height), this.style];
    [texture.wrapS, texture.wrapT] = wrap.map((it) => WRAPS[it]);
    texture.colorSpace = reading === "data" ? three.NoColorSpace : three.SRGBColorSpace;
    texture.generateMipmaps = reading !== "field"; // they would blur a distance field
    texture.minFilter = texture.generateMipmaps
      ? three.LinearMipmapLinearFilter
      : three.LinearFilter;
    texture.magFilter = smooth ? three.LinearFilter : three.NearestFilter;
    texture.anisotropy = smooth && texture.generateMipmaps ? 8 : 1;
    texture.needsUpdate = true;
    this.textures.set(reading, texture);
    return texture;
  }

  dispose(): void {
    for (const texture of this.textures.values()) texture.dispose();
  }
}

class Panorama {
  readonly sharp: three.DataTexture;
  readonly blurred: three.Data3DTexture;

  constructor({
    shape: [height, width],
    blurred_shape: [layers, down, across],
    ...it
  }: wire.Panorama) {
    this.sharp = new three.DataTexture(new Uint16Array(bufferOf(it.light)), width, height);
    this.blurred = new three.Data3DTexture(
      new Uint16Array(bufferOf(it.blurred)),
      across,
      down,
      layers,
    );
    for (const texture of [this.sharp, this.blurred]) {
      texture.type = three.HalfFloatType;
      texture.wrapS = three.RepeatWrapping;
      texture.minFilter = texture.magFilter = three.LinearFilter;
      texture.needsUpdate = true;
    }
    this.sharp.generateMipmaps = true;
    this.sharp.minFilter = three.LinearMipmapLinearFilter;
  }

  dispose(): void {
    this.sharp.dispose();
    this.blurred.dispose();
  }
}

class Sound {
  readonly buffer: AudioBuffer;
  /** At which the buffer has to be played, to sound as it should. */
  readonly speed: number;

  constructor({ rate, samples: { width, data } }: wire.Sound) {
    const [samples, sampleRate] = [
      floatsOf(data),
      three.MathUtils.clamp(rate, LOWEST_RATE, HIGHEST_RATE),
    ];
    this.buffer = new AudioBuffer({
      length: samples.length / width,
      numberOfChannels: width,
      sampleRate,
    });
    this.speed = rate / sampleRate;
    for (let channel = 0; channel < width; channel++) {
      const out = this.buffer.getChannelData(channel);
      for (let at = 0; at < out.length; at++) out[at] = samples[width * at + channel];
    }
  }

  dispose(): void {}
}

export class Assets {
  private readonly all = new Map<number, Shape | Picture | Panorama | Sound>();

  shape = (id: number) => this.all.get(id) as Shape;
  picture = (id: number) => this.all.get(id) as Picture;
  panorama = (id: number) => this.all.get(id) as Panorama;
  sound = (id: number) => this.all.get(id) as Sound;

  add({ meshes = [], textures = [], panoramas = [], sounds = [] }: wire.Update): void {
    const { all } = this;
    for (const it of meshes) {
      if (!all.has(it.id)) all.set(it.id, new Shape(it.mode));
      this.shape(it.id).update(it);
    }
    for (const it of textures) {
      if (!all.has(it.id)) all.set(it.id, new Picture({ smooth: it.smooth, wrap: it.wrap }));
      this.picture(it.id).update(it);
    }
    for (const it of panoramas) all.set(it.id, new Panorama(it));
    for (const it of sounds) all.set(it.id, new Sound(it));
  }

  forget(ids: Iterable<number>): void {
    for (const id of ids) {
      this.all.get(id)?.dispose();
      this.all.delete(id);
    }
  }

  dispose(): void {
    this.forget(this.all.keys());
  }
}
