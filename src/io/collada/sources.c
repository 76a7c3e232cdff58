// Lists of numbers and names, and the accessors that divide them into values.
#include "io/collada/document.h"

enum { MAX_WIDTH = 1 << 16 };

static ossa_text text_of(const ossa_collada_document *document, const ossa_xml *element) {
    bool there = element && ossa_import_spend(document->import, element->text.length / 2 + 32);
    return there ? element->text : ossa_text_of("");
}

// False at the end of the text, or after a failure.
static bool take_number(const ossa_collada_document *document, const ossa_xml *element,
                        ossa_text *rest, double *number) {
    ossa_text word = ossa_text_take_word(rest);
    if (word.length > 0 && !ossa_text_to_number(word, number)) {
        ossa_collada_fail(document, element, "expected a number, not \"%.*s\"",
                          OSSA_TEXT_SHOWN(word));
    }
    return word.length > 0 && ossa_import_ok(document->import);
}

ossa_collada_floats ossa_collada_read_floats(const ossa_collada_document *document,
                                             const ossa_xml *element) {
    ossa_collada_floats floats = {0};
    ossa_text rest = text_of(document, element);
    for (double number = 0; take_number(document, element, &rest, &number);) {
        OSSA_LIST_ADD(&document->import->scratch, floats, ossa_to_float(number));
    }
    return ossa_import_ok(document->import) ? floats : (ossa_collada_floats){0};
}

void ossa_collada_read_indices(const ossa_collada_document *document, const ossa_xml *element,
                               ossa_collada_indices *indices) {
    ossa_text rest = text_of(document, element);
    for (double number = 0; take_number(document, element, &rest, &number);) {
        OSSA_LIST_ADD(&document->import->scratch, *indices,
                      number >= 0 && number < OSSA_NONE ? (uint32_t)number : OSSA_NONE);
    }
}

const ossa_xml *ossa_collada_input(const ossa_xml *element, const char *semantic) {
    OSSA_XML_EACH(input, element, "input") {
        if (strcmp(ossa_xml_attribute(input, "semantic"), semantic) == 0) {
            return input;
        }
    }
    return NULL;
}

const ossa_xml *ossa_collada_source_of(const ossa_collada_document *document,
                                       const ossa_xml *input) {
    const char *url = ossa_xml_attribute(input, "source");
    const ossa_xml *source = ossa_collada_find(document, "source", url);
    if (input && !source) {
        ossa_collada_fail(document, input, "there is no source \"%s\"", url);
    }
    return source;
}

static const ossa_xml *accessor_of(const ossa_xml *source) {
    return ossa_xml_child(ossa_xml_child(source, "technique_common"), "accessor");
}

// Usually the source's own, but an accessor may name any.
static const ossa_xml *array_of(const ossa_collada_document *document, const ossa_xml *source) {
    static const char *const kinds[] = {"float_array", "Name_array", "IDREF_array", "SIDREF_array",
                                        "int_array"};
    const char *url = ossa_xml_attribute(accessor_of(source), "source");
    const ossa_xml *array = NULL;
    for (size_t k = 0; k < OSSA_COUNT_OF(kinds) && !array; k++) {
        array = ossa_xml_child(source, kinds[k]);
    }
    for (size_t k = 0; k < OSSA_COUNT_OF(kinds) && !array; k++) {
        array = ossa_collada_find(document, kinds[k], url);
    }
    return array;
}

// A <param> without a name is a number to pass over, unless none has one.
static ossa_collada_indices pick_places(const ossa_collada_document *document,
                                        const ossa_xml *accessor, uint32_t stride) {
    ossa_collada_indices places = {0};
    uint32_t params = 0;
    OSSA_XML_EACH(param, accessor, "param") {
        if (ossa_xml_attribute(param, "name")[0] && params < stride) {
            OSSA_LIST_ADD(&document->import->scratch, places, params);
        }
        params++;
    }
    if (places.count == 0 || places.count == params) {
        places.count = 0;
        for (uint32_t p = 0; p < stride; p++) {
            OSSA_LIST_ADD(&document->import->scratch, places, p);
        }
    }
    return places;
}

// An accessor that counts more values than its array has gets those that are there.
ossa_collada_values ossa_collada_read_source(const ossa_collada_document *document,
                                             const ossa_xml *source, uint32_t width, float filler) {
    const ossa_xml *accessor = accessor_of(source);
    ossa_collada_floats array = ossa_collada_read_floats(document, array_of(document, source));
    uint32_t stride = ossa_max_u32(ossa_collada_count(accessor, "stride", accessor ? 1 : width), 1);
    uint32_t offset = ossa_min_u32(ossa_collada_count(accessor, "offset", 0), array.count);
    if (array.count == 0 || stride > MAX_WIDTH || !ossa_import_spend(document->import, stride)) {
        return (ossa_collada_values){0};
    }
    ossa_collada_indices places = pick_places(document, accessor, stride);
    if (places.count == 0) {
        return (ossa_collada_values){0};
    }
    uint32_t unused = stride - 1 - places.items[places.count - 1];
    ossa_collada_values values = {array.items + offset,
                                  ossa_min_u32((array.count - offset + unused) / stride,
                                               ossa_collada_count(accessor, "count", OSSA_NONE)),
                                  width > 0 ? width : places.count};
    if (values.width == stride && places.count == stride) {
        return values;
    }
    float *picked = ossa_arena_allocate(&document->import->scratch, values.count,
                                        values.width * sizeof *picked);
    for (size_t v = 0; picked && v < values.count; v++) {
        for (size_t i = 0; i < values.width; i++) {
            picked[v * values.width + i] =
                i < places.count ? values.numbers[v * stride + places.items[i]] : filler;
        }
    }
    values.numbers = picked;
    return picked ? values : (ossa_collada_values){0};
}

ossa_collada_names ossa_collada_read_names(const ossa_collada_document *document,
                                           const ossa_xml *source) {
    ossa_collada_names names = {0};
    ossa_text rest = text_of(document, array_of(document, source));
    for (ossa_text word; (word = ossa_text_take_word(&rest)).length > 0;) {
        OSSA_LIST_ADD(&document->import->scratch, names, word);
    }
    return names;
}
