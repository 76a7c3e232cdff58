// Biovision motion capture: a hierarchy of joints, and then one line of numbers for each frame.
#include "author/tracks.h"
#include "io/bvh/words.h"
#include "io/formats.h"

#include <stdio.h>
#include <string.h>

// A channel is its place in this list: three times its kind, plus its axis.
static const char *const channel_names[] = {"Xposition", "Yposition", "Zposition",
                                            "Xrotation", "Yrotation", "Zrotation",
                                            "Xscale",    "Yscale",    "Zscale"};
enum { POSITION, ROTATION, SCALE };
enum { MAX_CHANNELS = OSSA_COUNT_OF(channel_names), MAX_NAME_LENGTH = 255 };

// One CHANNELS line. Their order in the file is the order of each frame's numbers.
typedef struct channel_list {
    uint32_t node;
    uint32_t count;
    uint8_t channels[MAX_CHANNELS];
    bool keeps_offset; // in spite of its position channels
} channel_list;

typedef struct bvh_reader {
    const ossa_input *input;
    ossa_scene *scene;
    ossa_bvh_words words;
    ossa_arena arena;
    channel_list *lists;
    size_t list_count, list_capacity;
    size_t frame_width; // in numbers
} bvh_reader;

static ossa_result read_name(ossa_bvh_words *words, char name[MAX_NAME_LENGTH + 1]) {
    uint32_t line = words->line;
    ossa_text text = ossa_bvh_take_name(words);
    if (text.length > MAX_NAME_LENGTH) {
        return OSSA_FAIL(words->report, OSSA_ERROR_LIMIT, "line %u: a name is longer than %d bytes",
                         line, MAX_NAME_LENGTH);
    }
    memcpy(name, text.start, text.length);
    name[text.length] = 0;
    return OSSA_OK;
}

// Reads as far as the brace, and makes `node` the new child of what it was.
static ossa_result open_joint(bvh_reader *reader, bool end_site, uint32_t *node) {
    char name[MAX_NAME_LENGTH + sizeof "_End"];
    OSSA_TRY(read_name(&reader->words, name));
    OSSA_TRY(ossa_bvh_expect(&reader->words, "{"));
    if (end_site) {
        snprintf(name, sizeof name, "%.*s_End", MAX_NAME_LENGTH, reader->scene->nodes[*node].name);
    }
    *node = ossa_scene_add_joint(reader->scene, name, *node, ossa_vec3_make(0, 0, 0));
    return ossa_scene_status(reader->scene, reader->words.report);
}

static ossa_result read_offset(bvh_reader *reader, uint32_t node) {
    double offset[3];
    for (int axis = 0; axis < 3; axis++) {
        OSSA_TRY(ossa_bvh_number(&reader->words, &offset[axis]));
    }
    reader->scene->nodes[node].rest.translation =
        ossa_vec3_scale(ossa_vec3_make((float)offset[0], (float)offset[1], (float)offset[2]),
                        reader->input->options.scale);
    return OSSA_OK;
}

static ossa_result read_channel(ossa_bvh_words *words, uint8_t *channel) {
    for (*channel = 0; *channel < MAX_CHANNELS; ++*channel) {
        if (ossa_bvh_accept(words, channel_names[*channel])) {
            return OSSA_OK;
        }
    }
    return ossa_bvh_unexpected(words, "a channel such as Xposition or Zrotation");
}

static ossa_result read_channels(bvh_reader *reader, uint32_t node) {
    ossa_bvh_words *words = &reader->words, at_count = *words;
    if (reader->list_count > 0 && reader->lists[reader->list_count - 1].node >= node) {
        return OSSA_FAIL(words->report, OSSA_ERROR_MALFORMED,
                         "line %u: a joint has one CHANNELS line, before its children",
                         words->line);
    }
    double count;
    OSSA_TRY(ossa_bvh_number(words, &count));
    if (count < 0 || count > MAX_CHANNELS || count != floor(count)) {
        return ossa_bvh_unexpected(&at_count, "a count of channels from 0 to 9");
    }
    channel_list list = {.node = node, .count = (uint32_t)count};
    if (list.count == 0) {
        return OSSA_OK;
    }
    for (uint32_t c = 0; c < list.count; c++) {
        OSSA_TRY(read_channel(words, &list.channels[c]));
    }
    reader->lists = ossa_arena_grow(&reader->arena, reader->lists, reader->list_count,
                                    &reader->list_capacity, sizeof list);
    if (!reader->lists) {
        return OSSA_OUT_OF_MEMORY(words->report);
    }
    reader->lists[reader->list_count++] = list;
    reader->frame_width += list.count;
    return OSSA_OK;
}

