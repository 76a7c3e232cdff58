// Plays one file's first clip on another file's character, and prints where its hips and feet go.
//
//     example_retarget SOURCE TARGET
#include <ossa/ossa.h>
#include <stdio.h>
#include <stdlib.h>

static void play(const ossa_retargeter *retargeter, const ossa_humanoid *humanoid) {
    ossa_retarget_info info = ossa_retargeter_describe(retargeter);
    ossa_context context = ossa_context_fastest();
    ossa_pose *from = ossa_pose_init(info.source, malloc(ossa_pose_size(info.source)));
    ossa_pose *to = ossa_pose_init(info.target, malloc(ossa_pose_size(info.target)));
    ossa_matrix *joints = calloc(ossa_model_joint_count(info.target), sizeof *joints);
    void *scratch = malloc(info.scratch_size);
    const ossa_clip *clip = ossa_model_clip(info.source, 0);

    // Nothing allocates from here on.
    printf("travel is scaled by %.3f\n", info.scale);
    for (int frame = 0; frame <= 8; frame++) {
        float time = ossa_clip_describe(clip).duration * (float)frame / 8;
        ossa_sample(&context, info.source, clip, time, from);
        ossa_retarget(&context, retargeter, from, to, scratch);
        ossa_compose(&context, info.target, to, NULL, joints);

        ossa_vec3 hips = ossa_matrix_column(&joints[humanoid->hips], 3);
        ossa_vec3 foot = ossa_matrix_column(&joints[humanoid->sides[0].foot], 3);
        printf("%6.3f s: hips %.3f %.3f %.3f, left foot %.3f %.3f %.3f\n", time, hips.x, hips.y,
               hips.z, foot.x, foot.y, foot.z);
    }

    free(scratch);
    free(joints);
    free(to);
    free(from);
}

int main(int count, char **words) {
    ossa_report report = {.message = "usage: example_retarget SOURCE TARGET"};
    ossa_model *source = NULL, *target = NULL;
    ossa_retargeter *retargeter = NULL;
    ossa_humanoid humanoid;
    bool ready = count == 3 && ossa_load_model(words[1], NULL, &source, &report) == OSSA_OK &&
                 ossa_load_model(words[2], NULL, &target, &report) == OSSA_OK &&
                 ossa_find_humanoid(target, NULL, &humanoid, &report) == OSSA_OK &&
                 ossa_retargeter_create(source, target, NULL, &retargeter, &report) == OSSA_OK;
    if (ready) {
        play(retargeter, &humanoid);
    } else {
        fprintf(stderr, "%s\n", report.message);
    }
    ossa_retargeter_destroy(retargeter);
    ossa_model_destroy(target);
    ossa_model_destroy(source);
    return ready ? 0 : 1;
}
