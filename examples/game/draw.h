// Stands in for an engine's renderer: flat-shaded triangles, seen from the side, in a PGM file.
#ifndef GAME_DRAW_H
#define GAME_DRAW_H

#include <ossa/math.h>

enum { PICTURE_WIDTH = 960, PICTURE_HEIGHT = 300 };

// Start from zeros.
typedef struct picture {
    float nearness[PICTURE_HEIGHT][PICTURE_WIDTH];
    uint8_t shades[PICTURE_HEIGHT][PICTURE_WIDTH];
} picture;

void draw_triangles(picture *image, const ossa_vec3 *positions, const uint32_t *indices,
                    uint32_t triangle_count);
void draw_ground(picture *image, float (*height_at)(float z));
bool save_picture(const picture *image, const char *path);

#endif
