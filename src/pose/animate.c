// From weighted clips to palettes in one call. Each character goes through all the steps while its
// pose is in the first-level cache, so the cost of one does not depend on how many there are.
#include "pose/animate.h"

#include "base/memory.h"
#include "base/options.h"
#include "pose/sample.h"

#include <string.h>

void ossa_batch_fill_defaults(ossa_batch *options, size_t size) {
    OSSA_FILL_OPTIONS(ossa_batch, curves, options, size, .layers_per_character = 1);
}

size_t ossa_animate_scratch_size(const ossa_model *model) {
    return 2 * ossa_scratch_size(model->skeleton->rest.count, sizeof(float)) +
           ossa_scratch_size(ossa_model_joint_count(model), sizeof(ossa_matrix)) + OSSA_CACHE_LINE;
}

static float usable_weight(const ossa_clip_layer *layer) {
    return layer->weight > OSSA_SMALLEST_WEIGHT ? ossa_clamp(layer->weight, 0, OSSA_LARGEST_WEIGHT)
                                                : 0;
}

// Most clips leave the scales and most translations at rest, so only the start of a pose and its
// curves need clearing and blending.
typedef struct blender {
    const ossa_context *context;
    const ossa_model *model;
    float *sum, *addend;
    uint32_t moved_quads; // from here up to the curves, the sum is at rest
} blender;

static blender start_blender(const ossa_context *context, const ossa_model *model, float *sum,
                             float *addend) {
    const ossa_baked_skeleton *skeleton = model->skeleton;
    memcpy(sum, ossa_rest_quads(skeleton), skeleton->rest.count * sizeof *sum);
    return (blender){context, model, sum, addend, 0};
}

static void return_to_rest(const ossa_baked_skeleton *skeleton, const ossa_clip *clip,
                           uint32_t moved_quads, float *quads) {
    const float *rest = ossa_clip_rest(skeleton, clip);
    memcpy(quads, rest, (size_t)moved_quads * 4 * sizeof *quads);
    if (skeleton->layout.curve_count > 0) {
        size_t curves = ossa_quad_start(&skeleton->layout, OSSA_PLANE_CURVES, 0);
        memcpy(quads + curves, rest + curves, (skeleton->rest.count - curves) * sizeof *quads);
    }
}

// Returns whether layers were summed, which leaves the rotations short of unit length.
static bool sum_layers(blender *b, const ossa_clip_layer *layers, uint32_t layer_count) {
    const ossa_baked_skeleton *skeleton = b->model->skeleton;
    return_to_rest(skeleton, NULL, b->moved_quads, b->sum);
    b->moved_quads = 0;
    float total = 0;
    for (uint32_t i = 0; i < layer_count; i++) {
        float weight = usable_weight(&layers[i]);
        total += weight;
        if (weight > 0 && ossa_clip_fits(skeleton, layers[i].clip)) {
            b->moved_quads = ossa_max_u32(b->moved_quads, layers[i].clip->moved_quads);
        }
    }
    uint32_t sampled = 0;
    float sum_weight = 1; // the first layer's share waits to be applied with the second's
    for (uint32_t i = 0; i < layer_count; i++) {
        const ossa_clip_layer *layer = &layers[i];
        float weight = usable_weight(layer);
        if (weight > 0 && sampled++ == 0) {
            return_to_rest(skeleton, layer->clip, b->moved_quads, b->sum);
            ossa_write_clip(b->context, b->model, layer->clip, layer->time, b->sum);
            sum_weight = weight / total;
        } else if (weight > 0) {
            return_to_rest(skeleton, layer->clip, b->moved_quads, b->addend);
            ossa_write_clip(b->context, b->model, layer->clip, layer->time, b->addend);
            OSSA_SELECT_KERNELS(ossa_blend_kernels, b->context)
                ->accumulate(&skeleton->layout, b->moved_quads, b->sum, sum_weight, b->addend,
                             weight / total);
            sum_weight = 1;
        }
    }
    return sampled > 1;
}

