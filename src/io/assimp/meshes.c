// Each node's meshes become one mesh of several primitives, with one skin.
#include "io/assimp/import.h"

#include <stdio.h>
#include <string.h>

enum { MAX_SLOTS = 65535 };

// The skin of the node that is being converted.
typedef struct skin_builder {
    ossa_assimp_import *import;
    ossa_arena arena; // until the node is done
    uint32_t node;
    ossa_matrix geometric; // in metres
    uint32_t slot_count;
    uint32_t *nodes;
    ossa_matrix *inverse_binds;
    uint32_t *latest_slot; // by node; may be left over from an earlier skin
} skin_builder;

static ossa_vec3 vector_of(struct aiVector3D v, float factor) {
    return ossa_vec3_make(v.x * factor, v.y * factor, v.z * factor);
}

static uint32_t slot_for(skin_builder *skin, uint32_t node, const ossa_matrix *offset) {
    ossa_matrix inverse_bind = ossa_matrix_mul(offset, &skin->geometric);
    uint32_t slot = skin->latest_slot[node];
    if (slot >= skin->slot_count || skin->nodes[slot] != node ||
        memcmp(&skin->inverse_binds[slot], &inverse_bind, sizeof inverse_bind) != 0) {
        slot = skin->latest_slot[node] = skin->slot_count++;
        skin->nodes[slot] = node;
        skin->inverse_binds[slot] = inverse_bind;
    }
    return slot;
}

static uint32_t slot_of_bone(skin_builder *skin, const struct aiBone *bone) {
    ossa_assimp_import *import = skin->import;
    uint32_t node = ossa_assimp_find_node(import, &bone->mName, NULL);
    if (node == OSSA_NONE) {
        ossa_warn(import->report,
                  "bone \"%s\" is not in the hierarchy, and its weights are ignored",
                  bone->mName.data);
        return OSSA_NONE;
    }
    ossa_matrix offset = ossa_assimp_matrix(&bone->mOffsetMatrix, import->unit);
    return slot_for(skin, node, &offset);
}

static bool counts(const struct aiMesh *mesh, struct aiVertexWeight weight) {
    return weight.mVertexId < mesh->mNumVertices && weight.mWeight > 0;
}

static uint32_t most_influences(const struct aiMesh *mesh, uint32_t *tallies) {
    uint32_t most = 1;
    for (unsigned b = 0; b < mesh->mNumBones; b++) {
        const struct aiBone *bone = mesh->mBones[b];
        for (unsigned w = 0; w < bone->mNumWeights; w++) {
            if (counts(mesh, bone->mWeights[w])) {
                most = ossa_max_u32(most, ++tallies[bone->mWeights[w].mVertexId]);
            }
        }
    }
    memset(tallies, 0, mesh->mNumVertices * sizeof *tallies);
    return most;
}

// These formats leave it to the reader to scale weights, and keep a vertex that has none with its
// mesh's node, so neither is a repair.
static void settle_weights(skin_builder *skin, uint16_t *slots, float *weights, uint32_t count) {
    float sum = 0;
    for (uint32_t i = 0; i < count; i++) {
        sum += weights[i];
    }
    for (uint32_t i = 0; i < count; i++) {
        weights[i] /= sum;
    }
    if (count == 0) {
        ossa_matrix identity = ossa_matrix_identity();
        slots[0] = (uint16_t)slot_for(skin, skin->node, &identity);
        weights[0] = 1;
    }
}

static ossa_assimp_influences read_influences(skin_builder *skin, const struct aiMesh *mesh) {
    ossa_assimp_influences result = {0};
    uint32_t *tallies = OSSA_ARENA_NEW(&skin->arena, uint32_t, mesh->mNumVertices);
    size_t width = result.width = tallies ? most_influences(mesh, tallies) : 0;
    result.slots = OSSA_ARENA_NEW(&skin->arena, uint16_t, mesh->mNumVertices * width);
    result.weights = OSSA_ARENA_NEW(&skin->arena, float, mesh->mNumVertices *width);
    if (!tallies || skin->arena.failed) {
        return (ossa_assimp_influences){0};
    }
    for (unsigned b = 0; b < mesh->mNumBones; b++) {
        const struct aiBone *bone = mesh->mBones[b];
        uint32_t slot = slot_of_bone(skin, bone);
        for (unsigned w = 0; slot != OSSA_NONE && w < bone->mNumWeights; w++) {
            struct aiVertexWeight weight = bone->mWeights[w];
            if (counts(mesh, weight)) {
                size_t at = weight.mVertexId * width + tallies[weight.mVertexId]++;
                result.slots[at] = (uint16_t)slot;
                result.weights[at] = weight.mWeight;
            }
        }
    }
    for (size_t v = 0; v < mesh->mNumVertices; v++) {
        settle_weights(skin, result.slots + v * width, result.weights + v * width, tallies[v]);
    }
    return result;
}

