// How a kernel declares its buffers, constants and options.
//
// For ossa::vulkan the buffers share one set, with the outputs counted down from its end; constants
// are pushed, and options are specialization constants. PORTABLE kernels ask for neither: inputs
// are set 0, outputs set 1, and the constants and options are uniform buffers in set 2.
// With ONE_SET too, for Metal, those two come first in one set, then the inputs and the outputs.

// clang-format off
#if defined(ONE_SET)
#define INPUT(n) layout(binding = 2 + n) restrict readonly buffer
#define OUTPUT(n) layout(binding = 2 + INPUT_COUNT + n) restrict buffer
#define CONSTANTS layout(binding = 0) uniform
layout(binding = 1) uniform Options { uvec4 options[2]; };
#elif defined(PORTABLE)
#define INPUT(n) layout(set = 0, binding = n) restrict readonly buffer
#define OUTPUT(n) layout(set = 1, binding = n) restrict buffer
#define CONSTANTS layout(set = 2, binding = 0) uniform
layout(set = 2, binding = 1) uniform Options { uvec4 options[2]; };
#else
#define INPUT(n) layout(binding = n) restrict readonly buffer
#define OUTPUT(n) layout(binding = 7 - n) restrict buffer
#define CONSTANTS layout(push_constant) uniform
#endif

#ifdef PORTABLE
#define OPTION(id, name) uint name = options[id / 4][id % 4]
#define SIZED(by_options, most) (most)
#else
#define OPTION(id, name) layout(constant_id = id) const uint name = 1
#define SIZED(by_options, most) (by_options)
#endif
// clang-format on

// Workgroups come in rows, and the last row may have a few too many.
uint workgroup_index(uint row_length) {
    return gl_WorkGroupID.y * row_length + gl_WorkGroupID.x;
}