void ossa_sample_layers(const ossa_context *context, const ossa_model *model,
                        const ossa_clip_layer *layers, uint32_t layer_count, ossa_pose *pose,
                        void *scratch) {
    float *addend = ossa_scratch_take(&scratch, model->skeleton->rest.count, sizeof *addend);
    blender b = start_blender(context, model, pose->quads, addend);
    if (sum_layers(&b, layers, layer_count)) {
        OSSA_SELECT_KERNELS(ossa_blend_kernels, context)
            ->normalize(&model->skeleton->layout, pose->quads);
    }
}

static void follow_recipe(blender *b, const ossa_recipe *recipe) {
    const ossa_pose_layout *layout = &b->model->skeleton->layout;
    if (recipe->pose) {
        memcpy(b->sum, recipe->pose->quads, (size_t)layout->quad_count * 4 * sizeof *b->sum);
        b->moved_quads = ossa_quad_index(layout, OSSA_PLANE_CURVES, 0);
        return;
    }
    sum_layers(b, recipe->layers, recipe->layer_count);
    if (recipe->held_joint != OSSA_NONE) {
        uint32_t translation = ossa_quad_index(layout, OSSA_PLANE_TRANSLATIONS, recipe->held_joint);
        memcpy(b->sum + (size_t)recipe->held_joint * 4, recipe->held, 4 * sizeof *b->sum);
        memcpy(b->sum + (size_t)translation * 4, recipe->held + 4, 4 * sizeof *b->sum);
        b->moved_quads = ossa_max_u32(b->moved_quads, translation + 1);
    }
}

// Writes the character's curves, and points `composition` at its parts of the batch.
static void prepare_character(const blender *b, const ossa_batch *batch, size_t character,
                              ossa_composition *composition) {
    const ossa_pose_layout *layout = &b->model->skeleton->layout;
    if (batch->curves) {
        memcpy(batch->curves + character * layout->curve_count,
               b->sum + ossa_quad_start(layout, OSSA_PLANE_CURVES, 0),
               layout->curve_count * sizeof(float));
    }
    if (batch->placements) {
        composition->placement = &batch->placements[character];
    }
    if (batch->joints) {
        composition->joints = batch->joints + character * layout->joint_count;
    }
    if (batch->palettes) {
        composition->palette = batch->palettes + character * b->model->skins->joints.count;
    }
}

void ossa_animate_recipes(const ossa_context *context, const ossa_model *model,
                          const ossa_batch *batch, uint32_t first, uint32_t count,
                          ossa_recipe_writer *write, const void *user, void *scratch) {
    const ossa_compose_kernels *kernels = OSSA_SELECT_KERNELS(ossa_compose_kernels, context);
    const ossa_baked_skeleton *skeleton = model->skeleton;
    float *addend = ossa_scratch_take(&scratch, skeleton->rest.count, sizeof *addend);
    float *sum = ossa_scratch_take(&scratch, skeleton->rest.count, sizeof *sum);
    ossa_composition composition = {.quads = sum};
    composition.joints = ossa_scratch_take(&scratch, skeleton->joints.count, sizeof(ossa_matrix));
    blender b = start_blender(context, model, sum, addend);
    for (size_t character = first; character < (size_t)first + count; character++) {
        ossa_recipe recipe = {.held_joint = OSSA_NONE};
        write(user, character, &recipe);
        follow_recipe(&b, &recipe);
        prepare_character(&b, batch, character, &composition);
        kernels->compose(model, &composition);
    }
}

static void take_layers(const void *user, size_t character, ossa_recipe *recipe) {
    const ossa_batch *batch = user;
    if (batch->layers) {
        recipe->layers = batch->layers + character * batch->layers_per_character;
        recipe->layer_count = batch->layers_per_character;
    }
}

void ossa_animate(const ossa_context *context, const ossa_model *model, const ossa_batch *batch,
                  uint32_t first, uint32_t count, void *scratch) {
    ossa_batch whole = ossa_batch_defaults();
    if (ossa_read_options(batch, &whole, sizeof whole, NULL) == OSSA_OK) {
        ossa_animate_recipes(context, model, &whole, first, count, take_layers, &whole, scratch);
    }
}
