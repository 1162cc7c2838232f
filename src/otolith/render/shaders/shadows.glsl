// The two cascades lie side by side in one map.
uniform sampler2DShadow shadow_map;

// A tent five texels wide, from nine bilinear lookups (after Ignacio Castaño). `slope` is the
// surface's change of depth for each texel, which keeps it from shadowing itself.
float filtered_light(vec2 texel, float depth, vec2 slope) {
    vec2 s = fract(texel + 0.5), size = vec2(textureSize(shadow_map, 0));
    vec2 weights[3] = vec2[](4.0 - 3.0 * s, vec2(7.0), 1.0 + 3.0 * s);
    vec2 offsets[3] = vec2[]((3.0 - 2.0 * s) / weights[0] - 2.0, (3.0 + s) / 7.0, s / weights[2] + 2.0);
    float sum = 0.0;
    for (int across = 0; across < 3; across++) {
        for (int up = 0; up < 3; up++) {
            vec2 offset = vec2(offsets[across].x, offsets[up].y) - s;
            vec3 at = vec3((texel + offset) / size, depth + dot(offset, slope));
            sum += weights[across].x * weights[up].y * textureLod(shadow_map, at, 0.0);
        }
    }
    return sum / 144.0;
}

// The share of the sun that reaches a point.
float sunlight(vec3 position, vec3 normal) {
    vec4 inner = project(cascades[0], position + normal * 1.5 * cascades[0].position.w);
    vec4 outer = project(cascades[1], position + normal * 1.5 * cascades[1].position.w);
    bool near = max(abs(inner.x), abs(inner.y)) < 0.99;
    vec3 at = near ? inner.xyz : outer.xyz;
    float side = float(textureSize(shadow_map, 0).y), metres = near ? cascades[0].position.w : cascades[1].position.w;
    vec2 lean = vec2(dot(normal, normalize(cascades[0].x.xyz)), dot(normal, normalize(cascades[0].y.xyz)));
    vec2 slope = -lean / max(dot(normal, sun_direction.xyz), 0.15) * metres * length(cascades[0].z.xyz);
    float lit = filtered_light((0.5 * at.xy + vec2(near ? 0.5 : 1.5, 0.5)) * side, at.z, slope);
    float edge = max(max(abs(outer.x), abs(outer.y)), abs(2.0 * outer.z - 1.0));
    return mix(lit, 1.0, smoothstep(0.85, 0.99, edge));
}
