// What `render` and `demo` share: the options of a picture, and drawing it to the output file.
#ifndef CLI_PICTURES_H
#define CLI_PICTURES_H

#include "cli/command.h"
#include <ossa/model.h>

// clang-format off
#define CLI_PICTURE_OPTIONS                                                                        \
    {"size", CLI_TEXT, "WxH", "in pixels; 640x640 by default", CLI_OPTIONAL},                      \
    {"fps", CLI_POSITIVE, "N", "an animation's frames a second; 30 by default", CLI_OPTIONAL},     \
    {"sheet", CLI_COUNT, "N", "N moments of the clip in one PNG, each of --size", CLI_OPTIONAL},   \
    {"quality", CLI_COUNT, "N", "of a WebP, from 0 to 100; 85 by default", CLI_OPTIONAL},          \
    {"yaw", CLI_NUMBER, "DEGREES", "turns the camera from the front toward +X", CLI_OPTIONAL},     \
    {"pitch", CLI_NUMBER, "DEGREES", "raises the camera", CLI_OPTIONAL},                           \
    {"zoom", CLI_POSITIVE, "X", "moves the camera nearer; 1 shows everything", CLI_OPTIONAL},      \
    {"skinning", CLI_CHOICE, "linear|dual-quaternion", "how joints are blended", CLI_OPTIONAL},    \
    {"bones", CLI_FLAG, NULL, "draws the skeleton over the mesh", CLI_OPTIONAL},                   \
    {"wireframe", CLI_FLAG, NULL, "draws the edges of the triangles", CLI_OPTIONAL},               \
    {"weights", CLI_TEXT, "JOINT|all", "colours the mesh by one joint's weights, or by all",       \
     CLI_OPTIONAL},                                                                                \
    {"crowd", CLI_COUNT, "N", "N characters, animated and culled on the GPU", CLI_OPTIONAL},       \
    {"ray-traced", CLI_FLAG, NULL, "traces shadows, reflections and ambient occlusion",            \
     CLI_OPTIONAL},                                                                                \
    {"samples", CLI_COUNT, "N", "ray-traced samples for each pixel; 16 by default", CLI_OPTIONAL}
// clang-format on

// Each returns an exit status. Check the options before the slow work of loading a model.
int cli_check_picture_options(const cli_call *call, const char *path);

// Leaves the sides as they are without --size.
int cli_read_size(const cli_call *call, uint32_t *width, uint32_t *height);

// Draws the moment of --time, or else `time`. A WebP without --time gets the whole clip.
int cli_draw(const cli_call *call, const ossa_model *model, uint32_t clip, float time,
             const char *path);

#endif
