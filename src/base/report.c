#include "base/report.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

// The length of the printable UTF-8 character at `text`, or 0 if there is none.
static size_t printable_length(const unsigned char *text) {
    static const uint32_t smallest[] = {0, 0, 0xA0, 0x800, 0x10000};
    if (text[0] < 0x80) {
        return text[0] >= ' ' && text[0] != 0x7F;
    }
    if (text[0] < 0xC0 || text[0] > 0xF4) {
        return 0;
    }
    size_t length = text[0] < 0xE0 ? 2 : text[0] < 0xF0 ? 3 : 4;
    uint32_t code = text[0] & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xC0) != 0x80) {
            return 0;
        }
        code = code << 6 | (text[i] & 0x3FU);
    }
    bool surrogate = code >= 0xD800 && code < 0xE000;
    return code >= smallest[length] && code <= 0x10FFFF && !surrogate ? length : 0;
}

void ossa_make_printable(char *text) {
    while (*text) {
        size_t length = printable_length((const unsigned char *)text);
        if (length == 0) {
            *text = '?';
            length = 1;
        }
        text += length;
    }
}

void ossa_record_failure(ossa_report *report, ossa_result result, const char *format, ...) {
    if (!report) {
        return;
    }
    // Formatted aside, so that a caller can put its own place before the report's message.
    char message[OSSA_MESSAGE_CAPACITY];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    ossa_make_printable(message);
    memcpy(report->message, message, strlen(message) + 1);
    report->result = result;
}

void ossa_warn(ossa_report *report, const char *format, ...) {
    if (!report) {
        return;
    }
    report->warning_count++;
    if (report->on_warning) {
        char message[OSSA_MESSAGE_CAPACITY];
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(message, sizeof message, format, arguments);
        va_end(arguments);
        ossa_make_printable(message);
        report->on_warning(report->user, message);
    }
}
