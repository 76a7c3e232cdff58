// Which channels make each clip, and which numbers each one's address names.
#include "io/collada/reader.h"

typedef struct clip_lister {
    ossa_collada_reader *reader;
    ossa_lookup morphs; // by the ids that channels use for their weights
    OSSA_LIST(const ossa_xml *) morph_elements;
} clip_lister;

static const ossa_xml *weights_source(const ossa_collada_document *document,
                                      const ossa_xml *morph) {
    const ossa_xml *input = ossa_collada_input(ossa_xml_child(morph, "targets"), "MORPH_WEIGHT");
    return ossa_collada_find(document, "source", ossa_xml_attribute(input, "source"));
}

ossa_collada_target *ossa_collada_weights(ossa_collada_reader *reader, const ossa_xml *morph) {
    ossa_import *import = reader->import;
    uint32_t known = ossa_lookup_find(&reader->by_element, ossa_collada_key(morph));
    if (known != OSSA_NONE) {
        return known < reader->targets.count ? reader->targets.items[known] : NULL;
    }
    const ossa_xml *shapes = ossa_collada_input(ossa_xml_child(morph, "targets"), "MORPH_TARGET");
    uint32_t count = ossa_collada_read_names(&reader->document,
                                             ossa_collada_source_of(&reader->document, shapes))
                         .count;
    ossa_collada_values given =
        ossa_collada_read_source(&reader->document, weights_source(&reader->document, morph), 1, 0);
    ossa_collada_target *weights = OSSA_IMPORT_NEW(import, ossa_collada_target, 1);
    float *rest = OSSA_IMPORT_NEW(import, float, count);
    if (!ossa_import_ok(import)) {
        return NULL;
    }
    for (uint32_t w = 0; w < count && w < given.count; w++) {
        rest[w] = given.numbers[w];
    }
    *weights = (ossa_collada_target){.element = morph, .count = count, .rest = rest};
    ossa_lookup_add(&reader->by_element, &import->arena, ossa_collada_key(morph),
                    reader->targets.count);
    OSSA_LIST_ADD(&import->arena, reader->targets, weights);
    return weights;
}

// Exporters address weights through the controller, their source or its array.
static void index_morph(clip_lister *lister, const ossa_xml *morph) {
    ossa_arena *arena = &lister->reader->import->arena;
    const ossa_xml *source = weights_source(&lister->reader->document, morph);
    const ossa_xml *const owners[] = {morph->parent, source, ossa_xml_child(source, "float_array")};
    for (size_t o = 0; o < OSSA_COUNT_OF(owners); o++) {
        ossa_text id = ossa_text_of(ossa_xml_attribute(owners[o], "id"));
        ossa_lookup_add(&lister->morphs, arena, ossa_key_of_text(id), lister->morph_elements.count);
    }
    OSSA_LIST_ADD(arena, lister->morph_elements, morph);
}

static const char *take_index(const char *at, uint32_t *index) {
    ossa_number number;
    const char *end = *at == '(' ? ossa_parse_number(at + 1, at + strlen(at), &number) : at;
    if (*end != ')' || end == at || !number.is_integer || number.integer < 0 ||
        number.integer > UINT16_MAX) {
        return NULL;
    }
    *index = (uint32_t)number.integer;
    return end + 1;
}

// What follows a sid: nothing, ".X", ".ANGLE", "(2)", or a matrix's "(column)(row)".
static bool read_member(const char *member, uint32_t *first) {
    static const char *const names[] = {".X", ".Y", ".Z", ".ANGLE"};
    for (*first = 0; *first < OSSA_COUNT_OF(names); ++*first) {
        if (strcmp(member, names[*first]) == 0) {
            return true;
        }
    }
    *first = OSSA_NONE;
    const char *rest = *member ? take_index(member, first) : member;
    uint32_t row = 0;
    if (rest && *rest && (rest = take_index(rest, &row))) {
        *first += 4 * row;
    }
    return rest && !*rest;
}

