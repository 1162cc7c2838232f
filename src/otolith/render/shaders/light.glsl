// Colours are linear. A white surface that faces a light of 1 shows as 1.

layout(std140) uniform Light {
    vec4 sun_direction;
    vec4 sun_color;
    vec4 zenith;
    vec4 horizon;
    vec4 ground;   // w: the strength of the sky's light
    vec4 fog;      // w: its density
    vec4 water;    // w: how much of it there is
    vec4 switches; // whether the fog takes the sky's colour, and there is a panorama; water's density
};

uniform sampler2D panorama;
uniform sampler3D reflections;  // the panorama, blurred for roughnesses from 0.25 to 1

// `blur` runs from 0, for the sky itself, to 1, for the light that a matt surface gathers.
vec3 sky_color(float up, float blur) {
    float depth = 1.0 - max(up, 0.0);
    // Mixed in linear light, blue and white would pass through lilac.
    vec3 above = mix(sqrt(zenith.rgb), sqrt(horizon.rgb), mix(depth * depth * depth, 0.7, blur));
    above *= above;
    vec3 below = mix(horizon.rgb, ground.rgb, max(blur, smoothstep(0.0, -0.15, up)));
    float spread = 0.001 + blur;
    return mix(below, above, clamp(0.5 + 0.5 * up / spread, 0.0, 1.0));
}

vec3 panorama_color(vec3 towards, float roughness) {
    const float pi = 3.14159265;
    vec2 uv = vec2(0.5 + atan(towards.x, 1e-9 - towards.z) / (2.0 * pi), acos(clamp(towards.y, -1.0, 1.0)) / pi);
    // Smooth surfaces take the mipmap whose pixels are as wide as their lobe.
    float pixels = roughness * roughness * float(textureSize(panorama, 0).y);
    float layers = float(textureSize(reflections, 0).z);
    float layer = (0.5 + (layers - 1.0) * (roughness - 0.25) / 0.75) / layers;
    vec3 sharp = textureLod(panorama, uv, log2(max(pixels, 1.0))).rgb;
    return mix(sharp, textureLod(reflections, vec3(uv, layer), 0.0).rgb, smoothstep(0.15, 0.25, roughness));
}

vec3 fogged(vec3 color, vec3 from_eye, bool panoramic) {
    float range = length(from_eye);
    vec3 haze = fog.rgb;
    if (switches.x > 0.0) {
        haze = panoramic ? min(panorama_color(from_eye / range, 0.4), 1.0) : sky_color(from_eye.y / range, 0.0);
    }
    return mix(haze, color, exp(-fog.w * range));
}

// Each eye looks through its own length of water, which takes the red out first.
vec3 submerged(vec3 color, float range) {
    vec3 kept = exp(-switches.z * range * vec3(1.8, 1.0, 1.0));
    return mix(color, mix(water.rgb, color, kept), water.w);
}

// Ripples focus the sun into a moving net. It lies on surfaces, so both eyes agree on its depth.
float caustics(vec3 place, float seconds) {
    vec2 p = 4.0 * (place.xz + 0.3 * place.y);
    p += 0.8 * sin(1.3 * p.yx + 0.7 * seconds) + 0.4 * sin(2.9 * p.yx - 0.9 * seconds);
    float net = 1.0 - abs(sin(p.x) + sin(p.y) + sin(0.7 * (p.x + p.y))) / 3.0;
    return mix(1.0, 0.45 + net * net * net * net * net * net, water.w);
}
