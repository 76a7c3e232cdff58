// A node's transform is the product of any number of simple ones, of which the last applies first.
#include "io/collada/reader.h"
#include "io/gltf/read.h"

// The cosine between two axes up to which their skew is taken for the rounding of few decimals.
static const float rounding_skew = 1e-3f;

typedef struct motion {
    const ossa_collada_node *node;
    float unit;
    bool outer;
    ossa_collada_track *tracks;
    const struct transform_kind **kinds;
} motion;

static ossa_vec3 vector_at(const float *numbers) {
    return ossa_vec3_make(numbers[0], numbers[1], numbers[2]);
}

static ossa_vec3 direction_at(const float *numbers) {
    return ossa_vec3_normalize(vector_at(numbers), ossa_vec3_make(0, 0, 0));
}

static ossa_matrix of_columns(ossa_vec3 x, ossa_vec3 y, ossa_vec3 z, ossa_vec3 origin) {
    return (ossa_matrix){
        {{x.x, y.x, z.x, origin.x}, {x.y, y.y, z.y, origin.y}, {x.z, y.z, z.z, origin.z}}};
}

ossa_matrix ossa_collada_matrix(const float *numbers, float unit) {
    ossa_matrix matrix;
    memcpy(&matrix, numbers, sizeof matrix);
    for (int row = 0; row < 3; row++) {
        matrix.m[row][3] *= unit;
    }
    return matrix;
}

static ossa_matrix matrix(const float *numbers) {
    return ossa_collada_matrix(numbers, 1);
}

static ossa_matrix translate(const float *numbers) {
    return (ossa_matrix){{{1, 0, 0, numbers[0]}, {0, 1, 0, numbers[1]}, {0, 0, 1, numbers[2]}}};
}

static ossa_matrix scale(const float *numbers) {
    return (ossa_matrix){{{numbers[0], 0, 0, 0}, {0, numbers[1], 0, 0}, {0, 0, numbers[2], 0}}};
}

// An axis, and degrees.
static ossa_matrix rotate(const float *numbers) {
    ossa_transform turn = ossa_transform_identity();
    float radians = fmodf(numbers[3], 360) * (OSSA_PI / 180);
    turn.rotation = ossa_quat_normalize(ossa_quat_from_axis_angle(direction_at(numbers), radians));
    return ossa_matrix_from_transform(turn);
}

// An eye, what it looks at along -Z, and up.
static ossa_matrix lookat(const float *numbers) {
    ossa_vec3 eye = vector_at(numbers);
    ossa_vec3 back =
        ossa_vec3_normalize(ossa_vec3_sub(eye, vector_at(numbers + 3)), ossa_vec3_make(0, 0, 1));
    ossa_vec3 right = ossa_vec3_normalize(ossa_vec3_cross(vector_at(numbers + 6), back),
                                          ossa_vec3_perpendicular(back));
    return of_columns(right, ossa_vec3_cross(back, right), back, eye);
}

// RenderMan's skew: degrees and two directions. Points slide along the second, as far as turns the
// first by that angle.
static ossa_matrix skew(const float *numbers) {
    ossa_vec3 turned = direction_at(numbers + 1), along = direction_at(numbers + 4),
              none = {0, 0, 0};
    float ahead = ossa_vec3_dot(turned, along);
    ossa_vec3 across = ossa_vec3_add_scaled(turned, along, -ahead);
    float height = ossa_vec3_length(across);
    float angle = ossa_atan2(ahead, height) + fmodf(numbers[0], 360) * (OSSA_PI / 180);
    if (!(height > 1e-6f && fabsf(ossa_cos(angle)) > 1e-6f)) {
        return ossa_matrix_identity();
    }
    ossa_vec3 slide =
        ossa_vec3_scale(across, (ossa_sin(angle) / ossa_cos(angle) - ahead / height) / height);
    return of_columns(ossa_vec3_add_scaled(ossa_vec3_make(1, 0, 0), along, slide.x),
                      ossa_vec3_add_scaled(ossa_vec3_make(0, 1, 0), along, slide.y),
                      ossa_vec3_add_scaled(ossa_vec3_make(0, 0, 1), along, slide.z), none);
}

static const struct transform_kind {
    const char *name;
    uint32_t count;
    ossa_matrix (*make)(const float *numbers);
} transform_kinds[] = {{"matrix", 16, matrix}, {"translate", 3, translate}, {"rotate", 4, rotate},
                       {"scale", 3, scale},    {"lookat", 9, lookat},       {"skew", 7, skew}};

static const struct transform_kind *kind_of(const ossa_xml *element) {
    for (size_t k = 0; k < OSSA_COUNT_OF(transform_kinds); k++) {
        if (ossa_xml_is(element, transform_kinds[k].name)) {
            return &transform_kinds[k];
        }
    }
    return NULL;
}

