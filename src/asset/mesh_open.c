// Validates the mesh section, so that the code which reads it need check nothing.
#include "asset/mesh.h"

#include "base/memory.h"

// Arrays may not claim more bytes in all than the section has. Overlapping ones could otherwise
// make a small file take quadratic time.
typedef struct checker {
    ossa_section section;
    uint64_t claimed;
} checker;

#define CLAIM(check, type, span) claim(check, span, sizeof(type), _Alignof(type))
#define DATA(check, type, span) OSSA_SPAN_DATA((check)->section.data, type, span)

static bool claim(checker *check, ossa_span span, size_t element_size, size_t alignment) {
    check->claimed += (uint64_t)span.count * element_size;
    return check->claimed <= check->section.size &&
           ossa_span_fits(check->section, span, element_size, alignment);
}

static bool empty_or(ossa_span span, uint64_t count) {
    return span.count == 0 || span.count == count;
}

static bool claim_indices(checker *check, ossa_span span, uint32_t limit) {
    if (!CLAIM(check, uint32_t, span)) {
        return false;
    }
    const uint32_t *indices = DATA(check, uint32_t, span);
    bool valid = true;
    for (uint32_t i = 0; i < span.count; i++) {
        valid &= indices[i] < limit;
    }
    return valid;
}

static bool claim_attributes(checker *check, const ossa_span *attributes, uint32_t block_count) {
    for (int i = 0; i < OSSA_ATTRIBUTE_COUNT; i++) {
        if (!CLAIM(check, ossa_vec3_block, attributes[i]) ||
            !empty_or(attributes[i], block_count)) {
            return false;
        }
    }
    return true;
}

static bool vertices_are_valid(checker *check, const ossa_baked_geometry *geometry) {
    uint32_t count = geometry->vertex_count, blocks = ossa_block_count(count);
    return claim_attributes(check, geometry->rest, blocks) &&
           geometry->rest[OSSA_POSITIONS].count == blocks &&
           geometry->rest[OSSA_NORMALS].count == blocks &&
           CLAIM(check, ossa_float_block, geometry->handedness) &&
           geometry->handedness.count == geometry->rest[OSSA_TANGENTS].count &&
           CLAIM(check, ossa_vec2, geometry->uvs) && empty_or(geometry->uvs, count) &&
           CLAIM(check, uint8_t, geometry->colors) &&
           empty_or(geometry->colors, (uint64_t)count * 4) &&
           claim_indices(check, geometry->source_vertices, count) &&
           geometry->source_vertices.count == count;
}

static bool slot_has_box(const checker *check, const ossa_baked_geometry *geometry, uint32_t slot) {
    const ossa_slot_box *boxes = DATA(check, ossa_slot_box, geometry->slot_boxes);
    uint32_t low = 0, high = geometry->slot_boxes.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (boxes[middle].slot < slot) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low < geometry->slot_boxes.count && boxes[low].slot == slot;
}

static bool boxes_are_valid(checker *check, const ossa_baked_geometry *geometry) {
    if (!CLAIM(check, ossa_slot_box, geometry->slot_boxes) ||
        !CLAIM(check, ossa_seam_box, geometry->seam_boxes)) {
        return false;
    }
    const ossa_slot_box *boxes = DATA(check, ossa_slot_box, geometry->slot_boxes);
    const ossa_seam_box *seams = DATA(check, ossa_seam_box, geometry->seam_boxes);
    bool valid = true;
    for (uint32_t i = 1; i < geometry->slot_boxes.count; i++) {
        valid &= boxes[i - 1].slot < boxes[i].slot;
    }
    for (uint32_t i = 0; i < geometry->seam_boxes.count; i++) {
        valid &= slot_has_box(check, geometry, seams[i].heaviest) &&
                 slot_has_box(check, geometry, seams[i].other);
    }
    return valid;
}

// Raises `max_influences` to the most that a vertex of this block has.
static bool block_is_valid(const checker *check, const ossa_baked_geometry *geometry,
                           uint32_t start, uint32_t end, uint32_t *max_influences) {
    const uint16_t *slots = DATA(check, uint16_t, geometry->slots);
    const ossa_float_block *weights = DATA(check, ossa_float_block, geometry->weights);
    float sums[OSSA_BLOCK_VERTICES] = {0};
    uint32_t counts[OSSA_BLOCK_VERTICES] = {0};
    bool valid = true;
    for (uint32_t i = start; i < end; i++) {
        valid &= (i == start || slots[i - 1] < slots[i]) && slot_has_box(check, geometry, slots[i]);
        for (int lane = 0; lane < OSSA_BLOCK_VERTICES; lane++) {
            valid &= weights[i].of[lane] >= 0;
            sums[lane] += weights[i].of[lane];
            counts[lane] += weights[i].of[lane] > 0;
        }
    }
    for (int lane = 0; lane < OSSA_BLOCK_VERTICES; lane++) {
        valid &= sums[lane] == 1;
        *max_influences = ossa_max_u32(*max_influences, counts[lane]);
    }
    return valid;
}