// Reads what follows ROOT, through its closing brace.
static ossa_result read_tree(bvh_reader *reader) {
    ossa_bvh_words *words = &reader->words;
    uint32_t node = OSSA_NONE;
    OSSA_TRY(open_joint(reader, false, &node));
    while (node != OSSA_NONE) {
        if (ossa_bvh_accept(words, "OFFSET")) {
            OSSA_TRY(read_offset(reader, node));
        } else if (ossa_bvh_accept(words, "CHANNELS")) {
            OSSA_TRY(read_channels(reader, node));
        } else if (ossa_bvh_accept(words, "JOINT")) {
            OSSA_TRY(open_joint(reader, false, &node));
        } else if (ossa_bvh_accept(words, "End")) {
            OSSA_TRY(open_joint(reader, true, &node));
        } else if (ossa_bvh_accept(words, "}")) {
            node = reader->scene->nodes[node].parent;
        } else {
            return ossa_bvh_unexpected(words, "OFFSET, CHANNELS, JOINT, End Site or }");
        }
    }
    return OSSA_OK;
}

static ossa_result read_setting(ossa_bvh_words *words, const char *with_colon, const char *without,
                                double *value) {
    if (ossa_bvh_accept(words, without)) {
        ossa_bvh_accept(words, ":");
    } else {
        OSSA_TRY(ossa_bvh_expect(words, with_colon));
    }
    return ossa_bvh_number(words, value);
}

// A frame may be wrapped over several lines, but must end where a line does.
static ossa_result read_frame(bvh_reader *reader, float *numbers) {
    ossa_bvh_words *words = &reader->words;
    uint32_t line = words->line;
    size_t count = 0;
    for (; count < reader->frame_width && words->length > 0; count++) {
        double number;
        OSSA_TRY(ossa_bvh_number(words, &number));
        numbers[count] = (float)number;
    }
    if (count < reader->frame_width || !words->starts_line) {
        return OSSA_FAIL(words->report, OSSA_ERROR_MALFORMED,
                         "line %u: the frame does not have one number for each of %zu channels",
                         line, reader->frame_width);
    }
    return OSSA_OK;
}

