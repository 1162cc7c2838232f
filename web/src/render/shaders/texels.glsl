// In place of the native file of this name. WebGL has no buffer textures.
#define Texels sampler2D

uniform Texels positions;

vec4 fetch(Texels texels, int at) {
    return texelFetch(texels, ivec2(at % TEXELS_ACROSS, at / TEXELS_ACROSS), 0);
}

// A batch is drawn whole. If it has been sorted, its members follow its node, as they do natively.
#define member_of(node, slot) (draw.w == 0 ? vec4(fetch(positions, slot).xyz, slot) : fetch(stream, node + 4 + slot))
