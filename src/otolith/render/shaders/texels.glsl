// Rows of numbers, fetched by index. WebGL has no buffer textures, so the browser has its own.
#define Texels samplerBuffer
#define fetch texelFetch
// A batch's visible members follow its node, a texel each: a position, and the row of its arrays.
#define member_of(node, slot) fetch(stream, node + 4 + slot)