// One element of `size` bytes for each welded vertex, from `stride` bytes for each corner.
static void *gather(ossa_arena *arena, const ossa_assimp_welding *welding, const void *corners,
                    size_t stride, size_t size) {
    uint8_t *gathered = corners ? ossa_arena_allocate(arena, welding->vertex_count, size) : NULL;
    for (size_t v = 0; gathered && v < welding->vertex_count; v++) {
        memcpy(gathered + v * size,
               (const uint8_t *)corners + welding->corner_of_vertex[v] * stride, size);
    }
    return gathered;
}

static void read_vertices(skin_builder *skin, const struct aiMesh *mesh,
                          const ossa_assimp_welding *welding, ossa_scene_primitive *primitive) {
    ossa_arena *arena = &skin->arena;
    size_t vec3 = sizeof(ossa_vec3), vec4 = sizeof(ossa_vec4);
    ossa_vec3 *positions = gather(arena, welding, mesh->mVertices, vec3, vec3);
    ossa_vec3 *normals = gather(arena, welding, mesh->mNormals, vec3, vec3);
    ossa_vec2 *uvs = gather(arena, welding, mesh->mTextureCoords[0], vec3, sizeof *uvs);
    for (uint32_t v = 0; positions && v < welding->vertex_count; v++) {
        positions[v] = ossa_vec3_scale(positions[v], skin->import->unit);
        if (normals) {
            normals[v] = ossa_vec3_normalize(normals[v], ossa_vec3_make(0, 1, 0));
        }
        if (uvs) {
            uvs[v].y = 1 - uvs[v].y; // glTF counts from the image's top
        }
    }
    primitive->vertex_count = welding->vertex_count;
    primitive->positions = positions;
    primitive->normals = normals;
    primitive->uvs = uvs;
    primitive->colors = gather(arena, welding, mesh->mColors[0], vec4, vec4);
}

static void read_triangles(ossa_arena *arena, const struct aiMesh *mesh,
                           const ossa_assimp_welding *welding, ossa_scene_primitive *primitive) {
    uint32_t *indices = OSSA_ARENA_NEW(arena, uint32_t, (size_t)mesh->mNumFaces * 3);
    primitive->indices = indices;
    for (unsigned f = 0; indices && f < mesh->mNumFaces; f++) {
        const struct aiFace *face = &mesh->mFaces[f];
        for (unsigned c = 0; face->mNumIndices == 3 && c < 3; c++) {
            unsigned corner = face->mIndices[c];
            *indices++ =
                corner < mesh->mNumVertices ? welding->vertex_of_corner[corner] : OSSA_NONE;
        }
        primitive->triangle_count += face->mNumIndices == 3;
    }
}

// Assimp gives whole shapes. Only the vertices that differ from the mesh are kept.
static ossa_scene_morph read_morph(skin_builder *skin, const struct aiMesh *mesh,
                                   const struct aiAnimMesh *shape,
                                   const ossa_assimp_welding *welding) {
    bool has_normals = shape->mNormals && mesh->mNormals;
    uint32_t *vertices = OSSA_ARENA_NEW(&skin->arena, uint32_t, welding->vertex_count);
    ossa_vec3 *positions = OSSA_ARENA_NEW(&skin->arena, ossa_vec3, welding->vertex_count);
    ossa_vec3 *normals = OSSA_ARENA_NEW(&skin->arena, ossa_vec3, welding->vertex_count);
    ossa_scene_morph morph = {0, vertices, positions, has_normals ? normals : NULL, NULL};
    if (skin->arena.failed || !shape->mVertices || shape->mNumVertices != mesh->mNumVertices) {
        return morph;
    }
    // COLLADA's relative method stores offsets, and everything else the shape itself.
    float base = mesh->mMethod == aiMorphingMethod_MORPH_RELATIVE ? 0.0f : 1.0f;
    float unit = skin->import->unit;
    for (uint32_t v = 0; v < welding->vertex_count; v++) {
        uint32_t corner = welding->corner_of_vertex[v], at = morph.count;
        vertices[at] = v;
        positions[at] = ossa_vec3_sub(vector_of(shape->mVertices[corner], unit),
                                      vector_of(mesh->mVertices[corner], unit * base));
        if (has_normals) {
            normals[at] = ossa_vec3_sub(vector_of(shape->mNormals[corner], 1),
                                        vector_of(mesh->mNormals[corner], base));
        }
        morph.count += ossa_vec3_length(positions[at]) > 0 || ossa_vec3_length(normals[at]) > 1e-4f;
    }
    return morph;
}

