// ossa retarget: one file's clips on another file's skeleton.
#include "cli/input.h"
#include "cli/output.h"

#include <ossa/attach.h>
#include <ossa/joint_map.h>
#include <stdlib.h>

typedef struct job {
    const cli_call *call;
    ossa_scene *source, *target;
    ossa_model *source_model, *target_model;
    ossa_pose *neutral;
    ossa_joint_map map;
    ossa_retargeter *retargeter;
    uint32_t *clips, clip_count; // of the source
} job;

// Compressing clips is the slow part of baking, and the retargeter reads them only to find the
// floor under a skeleton without a mesh.
static int bake_skeleton(const job *work, const char *path, ossa_scene *scene, ossa_model **model) {
    uint32_t clip_count = scene->clip_count;
    scene->clip_count = scene->mesh_count > 0 ? 0 : clip_count;
    ossa_result result = ossa_bake_model(scene, NULL, model, work->call->report);
    scene->clip_count = clip_count;
    return cli_check(work->call, path, result);
}

static int load_files(job *work) {
    const cli_call *call = work->call;
    const char *onto = cli_text(call, "onto");
    int status = cli_load_scene(call, &work->source);
    if (status == CLI_DONE) {
        status = cli_choose_scene_clips(call, work->source, &work->clips, &work->clip_count);
    }
    if (status != CLI_DONE) {
        return status;
    }
    if (work->source->clip_count == 0) {
        return cli_fail("%s has no clips to retarget", call->file);
    }
    status = cli_load_other_scene(call, onto, &work->target);
    if (status == CLI_DONE) {
        status = bake_skeleton(work, call->file, work->source, &work->source_model);
    }
    return status == CLI_DONE ? bake_skeleton(work, onto, work->target, &work->target_model)
                              : status;
}

static int read_neutral_pose(job *work, const char *name) {
    uint32_t clip = ossa_scene_find_clip(work->source, name);
    if (clip == OSSA_NONE) {
        return cli_fail("%s has no clip \"%s\" for --neutral", work->call->file, name);
    }
    const ossa_model *model = work->source_model;
    ossa_transform *locals = cli_allocate(work->source->node_count, sizeof *locals);
    ossa_scene_sample(work->source, clip, 0, locals);
    work->neutral = ossa_pose_init(model, cli_allocate(ossa_pose_size(model), 1));
    for (uint32_t node = 0; node < work->source->node_count; node++) {
        ossa_pose_set_joint(work->neutral, ossa_model_joint_of_node(model, node), locals[node]);
    }
    free(locals);
    return CLI_DONE;
}

static int create_retargeter(job *work) {
    const cli_call *call = work->call;
    const char *map = cli_text(call, "map"), *neutral = cli_text(call, "neutral");
    if (map && ossa_load_joint_map(map, NULL, work->source_model, work->target_model, &work->map,
                                   call->report) != OSSA_OK) {
        return cli_check(call, map, call->report->result);
    }
    if (neutral && read_neutral_pose(work, neutral) != CLI_DONE) {
        return CLI_FAILED;
    }
    ossa_retarget_options options = ossa_retarget_defaults();
    options.pairs = work->map.pairs;
    options.pair_count = work->map.pair_count;
    options.source_neutral = work->neutral;
    options.plant_feet = !cli_has(call, "free-feet");
    options.source_heading = cli_has(call, "source-heading");
    return cli_check(call, NULL,
                     ossa_retargeter_create(work->source_model, work->target_model, &options,
                                            &work->retargeter, call->report));
}

static int add_clips(job *work) {
    for (uint32_t c = 0; c < work->clip_count; c++) {
        ossa_result result = ossa_scene_retarget_clip(work->target, work->source, work->clips[c],
                                                      work->retargeter, work->call->report);
        if (result != OSSA_OK) {
            return cli_check(work->call, NULL, result);
        }
    }
    return cli_save_glb(work->call, work->target);
}

static void print_left_out(const char *heading, const ossa_scene *scene, const bool *paired) {
    for (uint32_t node = 0; node < scene->node_count; node++) {
        if (!paired[node] && scene->nodes[node].mesh == OSSA_NONE) {
            fputs(heading, stdout);
            cli_print_line(stdout, "  %s", scene->nodes[node].name);
            heading = "";
        }
    }
}

static void print_mapping(const job *work) {
    ossa_retarget_info info = ossa_retargeter_describe(work->retargeter);
    bool *sources = cli_allocate(work->source->node_count, sizeof *sources);
    bool *targets = cli_allocate(work->target->node_count, sizeof *targets);
    puts(info.humanoid ? "Paired as humanoids:" : "Paired by name and map:");
    for (uint32_t joint = 0; joint < work->target->node_count; joint++) {
        if (info.source_joints[joint] != OSSA_NONE) {
            ossa_joint_info from = ossa_model_joint(info.source, info.source_joints[joint]);
            ossa_joint_info to = ossa_model_joint(info.target, joint);
            cli_print_line(stdout, "  %-28s -> %s", from.name, to.name);
            sources[from.node] = targets[to.node] = true;
        }
    }
    print_left_out("Left out of the source:\n", work->source, sources);
    print_left_out("Left at rest in the target:\n", work->target, targets);
    free(sources);
    free(targets);
    printf("Travel is scaled by %.4g", info.scale);
    if (info.heading != 0) {
        printf(", and turned by %.0f degrees to the way that the target faces",
               info.heading * 180 / OSSA_PI);
    }
    puts(".\nClips added:");
    uint32_t count = work->clip_count;
    for (uint32_t c = work->target->clip_count - count; c < work->target->clip_count; c++) {
        cli_print_line(stdout, "%4u  %s", c, work->target->clips[c].name);
    }
}

static int run(const cli_call *call) {
    job work = {.call = call};
    int status = load_files(&work);
    status = status == CLI_DONE ? create_retargeter(&work) : status;
    status = status == CLI_DONE ? add_clips(&work) : status;
    if (status == CLI_DONE) {
        print_mapping(&work);
    }
    ossa_retargeter_destroy(work.retargeter);
    ossa_joint_map_release(&work.map);
    free(work.neutral);
    free(work.clips);
    ossa_model_destroy(work.source_model);
    ossa_model_destroy(work.target_model);
    ossa_scene_destroy(work.source);
    ossa_scene_destroy(work.target);
    return status;
}

static const cli_option options[] = {
    {"onto", CLI_PATH, "FILE", "the character that gets the clips", CLI_REQUIRED | CLI_HELD},
    {"clip", CLI_TEXT, "CLIP", "a name or an index, in place of every clip", CLI_REPEATABLE},
    {"map", CLI_PATH, "MAP.json", "more pairs, as {\"source joint\": \"target joint\" or null}",
     CLI_OPTIONAL},
    {"neutral", CLI_TEXT, "CLIP",
     "a clip that starts in a T or A pose, for a source not at rest in one", CLI_OPTIONAL},
    {"free-feet", CLI_FLAG, NULL, "copy the legs' rotations, and let the feet slide", CLI_OPTIONAL},
    {"source-heading", CLI_FLAG, NULL, "face the way the source does, not the way FILE does",
     CLI_OPTIONAL},
    CLI_INPUT_OPTIONS,
    {"output", CLI_OUTPUT, "OUT.glb", "the file to write", CLI_REQUIRED},
    {0},
};

const cli_command cli_retarget_command = {
    "retarget", "SOURCE", "Add one file's clips to a different character", options, run};