// The rest of an address is the sids of any nodes on the way down, and then a transform's.
static ossa_collada_target *find_transform(const ossa_collada_reader *reader, uint32_t n,
                                           const char *path, uint32_t *first) {
    for (const char *slash; (slash = strchr(path, '/')); path = slash + 1) {
        uint32_t end = reader->nodes.items[n].end;
        while (n < end && ossa_import_spend(reader->import, 4) &&
               !ossa_text_is(ossa_text_between(path, slash),
                             ossa_xml_attribute(reader->nodes.items[n].element, "sid"))) {
            n++;
        }
        if (n == end) {
            return NULL;
        }
    }
    const ossa_collada_node *node = &reader->nodes.items[n];
    for (uint32_t t = 0; t < node->transform_count && ossa_import_spend(reader->import, 8); t++) {
        const char *sid = ossa_xml_attribute(node->transforms[t].element, "sid");
        if (sid[0] && ossa_text_starts_with(ossa_text_of(path), sid) &&
            read_member(path + strlen(sid), first)) {
            return &node->transforms[t];
        }
    }
    return NULL;
}

static ossa_collada_target *find_target(const clip_lister *lister, const char *address,
                                        uint32_t *first) {
    ossa_collada_reader *reader = lister->reader;
    const char *slash = strchr(address, '/'), *bracket = strrchr(address, '(');
    const char *end = slash ? slash : bracket ? bracket : address + strlen(address);
    ossa_text id = ossa_text_between(address, end);
    const ossa_xml *element =
        ossa_collada_find(&reader->document, "node", ossa_text_copy(&reader->import->scratch, id));
    uint32_t node = ossa_lookup_find(&reader->by_element, ossa_collada_key(element));
    if (slash && node < reader->nodes.count) {
        return find_transform(reader, node, slash + 1, first);
    }
    uint32_t morph = ossa_lookup_find(&lister->morphs, ossa_key_of_text(id));
    bool weighs =
        morph < lister->morph_elements.count && read_member(bracket ? bracket : "", first);
    return weighs ? ossa_collada_weights(reader, lister->morph_elements.items[morph]) : NULL;
}

static void add_channels(const clip_lister *lister, ossa_collada_clip *clip,
                         const ossa_xml *animation) {
    ossa_collada_reader *reader = lister->reader;
    for (const ossa_xml *element = animation; element && ossa_import_spend(reader->import, 16);
         element = ossa_xml_following(element, animation)) {
        if (!ossa_xml_is(element, "channel") || !ossa_import_spend(reader->import, 256)) {
            continue;
        }
        ossa_collada_channel channel = {
            .sampler = ossa_collada_follow(&reader->document, element, "source", "sampler")};
        channel.target = find_target(lister, ossa_xml_attribute(element, "target"), &channel.first);
        if (!channel.target) {
            ossa_import_leave_out(reader->import, "channels that move neither a node nor a morph");
        } else if (channel.sampler) {
            OSSA_LIST_ADD(&reader->import->arena, clip->channels, channel);
        }
        ossa_import_clear_scratch(reader->import);
    }
}

// Where the file gives no start or end, the keys do.
static void add_clip(ossa_collada_reader *reader, ossa_collada_clip clip) {
    const ossa_collada_document *document = &reader->document;
    bool stated = clip.start < clip.end && fabs(clip.start) + fabs(clip.end) < 1e12;
    double first = INFINITY, last = -INFINITY;
    for (uint32_t c = 0; !stated && c < clip.channels.count; c++) {
        const ossa_xml *input = ossa_collada_input(clip.channels.items[c].sampler, "INPUT");
        ossa_collada_values times =
            ossa_collada_read_source(document, ossa_collada_source_of(document, input), 1, 0);
        first = times.count > 0 ? fmin(first, times.numbers[0]) : first;
        last = times.count > 0 ? fmax(last, times.numbers[times.count - 1]) : last;
        ossa_import_clear_scratch(reader->import);
    }
    if (!stated) {
        clip.start = fabs(clip.start) < 1e12 ? clip.start : first;
        clip.end = fmax(last, clip.start);
    }
    if (clip.channels.count > 0 && isfinite(clip.start) && isfinite(clip.end)) {
        OSSA_LIST_ADD(&reader->import->arena, reader->clips, clip);
    }
}

