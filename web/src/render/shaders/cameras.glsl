// In place of the native file of this name. Each eye has its own draw calls here.

struct Camera {
    vec4 x, y, z, w;
    vec4 position;
    vec4 ray_x, ray_y, ray_centre;
};

layout(std140) uniform Cameras {
    Camera cascades[2];
    vec4 origin;
    vec4 wash_factors;  // w: the brightness of everything
    vec4 wash_added;
    vec4 behind;        // w: whether it takes the sky's place
};

uniform vec4 eye_rows[CAMERA_ROWS];
Camera eyes[2];
const vec4 view_info = vec4(1.0);

vec4 project(Camera camera, vec3 position) {
    vec4 p = vec4(position, 1.0);
    return vec4(dot(camera.x, p), dot(camera.y, p), dot(camera.z, p), dot(camera.w, p));
}

#ifdef VERTEX
out vec2 in_shadow_map;  // how far inside its own half it is, and its depth

// Depth arrives reversed, from 1 at the near plane to 0.
void emit(vec4 clip, int view, bool paired) {
    float side = view == 0 ? -1.0 : 1.0;
    if (paired) clip.x = 0.5 * (clip.x + side * clip.w);
    // SwiftShader cannot clip a triangle that has a corner abreast of the eye, which is out of sight.
    // Moving it a millimetre back is enough.
    float abreast = 1e-3 + 1e-5 * length(clip.xy);
    if (!paired && abs(clip.w) <= abreast) clip.w = -abreast;
    in_shadow_map = vec2(side * clip.x, clip.z);
    gl_Position = vec4(clip.xy, paired ? 0.0 : clip.w - 2.0 * clip.z, clip.w);
}
#else
in vec2 in_shadow_map;
#endif
