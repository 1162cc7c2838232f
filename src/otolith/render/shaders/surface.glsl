// Every mesh, line and dot. A user's own code, if there is any, is added after this.
// The browser compiles these files too, as GLSL ES, where an int never becomes a float by itself.
#include "cameras.glsl"
#include "color.glsl"

// x: the first texel in the stream, y: the features, z: whether this is an overlay
uniform ivec4 draw;
// 0: colour; 1: emission and alpha cutoff; 2: metallic, roughness, normal and occlusion strength;
// 3: dot size, and the vertices in a morph target; then two rows of a texture transform for each
// map, with its uv set in the first w; then the values of a user's code.
uniform vec4 material[MATERIAL_ROWS];

#define has(feature) (((FEATURES) & (feature)) != 0)

#if OWN_VERTEX || OWN_FRAGMENT
struct Values { VALUE_FIELDS };
Values values;
float time;

void begin_own_code() {
    values = Values(VALUE_READS);
    time = origin.w;
}
#endif

#ifdef VERTEX
#include "placing.glsl"
#else
#include "coloring.glsl"
#endif