static bool weights_are_valid(checker *check, const ossa_baked_geometry *geometry) {
    uint32_t blocks = ossa_block_count(geometry->vertex_count), max_influences = 0;
    if (!CLAIM(check, uint16_t, geometry->slots) ||
        !CLAIM(check, ossa_float_block, geometry->weights) ||
        geometry->weights.count != geometry->slots.count ||
        !claim_indices(check, geometry->block_starts, geometry->slots.count + 1) ||
        geometry->block_starts.count != blocks + 1) {
        return false;
    }
    const uint32_t *starts = DATA(check, uint32_t, geometry->block_starts);
    for (uint32_t block = 0; block < blocks; block++) {
        if (!block_is_valid(check, geometry, starts[block], starts[block + 1], &max_influences)) {
            return false;
        }
    }
    return max_influences == geometry->max_influences;
}

static bool morph_is_valid(checker *check, const ossa_baked_geometry *geometry,
                           const ossa_baked_morph *morph) {
    if (!claim_indices(check, morph->blocks, ossa_block_count(geometry->vertex_count))) {
        return false;
    }
    const uint32_t *blocks = DATA(check, uint32_t, morph->blocks);
    bool valid = claim_attributes(check, morph->deltas, morph->blocks.count) &&
                 (morph->deltas[OSSA_TANGENTS].count == 0 || geometry->handedness.count > 0);
    for (uint32_t i = 1; i < morph->blocks.count; i++) {
        valid &= blocks[i - 1] < blocks[i];
    }
    return valid;
}

static bool morphs_are_valid(checker *check, const ossa_baked_geometry *geometry) {
    bool valid = CLAIM(check, ossa_baked_morph, geometry->morphs);
    for (uint32_t i = 0; valid && i < geometry->morphs.count; i++) {
        valid =
            morph_is_valid(check, geometry, DATA(check, ossa_baked_morph, geometry->morphs) + i);
    }
    return valid;
}

// Names the first part that is broken, or gives NULL.
static const char *find_geometry_fault(checker *check, const ossa_baked_geometry *geometry) {
    if (!vertices_are_valid(check, geometry)) {
        return "vertices";
    }
    if (!claim_indices(check, geometry->indices, geometry->vertex_count) ||
        geometry->indices.count % 3 != 0) {
        return "triangles";
    }
    if (!boxes_are_valid(check, geometry)) {
        return "bounds";
    }
    if (!weights_are_valid(check, geometry)) {
        return "weights";
    }
    return morphs_are_valid(check, geometry) ? NULL : "morphs";
}

static const char *find_mesh_fault(const ossa_model *model, ossa_section section,
                                   const ossa_baked_mesh *mesh) {
    if (!ossa_text_fits(section, mesh->name)) {
        return "name";
    }
    if (mesh->geometry >= model->meshes->geometries.count) {
        return "geometry";
    }
    if (mesh->joint >= ossa_model_joint_count(model)) {
        return "joint";
    }
    if (mesh->material != OSSA_NONE && mesh->material >= ossa_model_material_count(model)) {
        return "material";
    }
    const ossa_baked_geometry *geometry = ossa_geometry_of(model, mesh);
    if (mesh->morph_count < geometry->morphs.count ||
        (uint64_t)mesh->first_curve + mesh->morph_count > ossa_model_curve_count(model)) {
        return "range of curves";
    }
    const ossa_slot_box *boxes = OSSA_MESH_DATA(model, ossa_slot_box, geometry->slot_boxes);
    uint32_t used = geometry->slot_boxes.count;
    if (mesh->skin >= ossa_model_skin_count(model) ||
        (used > 0 && boxes[used - 1].slot >= ossa_model_skin(model, mesh->skin).slot_count)) {
        return "skin";
    }
    return NULL;
}

ossa_result ossa_open_meshes(ossa_model *model, ossa_section section, ossa_report *report) {
    checker check = {.section = section};
    const ossa_baked_meshes *root = (const ossa_baked_meshes *)section.data;
    if (section.size < sizeof *root || !CLAIM(&check, ossa_baked_mesh, root->meshes) ||
        !CLAIM(&check, ossa_baked_geometry, root->geometries)) {
        return OSSA_CORRUPT(report, "the table of meshes lies outside its section");
    }
    model->meshes = root;
    const ossa_baked_geometry *geometries = DATA(&check, ossa_baked_geometry, root->geometries);
    for (uint32_t i = 0; i < root->geometries.count; i++) {
        const char *fault = find_geometry_fault(&check, &geometries[i]);
        if (fault) {
            return OSSA_CORRUPT(report, "geometries[%u]: invalid %s", i, fault);
        }
    }
    uint64_t vertex_count = 0;
    for (uint32_t i = 0; i < root->meshes.count; i++) {
        const ossa_baked_mesh *mesh = ossa_find_mesh(model, i);
        const char *fault = find_mesh_fault(model, section, mesh);
        if (fault) {
            return OSSA_CORRUPT(report, "meshes[%u]: invalid %s", i, fault);
        }
        bool follows = mesh->vertex_offset == vertex_count;
        vertex_count += ossa_geometry_of(model, mesh)->vertex_count;
        if (!follows || vertex_count > INT32_MAX) {
            return OSSA_CORRUPT(report, "meshes[%u]: invalid vertex offset", i);
        }
    }
    return OSSA_OK;
}
