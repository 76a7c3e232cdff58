// What `render` and `demo` share: the options of a picture, and drawing it to the output file.
#ifndef CLI_PICTURES_H
#define CLI_PICTURES_H

#include "cli/command.h"
#include <ossa/model.h>

// clang-format off
#define CLI_PICTURE_OPTIONS                                                                        \
    {"size", CLI_TEXT, "WxH", "in pixels; 640x640 by default", false},                             \
    {"fps", CLI_POSITIVE, "N", "an animation's frames a second; 30 by default", false},            \
    {"quality", CLI_COUNT, "N", "of a WebP, from 0 to 100; 85 by default", false},                 \
    {"yaw", CLI_NUMBER, "DEGREES", "turns the camera from the front toward +X", false},            \
    {"pitch", CLI_NUMBER, "DEGREES", "raises the camera", false},                                  \
    {"zoom", CLI_POSITIVE, "X", "moves the camera nearer; 1 shows everything", false},             \
    {"skinning", CLI_CHOICE, "linear|dual-quaternion", "how joints are blended", false},           \
    {"bones", CLI_FLAG, NULL, "draws the skeleton over the mesh", false},                          \
    {"wireframe", CLI_FLAG, NULL, "draws the edges of the triangles", false},                      \
    {"weights", CLI_TEXT, "JOINT|all", "colours the mesh by one joint's weights, or by all", false},\
    {"crowd", CLI_COUNT, "N", "N characters, animated and culled on the GPU", false},              \
    {"ray-traced", CLI_FLAG, NULL, "traces shadows, reflections and ambient occlusion", false},    \
    {"samples", CLI_COUNT, "N", "ray-traced samples for each pixel; 16 by default", false}
// clang-format on

// Each returns an exit status. Check the options before the slow work of loading a model.
int cli_check_picture_options(const cli_call *call, const char *path);

// Leaves the sides as they are without --size.
int cli_read_size(const cli_call *call, uint32_t *width, uint32_t *height);

// Draws the moment of --time, or else `time`. A WebP without --time gets the whole clip.
int cli_draw(const cli_call *call, const ossa_model *model, uint32_t clip, float time,
             const char *path);

#endif
