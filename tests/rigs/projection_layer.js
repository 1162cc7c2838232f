// Gives the emulator WebXR's projection layers, into which a Quest has three.js draw.
// The emulator is handed a layer of the older kind, which stays empty.
let gl, layer;

window.XRWebGLBinding = class {
  constructor(_session, context) {
    gl = context;
  }

  createProjectionLayer({ colorFormat, depthFormat }) {
    const [textureWidth, textureHeight] = [innerWidth, innerHeight];
    const [colorTexture, depthStencilTexture] = [colorFormat, depthFormat].map((format) => {
      const [before, texture] = [gl.getParameter(gl.TEXTURE_BINDING_2D), gl.createTexture()];
      gl.bindTexture(gl.TEXTURE_2D, texture);
      gl.texStorage2D(gl.TEXTURE_2D, 1, format, textureWidth, textureHeight);
      gl.bindTexture(gl.TEXTURE_2D, before);
      return texture;
    });
    const images = { colorTexture, depthStencilTexture };
    layer = { textureWidth, textureHeight, ignoreDepthValues: false, images };
    return layer;
  }

  getViewSubImage({ textureWidth, textureHeight: height, images }, { eye }) {
    const width = textureWidth / 2;
    return { ...images, viewport: { x: eye === "right" ? width : 0, y: 0, width, height } };
  }
};

const { updateRenderState } = XRSession.prototype;
XRSession.prototype.updateRenderState = function ({ layers, ...state }) {
  updateRenderState.call(this, layers ? { baseLayer: new XRWebGLLayer(this, gl) } : state);
};

// The layer's texture as RGBA, with the bottom row first.
window.readLayer = () => {
  const [before, buffer] = [gl.getParameter(gl.READ_FRAMEBUFFER_BINDING), gl.createFramebuffer()];
  const pixels = new Uint8Array(4 * layer.textureWidth * layer.textureHeight);
  gl.bindFramebuffer(gl.READ_FRAMEBUFFER, buffer);
  gl.framebufferTexture2D(gl.READ_FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, layer.images.colorTexture, 0);
  gl.readPixels(0, 0, layer.textureWidth, layer.textureHeight, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
  gl.bindFramebuffer(gl.READ_FRAMEBUFFER, before);
  return Array.from(pixels);
};
