// Writes the client into the Python package, from where it is served.
import { build } from "esbuild";

await build({
  entryPoints: { client: "src/main.ts", index: "src/index.html" },
  outdir: "../src/otolith/devices/browser/client",
  loader: { ".glsl": "text", ".html": "copy" },
  alias: { "@shaders": "../src/otolith/render/shaders" },
  banner: { js: "/*! Holds @msgpack/msgpack, Copyright 2019 The MessagePack Community (ISC) */" },
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  logLevel: "warning",
});