static ossa_collada_target read_transform(const ossa_collada_reader *reader,
                                          const ossa_xml *element) {
    ossa_collada_floats numbers = ossa_collada_read_floats(&reader->document, element);
    ossa_collada_target read = {.element = element, .count = kind_of(element)->count};
    read.rest = OSSA_IMPORT_NEW(reader->import, float, read.count);
    bool sound = numbers.count >= read.count;
    for (uint32_t i = 0; sound && read.rest && i < read.count; i++) {
        read.rest[i] = numbers.items[i];
        sound = isfinite(read.rest[i]);
    }
    if (!sound) {
        ossa_collada_fail(&reader->document, element, "expected %u finite numbers", read.count);
    }
    return read;
}

void ossa_collada_read_transforms(ossa_collada_reader *reader, ossa_collada_node *node) {
    size_t count = 0;
    for (const ossa_xml *child = node->element->children; child; child = child->next) {
        count += kind_of(child) != NULL;
    }
    node->transforms = OSSA_IMPORT_NEW(reader->import, ossa_collada_target, count);
    for (const ossa_xml *child = node->element->children; child && node->transforms;
         child = child->next) {
        if (kind_of(child)) {
            node->transforms[node->transform_count++] = read_transform(reader, child);
        }
    }
}

static ossa_matrix matrix_at(const motion *made, double time) {
    ossa_matrix product = ossa_matrix_identity();
    for (uint32_t t = 0; t < made->node->transform_count; t++) {
        float numbers[16];
        ossa_collada_track_values(&made->tracks[t], time, numbers);
        ossa_matrix factor = made->kinds[t]->make(numbers);
        product = t == 0 ? factor : ossa_matrix_mul(&product, &factor);
    }
    return ossa_collada_matrix(&product.m[0][0], made->unit);
}

static void evaluate(void *user, double time, void *value) {
    const motion *made = user;
    ossa_matrix local = matrix_at(made, time);
    ossa_transform outer, inner;
    if (!made->node->sheared) {
        inner = outer = ossa_matrix_to_transform(&local);
    } else if (!ossa_gltf_split_matrix(&local, &outer, &inner)) {
        outer = inner;
        inner = ossa_transform_identity();
    }
    *(ossa_transform *)value = made->outer ? outer : inner;
}

// Matrices with lines between their keys are baked poses. Mixing their numbers would shrink and
// shear a joint between two, so every program turns it instead, and so do the scene's channels.
ossa_signal ossa_collada_motion(ossa_collada_reader *reader, const ossa_collada_node *node,
                                bool outer) {
    ossa_import *import = reader->import;
    motion *made = OSSA_SCRATCH_NEW(import, motion, 1);
    ossa_collada_track *tracks =
        OSSA_SCRATCH_NEW(import, ossa_collada_track, node->transform_count);
    const struct transform_kind **kinds =
        OSSA_SCRATCH_NEW(import, const struct transform_kind *, node->transform_count);
    if (!ossa_import_spend(import, 64 + 16 * (uint64_t)node->transform_count)) {
        return (ossa_signal){0};
    }
    *made = (motion){node, reader->unit, outer, tracks, kinds};
    ossa_signal signal = {
        .evaluate = evaluate, .user = made, .cost = node->sheared ? 100 : 20, .keys_only = true};
    if (reader->selected) {
        signal.breaks =
            (ossa_breaks){.start = reader->selected->start, .end = reader->selected->end};
    }
    for (uint32_t t = 0; t < node->transform_count; t++) {
        kinds[t] = kind_of(node->transforms[t].element);
        tracks[t] = ossa_collada_load_track(reader, &node->transforms[t], &signal);
        signal.keys_only &= !tracks[t].curves || kinds[t]->make == matrix;
        signal.cost += 8;
    }
    signal.keys_only &= !signal.breaks.curved && !node->sheared;
    return ossa_import_ok(import) ? signal : (ossa_signal){0};
}

static bool is_sheared(ossa_matrix local) {
    for (int axis = 0; axis < 3; axis++) {
        ossa_vec3 a = ossa_matrix_column(&local, axis),
                  b = ossa_matrix_column(&local, (axis + 1) % 3);
        if (fabsf(ossa_vec3_dot(a, b)) >
            rounding_skew * ossa_vec3_length(a) * ossa_vec3_length(b)) {
            return true;
        }
    }
    return false;
}

bool ossa_collada_shears(ossa_collada_reader *reader, const ossa_collada_node *node) {
    ossa_signal signal = ossa_collada_motion(reader, node, false);
    const ossa_breaks *breaks = &signal.breaks;
    if (!signal.evaluate ||
        !ossa_import_spend(reader->import, (breaks->count + 2ULL) * signal.cost)) {
        return false;
    }
    // A clip may start or end between two baked poses, where mixing them shears.
    bool sheared = false;
    for (uint32_t b = 0; b < breaks->count && !sheared; b++) {
        sheared = is_sheared(matrix_at(signal.user, breaks->times[b]));
    }
    if (!sheared && !signal.keys_only) {
        double first = breaks->count > 0 ? breaks->times[0] : breaks->end;
        sheared = is_sheared(matrix_at(signal.user, (2 * breaks->start + first) / 3));
    }
    return sheared || ((breaks->count == 0 || !signal.keys_only) &&
                       is_sheared(matrix_at(signal.user, breaks->end)));
}
