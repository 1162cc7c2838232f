// The vertex stage of a surface.
#include "texels.glsl"

layout(location = 0) in vec3 vertex_position;
layout(location = 1) in vec3 vertex_normal;
layout(location = 2) in vec2 vertex_uv;
layout(location = 3) in vec2 vertex_second_uv;
layout(location = 4) in vec4 vertex_color;
layout(location = 5) in vec4 vertex_tangent;
layout(location = 6) in vec4 vertex_joints;
layout(location = 7) in vec4 vertex_weights;

// A node is four texels: three rows of its matrix, then its colour. If its mesh can bend, a fifth
// gives the first and the count of its joints in `poses`, and of its morphs.
uniform Texels stream, rotations, scales, colors;
// A joint is three rows of a matrix. A morph is a texel: its target in `morphs`, and its weight.
uniform Texels poses, morphs;

out vec3 position, from_eye, normal;
out vec4 tangent, uvs, vertex_tint;
flat out float opacity, dot_pixels;

struct Vertex {
    vec3 position, normal;  // in the mesh's own space
    vec2 uv;
};

void vertex(inout Vertex v);

vec3 turned_by(vec4 q, vec3 v) {
    return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v);
}

// Software renderers take far longer over a branch or an index than over both sides of it.
vec4 either(int view, vec4 first, vec4 second) {
    return mix(first, second, bvec4(view == 1));
}

mat3x4 rows_at(Texels texels, int first) {
    return mat3x4(fetch(texels, first), fetch(texels, first + 1), fetch(texels, first + 2));
}

void add_morphs(inout Vertex v, int first, int count) {
    int vertices = int(material[3].y);
    for (int index = 0; index < count; index++) {
        vec2 morph = fetch(poses, first + index).xy;
        int at = 2 * int(morph.x) * vertices + gl_VertexID;
        v.position += morph.y * fetch(morphs, at).xyz;
        v.normal += morph.y * fetch(morphs, at + vertices).xyz;
    }
}

mat3x4 skin_rows(int first, int count) {
    ivec4 at = first + 3 * min(ivec4(vertex_joints), count - 1);
    return vertex_weights.x * rows_at(poses, at.x) + vertex_weights.y * rows_at(poses, at.y)
         + vertex_weights.z * rows_at(poses, at.z) + vertex_weights.w * rows_at(poses, at.w);
}

void place_member(inout Vertex v, inout vec3 along, vec4 member) {
    int row = int(member.w);
    if (has(BATCH_SCALES)) {
        vec3 s = fetch(scales, row).xyz;
        v.position *= s;
        v.normal *= s.yzx * s.zxy;
        along *= s;
    }
    if (has(BATCH_ROTATIONS)) {
        vec4 q = normalize(fetch(rotations, row));
        v.position = turned_by(q, v.position);
        v.normal = turned_by(q, v.normal);
        along = turned_by(q, along);
    }
    if (has(BATCH_COLORS)) {
        vec4 color = fetch(colors, row);
        vertex_tint *= vec4(to_linear(color.rgb), color.a);
    }
    v.position += member.xyz;
}

void main() {
    bool paired = DEPTH_ONLY != 0 || view_info.x > 1.0, bends = has(SKINNED | MORPHED);
    int view = paired ? gl_InstanceID & 1 : 0;
    int slot = paired ? gl_InstanceID >> 1 : gl_InstanceID;
    int node = has(BATCH) ? draw.x : draw.x + (bends ? 5 : 4) * slot;

    vec4 tint = fetch(stream, node + 3);
    opacity = tint.a;
    vertex_tint = vec4(tint.rgb, 1.0) * material[0];
    if (has(VERTEX_COLORS)) vertex_tint *= vec4(to_linear(vertex_color.rgb), vertex_color.a);

    Vertex v = Vertex(vertex_position, vertex_normal, vertex_uv);
    vec3 along = vertex_tangent.xyz;
    mat3x4 rows = rows_at(stream, node);
    if (bends) {
        ivec4 pose = ivec4(fetch(stream, node + 4));
        if (has(MORPHED)) add_morphs(v, pose.z, pose.w);
        if (has(SKINNED) && pose.y > 0) rows = skin_rows(pose.x, pose.y);
    }
#if OWN_VERTEX
    begin_own_code();
    vertex(v);
#endif
    if (has(BATCH)) place_member(v, along, member_of(node, slot));
    position = vec4(v.position, 1.0) * rows;
    uvs = vec4(v.uv, vertex_second_uv);

    // Cofactors carry a normal through any scale. The determinant's sign undoes a mirroring.
    vec3 a = rows[0].xyz, b = rows[1].xyz, c = rows[2].xyz;
    float handedness = dot(a, cross(b, c)) < 0.0 ? -1.0 : 1.0;
    vec3 n = v.normal * mat3(cross(b, c), cross(c, a), cross(a, b));
    normal = n * handedness / max(length(n), 1e-30);
    tangent = vec4(along * mat3(a, b, c), vertex_tangent.w * handedness);

#if DEPTH_ONLY
    from_eye = -cascades[0].z.xyz;
    emit(either(view, project(cascades[0], position), project(cascades[1], position)), view, true);
#else
    vec4 eye = either(view, eyes[0].position, eyes[1].position);
    vec4 clip = either(view, project(eyes[0], position), project(eyes[1], position));
    from_eye = position - eye.xyz;
    if (has(DOTS)) {
        dot_pixels = max(1.0, material[3].x * length(a) * eye.w / clip.w);
        gl_PointSize = dot_pixels;
    }
    emit(clip, view, paired);
#endif
}