static ossa_scene_primitive read_primitive(skin_builder *skin, const struct aiMesh *mesh,
                                           bool skinned) {
    ossa_arena *arena = &skin->arena;
    ossa_scene_primitive primitive = ossa_scene_primitive_defaults();
    ossa_assimp_influences influences =
        skinned ? read_influences(skin, mesh) : (ossa_assimp_influences){0};
    ossa_assimp_welding welding = ossa_assimp_weld(mesh, &influences, arena);
    ossa_scene_morph *morphs = OSSA_ARENA_NEW(arena, ossa_scene_morph, mesh->mNumAnimMeshes);
    if (arena->failed) {
        return primitive;
    }
    read_vertices(skin, mesh, &welding, &primitive);
    read_triangles(arena, mesh, &welding, &primitive);
    size_t slots = influences.width * sizeof(uint16_t), weights = influences.width * sizeof(float);
    primitive.influence_count = influences.width;
    primitive.slots = gather(arena, &welding, influences.slots, slots, slots);
    primitive.weights = gather(arena, &welding, influences.weights, weights, weights);
    for (unsigned m = 0; m < mesh->mNumAnimMeshes; m++) {
        morphs[m] = read_morph(skin, mesh, mesh->mAnimMeshes[m], &welding);
    }
    primitive.morph_count = mesh->mNumAnimMeshes;
    primitive.morphs = morphs;
    if (mesh->mMaterialIndex < skin->import->scene->material_count) {
        primitive.material = mesh->mMaterialIndex;
    }
    return primitive;
}

// Assimp repeats a Blender shape's name, as "Smile.Smile", and Maya's have their deformer's.
static void name_morphs(skin_builder *skin, const struct aiMesh *source, ossa_scene_mesh *mesh) {
    const char **names = OSSA_ARENA_NEW(&skin->arena, const char *, source->mNumAnimMeshes);
    for (unsigned m = 0; names && m < source->mNumAnimMeshes; m++) {
        const char *name = source->mAnimMeshes[m]->mName.data, *dot = strchr(name, '.');
        bool repeats = dot && strlen(dot + 1) == (size_t)(dot - name) &&
                       strncmp(name, dot + 1, (size_t)(dot - name)) == 0;
        names[m] = repeats ? dot + 1 : name;
    }
    mesh->morph_count = source->mNumAnimMeshes;
    mesh->morph_names = names;
}

static uint32_t add_mesh(skin_builder *skin, const struct aiNode *owner, bool skinned) {
    ossa_scene_mesh mesh = {0};
    mesh.primitives = OSSA_ARENA_NEW(&skin->arena, ossa_scene_primitive, owner->mNumMeshes);
    for (unsigned m = 0; m < owner->mNumMeshes && !skin->arena.failed; m++) {
        const struct aiMesh *source = skin->import->source->mMeshes[owner->mMeshes[m]];
        if (source->mNumVertices > 0 && source->mVertices) {
            mesh.name = mesh.name ? mesh.name : source->mName.data;
            mesh.primitives[mesh.primitive_count++] = read_primitive(skin, source, skinned);
        }
        if (source->mNumAnimMeshes > mesh.morph_count) {
            name_morphs(skin, source, &mesh);
        }
    }
    bool usable = mesh.primitive_count > 0 && !skin->arena.failed;
    return usable ? ossa_scene_add_mesh(skin->import->scene, &mesh) : OSSA_NONE;
}

