// Follows a native shader, whose own `main` has been renamed, and does what WebGL leaves undone.
#undef main
#if SKY
#include "color.glsl"
#endif

void main() {
#ifdef VERTEX
    eyes[0] = eyes[1] = Camera(
        eye_rows[0], eye_rows[1], eye_rows[2], eye_rows[3],
        eye_rows[4], eye_rows[5], eye_rows[6], eye_rows[7]
    );
    native_main();
#elif DEPTH_ONLY
    // Clip distances, depth clamping and polygon offset.
    gl_FragDepth = clamp(in_shadow_map.y - 1.5 * fwidth(in_shadow_map.y) - 1e-6, 0.0, 1.0);
    native_main();
    if (in_shadow_map.x < 0.0) discard;
#else
    native_main();
    #if SKY
    if (behind.w > 0.0) result = behind;
    #else
    if (draw.z == 0)
    #endif
    result.rgb = result.rgb * wash_factors.rgb + wash_added.rgb;
    result.rgb = to_srgb(clamp(result.rgb * wash_factors.w, 0.0, 1.0));
    // A page blends in sRGB. This makes black, as of a fade, cover as much as in linear light.
    float alpha = clamp(result.a, 0.0, 1.0), brightness = max(result.r, max(result.g, result.b));
    result.a = mix(1.0 - pow(1.0 - alpha, 1.0 / 2.2), alpha, brightness);
#endif
}
