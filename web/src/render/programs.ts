// The native renderer's own shaders, made fit for WebGL, so that the two look the same.
import color from "@shaders/color.glsl";
import coloring from "@shaders/coloring.glsl";
import light from "@shaders/light.glsl";
import placing from "@shaders/placing.glsl";
import shading from "@shaders/shading.glsl";
import shadows from "@shaders/shadows.glsl";
import sky from "@shaders/sky.glsl";
import surface from "@shaders/surface.glsl";
import { GLSL3, type ShaderMaterialParameters } from "three";
import { CAMERA_ROWS, Feature, MAX_LAMPS, VALUES_ROW } from "../wire";
import cameras from "./shaders/cameras.glsl";
import main from "./shaders/main.glsl";
import texels from "./shaders/texels.glsl";
import { TEXELS_ACROSS } from "./texels";

const FILES: Record<string, string> = {
  cameras,
  color,
  coloring,
  light,
  placing,
  shading,
  shadows,
  texels,
};
const PRECISIONS = ["float", "int", "sampler2D", "sampler3D", "sampler2DShadow"]
  .map((type) => `precision highp ${type};\n`)
  .join("");
const CONSTANTS = {
  ...Feature,
  ...{ CAMERA_ROWS, MAX_LAMPS, TEXELS_ACROSS, MATERIAL_ROWS: VALUES_ROW },
  ...{ CLIP_CONTROL: 1, OWN_VERTEX: 0, OWN_FRAGMENT: 0 },
};
const SOURCES = { sky: stages(sky), surface: stages(surface) };

export function program(
  name: keyof typeof SOURCES,
  features = 0,
  depthOnly = false,
): ShaderMaterialParameters {
  const defines = {
    ...CONSTANTS,
    FEATURES: features,
    SKY: Number(name === "sky"),
    DEPTH_ONLY: Number(depthOnly),
    DISCARDS: Number(Boolean(features & (Feature.MASK | Feature.DOTS))),
  };
  return { ...SOURCES[name], defines, glslVersion: GLSL3 };
}

function stages(source: string) {
  const text = withIncludes(`${PRECISIONS}#define main native_main\n${source}\n${main}`);
  return { vertexShader: `#define VERTEX\n${text}`, fragmentShader: `#define FRAGMENT\n${text}` };
}

function withIncludes(source: string): string {
  return source.replace(/^#include "(\w+)\.glsl"/gm, (_, name) => withIncludes(FILES[name]));
}
