// Retargeting done once, from the source's exact keys to a clip of the target's own.
#include "author/attach/attach.h"

typedef struct clip_retargeter {
    const ossa_retargeter *retargeter;
    const ossa_scene *source;
    uint32_t clip; // the source's
    ossa_arena arena;
    ossa_times times;
    ossa_transform **keys; // by the target's joint; NULL for those that follow nothing
} clip_retargeter;

static ossa_pose *create_pose(const ossa_model *model, ossa_arena *arena) {
    return ossa_pose_init(model, ossa_arena_allocate(arena, 1, ossa_pose_size(model)));
}

static bool compute_keys(clip_retargeter *job) {
    ossa_retarget_info info = ossa_retargeter_describe(job->retargeter);
    uint32_t joint_count = ossa_model_joint_count(info.target);
    ossa_pose *from = create_pose(info.source, &job->arena),
              *to = create_pose(info.target, &job->arena);
    ossa_transform *locals = OSSA_ARENA_NEW(&job->arena, ossa_transform, job->source->node_count);
    void *scratch = ossa_arena_allocate(&job->arena, 1, info.scratch_size);
    job->times = ossa_clip_times(&job->source->clips[job->clip], &job->arena);
    job->keys = OSSA_ARENA_NEW(&job->arena, ossa_transform *, joint_count);
    for (uint32_t joint = 0; job->keys && joint < joint_count; joint++) {
        if (info.source_joints[joint] != OSSA_NONE) {
            job->keys[joint] = OSSA_ARENA_NEW(&job->arena, ossa_transform, job->times.count);
        }
    }
    if (!job->keys || job->arena.failed) {
        return false;
    }
    ossa_context exact = {.isa = OSSA_ISA_SCALAR};
    for (uint32_t key = 0; key < job->times.count; key++) {
        ossa_scene_sample(job->source, job->clip, job->times.seconds[key], locals);
        for (uint32_t node = 0; node < job->source->node_count; node++) {
            ossa_pose_set_joint(from, ossa_model_joint_of_node(info.source, node), locals[node]);
        }
        ossa_retarget(&exact, job->retargeter, from, to, scratch);
        for (uint32_t joint = 0; joint < joint_count; joint++) {
            if (job->keys[joint]) {
                job->keys[joint][key] = ossa_pose_joint(to, joint);
            }
        }
    }
    return true;
}

static ossa_result add_clip(clip_retargeter *job, ossa_clip_copier *copier) {
    ossa_scene *scene = copier->scene;
    ossa_report *report = copier->report;
    OSSA_TRY(ossa_copier_init(copier, 1));
    if (!compute_keys(job)) {
        return OSSA_OUT_OF_MEMORY(report);
    }
    const ossa_model *target = ossa_retargeter_describe(job->retargeter).target;
    const ossa_scene_clip *original = &job->source->clips[job->clip];
    uint32_t clip = ossa_begin_copied_clip(copier, original, NULL);
    OSSA_TRY(ossa_scene_status(scene, report));
    for (uint32_t joint = 0; joint < scene->node_count; joint++) {
        if (job->keys[joint]) {
            ossa_scene_add_motion(scene, clip, ossa_model_joint(target, joint).node, &job->times,
                                  job->keys[joint]);
        }
    }
    ossa_copy_floats(copier, clip, original, &job->arena);
    if (job->arena.failed) {
        return OSSA_OUT_OF_MEMORY(report);
    }
    return ossa_scene_status(scene, report);
}

ossa_result ossa_scene_retarget_clip(ossa_scene *scene, const ossa_scene *source, uint32_t clip,
                                     const ossa_retargeter *retargeter, ossa_report *report) {
    ossa_retarget_info info = ossa_retargeter_describe(retargeter);
    if (scene == source || clip >= source->clip_count) {
        return OSSA_FAIL(report, OSSA_ERROR_ARGUMENT, "the clip must be one of another scene's");
    }
    if (scene->node_count != ossa_model_joint_count(info.target) ||
        source->node_count != ossa_model_joint_count(info.source)) {
        return OSSA_FAIL(report, OSSA_ERROR_ARGUMENT,
                         "the retargeter's models were not baked from these scenes");
    }
    clip_retargeter job = {retargeter, source, clip,
                           .arena = {.allocator = ossa_scene_allocator(scene)}};
    ossa_clip_copier copier = {scene, source, report, .arena = job.arena};
    ossa_result result = add_clip(&job, &copier);
    ossa_arena_release(&copier.arena);
    ossa_arena_release(&job.arena);
    return result;
}
