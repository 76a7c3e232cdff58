#version 450
// Switches each character's draws on or off, for the camera and for the light; see animation.c.
layout(local_size_x = 64) in;

struct Command {
    uint index_count;
    uint instance_count;
    uint rest[3];
};

layout(binding = 0) readonly buffer Visibility {
    uint visibility[];
};
layout(binding = 1) writeonly buffer Commands {
    Command commands[];
};
layout(push_constant) uniform Constants {
    uint character_count;
    uint capacity;
    uint first;
    uint mesh_count;
};

const uint VIEW_COUNT = 2;

void main() {
    if (gl_GlobalInvocationID.x >= character_count) {
        return;
    }
    uint character = first + gl_GlobalInvocationID.x;
    for (uint mesh = 0; mesh < mesh_count; mesh++) {
        for (uint view = 0; view < VIEW_COUNT; view++) {
            commands[(mesh * capacity + character) * VIEW_COUNT + view].instance_count =
                visibility[character] >> view & 1;
        }
    }
}