static bool list_library_of_clips(const clip_lister *lister) {
    ossa_collada_reader *reader = lister->reader;
    OSSA_XML_EACH(library, reader->document.root, "library_animation_clips") {
        OSSA_XML_EACH(element, library, "animation_clip") {
            ossa_collada_clip clip = {.name = ossa_collada_name(element),
                                      .start = ossa_collada_number(element, "start", 0),
                                      .end = ossa_collada_number(element, "end", NAN)};
            OSSA_XML_EACH(instance, element, "instance_animation") {
                add_channels(lister, &clip,
                             ossa_collada_follow(&reader->document, instance, "url", "animation"));
            }
            add_clip(reader, clip);
        }
    }
    return reader->clips.count > 0;
}

// Whether two channels from `parent`'s different animations have one address.
static bool animations_compete(ossa_import *import, const ossa_xml *parent) {
    ossa_lookup owners = {0};
    uint32_t index = 0;
    bool compete = false;
    OSSA_XML_EACH(animation, parent, "animation") {
        for (const ossa_xml *element = animation; element;
             element = ossa_xml_following(element, animation)) {
            if (ossa_xml_is(element, "channel")) {
                uint64_t key =
                    ossa_key_of_text(ossa_text_of(ossa_xml_attribute(element, "target")));
                compete |= ossa_lookup_find(&owners, key) < index;
                ossa_lookup_add(&owners, &import->scratch, key, index);
            }
        }
        index++;
    }
    ossa_import_clear_scratch(import);
    return compete;
}

// Without clips, the animations are the parts of one timeline, which is named for the file. When
// they compete they can only be alternatives, and each is a clip.
static void list_timeline(const clip_lister *lister) {
    ossa_collada_reader *reader = lister->reader;
    char stem[OSSA_STEM_CAPACITY];
    ossa_input_stem(reader->import->input, stem);
    ossa_collada_clip timeline = {
        ossa_text_copy(&reader->import->arena, ossa_text_of(stem)), NAN, NAN, {0}};
    OSSA_XML_EACH(library, reader->document.root, "library_animations") {
        const ossa_xml *only = ossa_xml_child(library, "animation");
        bool wrapped =
            only && !ossa_xml_find(only->next, "animation") && !ossa_xml_child(only, "channel");
        bool compete = animations_compete(reader->import, wrapped ? only : library);
        OSSA_XML_EACH(animation, wrapped ? only : library, "animation") {
            ossa_collada_clip own = {ossa_collada_name(animation), NAN, NAN, {0}};
            add_channels(lister, compete ? &own : &timeline, animation);
            add_clip(reader, own);
        }
    }
    add_clip(reader, timeline);
}

void ossa_collada_list_clips(ossa_collada_reader *reader) {
    clip_lister lister = {.reader = reader};
    OSSA_XML_EACH(library, reader->document.root, "library_controllers") {
        OSSA_XML_EACH(controller, library, "controller") {
            OSSA_XML_EACH(morph, controller, "morph") {
                index_morph(&lister, morph);
            }
        }
    }
    if (!list_library_of_clips(&lister)) {
        list_timeline(&lister);
    }
}

void ossa_collada_select_clip(ossa_collada_reader *reader, ossa_collada_clip *clip) {
    for (uint32_t c = 0; reader->selected && c < reader->selected->channels.count; c++) {
        reader->selected->channels.items[c].target->channels = NULL;
    }
    for (uint32_t c = clip ? clip->channels.count : 0; c-- > 0;) {
        ossa_collada_channel *channel = &clip->channels.items[c];
        channel->next = channel->target->channels;
        channel->target->channels = channel;
    }
    reader->selected = clip;
}
