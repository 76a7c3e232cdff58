// Linked into sanitized programs that use Vulkan, so that LeakSanitizer reports their own leaks and
// not those of lavapipe or the validation layer.
#include <dlfcn.h>
#include <sanitizer/lsan_interface.h>

// Weak, since an object library and the program that links it each get a copy.
#define EXPORTED __attribute__((visibility("default"), weak))

// A driver that stays loaded keeps its globals reachable, and its name in the stack traces.
EXPORTED int dlclose(void *handle) {
    (void)handle;
    return 0;
}

EXPORTED const char *__lsan_default_suppressions(void) {
    return "leak:libLLVM\nleak:libvulkan_lvp\nleak:libVkLayer_khronos_validation\n";
}

EXPORTED const char *__lsan_default_options(void) {
    return "print_suppressions=0";
}