static ossa_result add_skinned_mesh(skin_builder *skin, size_t bone_count) {
    ossa_assimp_import *import = skin->import;
    const struct aiNode *owner = import->nodes[skin->node].source;
    // Loose vertices may add a slot for each primitive.
    skin->nodes = OSSA_ARENA_NEW(&skin->arena, uint32_t, bone_count + owner->mNumMeshes);
    skin->inverse_binds = OSSA_ARENA_NEW(&skin->arena, ossa_matrix, bone_count + owner->mNumMeshes);
    uint32_t mesh = add_mesh(skin, owner, true);
    if (skin->slot_count > MAX_SLOTS) {
        return OSSA_FAIL(import->report, OSSA_ERROR_LIMIT, "node \"%s\": more than %d bones",
                         owner->mName.data, MAX_SLOTS);
    }
    if (mesh != OSSA_NONE) {
        ossa_scene_skin added = {owner->mName.data, skin->slot_count, skin->nodes,
                                 skin->inverse_binds};
        import->scene->nodes[skin->node].mesh = mesh;
        import->scene->nodes[skin->node].skin = ossa_scene_add_skin(import->scene, &added);
    }
    return OSSA_OK;
}

// A geometric transform must not reach the node's children, so the mesh gets a child of its own.
static void place_rigid_mesh(const skin_builder *skin, uint32_t mesh) {
    ossa_scene *scene = skin->import->scene;
    ossa_matrix identity = ossa_matrix_identity();
    if (memcmp(&skin->geometric, &identity, sizeof identity) == 0) {
        scene->nodes[skin->node].mesh = mesh;
        return;
    }
    char name[256];
    snprintf(name, sizeof name, "%.240s_geometry", scene->nodes[skin->node].name);
    ossa_scene_node holder = ossa_scene_node_defaults();
    holder.name = name;
    holder.parent = skin->node;
    holder.rest = ossa_matrix_to_transform(&skin->geometric);
    holder.mesh = mesh;
    skin->import->nodes[skin->node].mesh_holder = ossa_scene_add_node(scene, &holder);
}

static bool have_same_meshes(const struct aiNode *a, const struct aiNode *b) {
    return a->mNumMeshes == b->mNumMeshes &&
           memcmp(a->mMeshes, b->mMeshes, a->mNumMeshes * sizeof *a->mMeshes) == 0;
}

// The latest rigid mesh that began with one of assimp's, so that instances share it.
typedef struct instance {
    const struct aiNode *owner;
    uint32_t mesh;
} instance;

static ossa_result read_node_meshes(skin_builder *skin, instance *instances) {
    ossa_assimp_import *import = skin->import;
    const struct aiNode *owner = import->nodes[skin->node].source;
    size_t bone_count = 0;
    for (unsigned m = 0; m < owner->mNumMeshes; m++) {
        if (owner->mMeshes[m] >= import->source->mNumMeshes) {
            return OSSA_FAIL(import->report, OSSA_ERROR_MALFORMED,
                             "node \"%s\": its mesh is missing", owner->mName.data);
        }
        bone_count += import->source->mMeshes[owner->mMeshes[m]]->mNumBones;
    }
    skin->geometric = import->nodes[skin->node].geometric;
    for (int row = 0; row < 3; row++) {
        skin->geometric.m[row][3] *= import->unit;
    }
    if (bone_count > 0) {
        OSSA_TRY(add_skinned_mesh(skin, bone_count));
    } else if (owner->mNumMeshes > 0) {
        instance *known = &instances[owner->mMeshes[0]];
        if (!known->owner || !have_same_meshes(known->owner, owner)) {
            *known = (instance){owner, add_mesh(skin, owner, false)};
        }
        place_rigid_mesh(skin, known->mesh);
    }
    if (skin->arena.failed) {
        return OSSA_OUT_OF_MEMORY(import->report);
    }
    return ossa_scene_status(import->scene, import->report);
}

ossa_result ossa_assimp_read_meshes(ossa_assimp_import *import) {
    instance *instances = OSSA_ARENA_NEW(&import->arena, instance, import->source->mNumMeshes);
    uint32_t *latest_slot = OSSA_ARENA_NEW(&import->arena, uint32_t, import->node_count);
    ossa_result result = import->arena.failed ? OSSA_OUT_OF_MEMORY(import->report) : OSSA_OK;
    for (uint32_t node = 0; node < import->node_count && result == OSSA_OK; node++) {
        skin_builder skin = {.import = import,
                             .arena = {.allocator = import->arena.allocator},
                             .node = node,
                             .latest_slot = latest_slot};
        result = read_node_meshes(&skin, instances);
        ossa_arena_release(&skin.arena);
    }
    return result;
}
