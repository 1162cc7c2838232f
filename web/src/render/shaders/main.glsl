// Follows a native shader, whose own `main` has been renamed, and does what WebGL leaves undone.
#undef main
#if SKY
#include "color.glsl"
#endif

// A page blends in sRGB. This alpha covers mid-grey as the given one would in linear light. For
// black, as of a fade, it is right over anything.
float alpha_in_srgb(vec4 color) {
    const float grey = 0.2;
    float alpha = clamp(color.a, 0.0, 1.0), own = dot(color.rgb, vec3(0.2126, 0.7152, 0.0722));
    vec3 coded = pow(vec3(grey, own, mix(grey, own, alpha)), vec3(1.0 / 2.2));
    return abs(own - grey) < 0.01 ? alpha : (coded.z - coded.x) / (coded.y - coded.x);
}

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
    result.rgb = clamp(result.rgb * wash_factors.w, 0.0, 1.0);
    result = vec4(to_srgb(result.rgb), alpha_in_srgb(result));
#endif
}