// Positions replace the OFFSET. Rotations are about the axes as those before them left them.
static ossa_transform joint_transform(const bvh_reader *reader, const channel_list *list,
                                      const float *numbers) {
    static const ossa_vec3 axes[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    ossa_transform local = reader->scene->nodes[list->node].rest;
    float *translation[3] = {&local.translation.x, &local.translation.y, &local.translation.z};
    float *scale[3] = {&local.scale.x, &local.scale.y, &local.scale.z};
    for (uint32_t c = 0; c < list->count; c++) {
        int kind = list->channels[c] / 3, axis = list->channels[c] % 3;
        if (kind == POSITION) {
            *translation[axis] =
                list->keeps_offset ? *translation[axis] : numbers[c] * reader->input->options.scale;
        } else if (kind == SCALE) {
            *scale[axis] = numbers[c];
        } else {
            float angle = fmodf(numbers[c], 360) * (OSSA_PI / 180);
            ossa_quat turn = ossa_quat_from_axis_angle(axes[axis], angle);
            local.rotation = ossa_quat_mul(local.rotation, turn);
        }
    }
    return local;
}

// Some exporters give every joint position channels and fill them with zeros, meaning no motion.
// Only a root can mean to stand at the origin.
static bool has_idle_positions(const bvh_reader *reader, const channel_list *list,
                               const float *numbers, uint32_t frame_count) {
    bool idle = reader->scene->nodes[list->node].parent != OSSA_NONE;
    for (size_t frame = 0; idle && frame < frame_count; frame++) {
        for (uint32_t c = 0; c < list->count; c++) {
            idle &=
                list->channels[c] / 3 != POSITION || numbers[frame * reader->frame_width + c] == 0;
        }
    }
    return idle;
}

static ossa_result add_clip(bvh_reader *reader, const ossa_times *times, const float *numbers) {
    ossa_transform *keys = OSSA_ARENA_NEW(&reader->arena, ossa_transform, times->count);
    if (reader->arena.failed) {
        return OSSA_OUT_OF_MEMORY(reader->words.report);
    }
    char name[OSSA_STEM_CAPACITY];
    ossa_input_stem(reader->input, name);
    ossa_scene_clip header = {.name = name, .duration = times->seconds[times->count - 1]};
    uint32_t clip = ossa_scene_add_clip(reader->scene, &header);
    for (size_t l = 0; l < reader->list_count; l++) {
        channel_list *list = &reader->lists[l];
        list->keeps_offset = has_idle_positions(reader, list, numbers, times->count);
        for (uint32_t frame = 0; frame < times->count; frame++) {
            keys[frame] = joint_transform(reader, list, numbers + frame * reader->frame_width);
        }
        ossa_scene_add_motion(reader->scene, clip, list->node, times, keys);
        numbers += list->count;
    }
    return ossa_scene_status(reader->scene, reader->words.report);
}

// The frames that are there are used, since exporters often miscount them.
static ossa_result read_motion(bvh_reader *reader) {
    ossa_bvh_words *words = &reader->words;
    double stated_count, frame_time;
    uint32_t line = words->line;
    OSSA_TRY(read_setting(words, "Frames:", "Frames", &stated_count));
    OSSA_TRY(ossa_bvh_expect(words, "Frame"));
    OSSA_TRY(read_setting(words, "Time:", "Time", &frame_time));

    size_t most_numbers = (size_t)(words->end - words->word) / 2 + 1;
    float *numbers = OSSA_ARENA_NEW(&reader->arena, float, most_numbers);
    ossa_times times = {.arena = &reader->arena};
    while (words->length > 0 && !reader->arena.failed) {
        if (reader->frame_width == 0) {
            return ossa_bvh_unexpected(words, "no frames, as no joint has channels");
        }
        OSSA_TRY(read_frame(reader, numbers + times.count * reader->frame_width));
        ossa_times_add(&times, (float)(times.count * frame_time));
    }
    if (reader->arena.failed) {
        return OSSA_OUT_OF_MEMORY(words->report);
    }
    if (times.count > 1 && !(frame_time > 0)) {
        return OSSA_FAIL(words->report, OSSA_ERROR_MALFORMED,
                         "line %u: the Frame Time must be more than 0", line + 1);
    }
    if (times.count != stated_count) {
        ossa_warn(words->report, "line %u: %.0f frames are announced, and the %u there are used",
                  line, stated_count, times.count);
    }
    return times.count > 0 ? add_clip(reader, &times, numbers) : OSSA_OK;
}

static ossa_result read_file(bvh_reader *reader) {
    ossa_bvh_words *words = &reader->words;
    if (ossa_text_is_utf16(ossa_text_of_file(reader->input->data, reader->input->size))) {
        return OSSA_FAIL(words->report, OSSA_ERROR_UNSUPPORTED,
                         "the file is UTF-16 or not text: save it as UTF-8");
    }
    OSSA_TRY(ossa_bvh_expect(words, "HIERARCHY"));
    OSSA_TRY(ossa_bvh_expect(words, "ROOT"));
    do {
        OSSA_TRY(read_tree(reader));
    } while (ossa_bvh_accept(words, "ROOT"));
    if (words->length == 0) {
        ossa_warn(words->report, "the file ends without a MOTION section");
        return OSSA_OK;
    }
    OSSA_TRY(ossa_bvh_expect(words, "MOTION"));
    return read_motion(reader);
}

ossa_result ossa_read_bvh(const ossa_input *input, ossa_scene *scene, ossa_report *report) {
    bvh_reader reader = {.input = input,
                         .scene = scene,
                         .words = ossa_bvh_first_word(input->data, input->size, report),
                         .arena = {.allocator = input->options.allocator}};
    ossa_result result = read_file(&reader);
    ossa_arena_release(&reader.arena);
    return result;
}
