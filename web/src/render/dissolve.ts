// The view from the place that is being left, laid over the view from the new one.
import * as three from "three";

const vertexShader = `void main() {
  gl_Position = vec4(vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0, 0.0, 1.0);
}`;
const fragmentShader = `precision highp float;
uniform sampler2D picture;
uniform float opacity;
out vec4 result;
void main() {
  result = vec4(texelFetch(picture, ivec2(gl_FragCoord.xy), 0).rgb, opacity);
}`;

export class Dissolve {
  /** It has the screen's size, so that each eye has the same part of both. */
  readonly target = new three.WebGLRenderTarget(1, 1);
  private readonly uniforms = { picture: { value: this.target.texture }, opacity: { value: 0 } };
  readonly mesh = new three.Mesh(
    new three.BufferGeometry().setIndex([0, 1, 2, 2, 1, 3]),
    new three.RawShaderMaterial({
      ...{ vertexShader, fragmentShader, glslVersion: three.GLSL3, uniforms: this.uniforms },
      ...{ transparent: true, depthTest: false, depthWrite: false },
    }),
  );

  constructor() {
    this.mesh.frustumCulled = false;
  }

  prepare({ width, height }: HTMLCanvasElement, opacity: number): void {
    this.target.setSize(width, height);
    this.uniforms.opacity.value = opacity;
  }
}
