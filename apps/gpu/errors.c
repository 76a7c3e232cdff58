// Turning Vulkan's result codes into reports.
#include "gpu/gpu.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

ossa_result gpu_fail(ossa_report *report, ossa_result result, const char *format, ...) {
    if (report) {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(report->message, sizeof report->message, format, arguments);
        va_end(arguments);
        report->result = result;
    }
    return result;
}

static const char *explain(VkResult result) {
    switch (result) {
    case VK_ERROR_OUT_OF_HOST_MEMORY:
        return "out of memory";
    case VK_ERROR_OUT_OF_DEVICE_MEMORY:
        return "out of GPU memory";
    case VK_ERROR_DEVICE_LOST:
        return "the GPU was lost";
    default:
        return "the Vulkan driver refused it";
    }
}

ossa_result gpu_check(VkResult result, const char *call, ossa_report *report) {
    if (result >= VK_SUCCESS) {
        return OSSA_OK;
    }
    return gpu_fail(report, OSSA_ERROR_DEVICE, "%.*s: %s (VkResult %d)", (int)strcspn(call, "("),
                    call, explain(result), (int)result);
}
