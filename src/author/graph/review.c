// Warns of what a valid graph can never do: transitions that are never due, states that are never
// reached, and transitions that undo each other.
#include "author/graph/compiler.h"

#include <float.h>

// The search grows with the cube of this. Longer lists of conditions pass unreviewed.
enum { MAX_PAIRED_CONDITIONS = 64 };

typedef struct review {
    const ossa_compiler *compiler;
    const ossa_program *program;
    uint32_t *entries; // the state that plays when each, maybe a group, is entered
    bool *is_reached;
    bool *is_possible; // for each transition
} review;

static const char *name_of(const review *r, uint32_t state) {
    return ossa_program_state_name(r->program, state);
}

static bool contains(const review *r, uint32_t group, uint32_t state) {
    while (state != OSSA_NONE && state > group) {
        state = r->program->states[state].parent;
    }
    return state == group;
}

// The conditions of two transitions, as one list.
typedef struct conditions {
    const ossa_program *program;
    ossa_run first, second;
} conditions;

static const ossa_program_condition *condition_at(const conditions *all, uint32_t index) {
    return &all->program->conditions[index < all->first.count
                                         ? all->first.first + index
                                         : all->second.first + index - all->first.count];
}

static bool all_accept(const conditions *all, uint32_t parameter, float value) {
    uint32_t type = all->program->parameters[parameter].type;
    bool accepted =
        type == OSSA_PARAMETER_FLOAT || type == OSSA_PARAMETER_INT || value == 0 || value == 1;
    for (uint32_t c = 0; accepted && c < all->first.count + all->second.count; c++) {
        const ossa_program_condition *condition = condition_at(all, c);
        accepted = condition->parameter != parameter || ossa_condition_accepts(condition, value);
    }
    return accepted;
}

// If any value passes, one does that is at a condition's own value or next to it.
static bool has_passing_value(const conditions *all, uint32_t parameter) {
    bool is_whole = all->program->parameters[parameter].type != OSSA_PARAMETER_FLOAT;
    for (uint32_t c = 0; c < all->first.count + all->second.count; c++) {
        if (condition_at(all, c)->parameter != parameter) {
            continue;
        }
        float at = is_whole ? floorf(condition_at(all, c)->value) : condition_at(all, c)->value;
        float below = nextafterf(at, -FLT_MAX), above = nextafterf(at, FLT_MAX);
        if (all_accept(all, parameter, at) ||
            all_accept(all, parameter, is_whole ? floorf(below) : below) ||
            all_accept(all, parameter, is_whole ? ceilf(above) : above)) {
            return true;
        }
    }
    return false;
}

// A parameter that no value can satisfy, or OSSA_NONE.
static uint32_t find_conflict(const ossa_program *program, ossa_run first, ossa_run second) {
    const conditions all = {program, first, second};
    uint32_t count = first.count + second.count;
    for (uint32_t c = 0; count <= MAX_PAIRED_CONDITIONS && c < count; c++) {
        if (!has_passing_value(&all, condition_at(&all, c)->parameter)) {
            return condition_at(&all, c)->parameter;
        }
    }
    return OSSA_NONE;
}

static void review_conditions(const review *r, uint32_t index) {
    const ossa_program_transition *transition = &r->program->transitions[index];
    uint32_t parameter = find_conflict(r->program, transition->conditions, (ossa_run){0});
    r->is_possible[index] = parameter == OSSA_NONE;
    if (parameter != OSSA_NONE) {
        ossa_warn(r->compiler->report,
                  "transition from \"%s\" to \"%s\" is impossible: no value of \"%s\" meets its "
                  "conditions, which must all hold",
                  name_of(r, transition->from), name_of(r, transition->to),
                  ossa_program_text(r->program, r->program->parameters[parameter].name));
    }
}

// Marks the state and the groups around it. Returns whether that is news.
static bool reach(const review *r, uint32_t state) {
    state = r->entries[state];
    bool is_new = !r->is_reached[state];
    for (; state != OSSA_NONE && !r->is_reached[state]; state = r->program->states[state].parent) {
        r->is_reached[state] = true;
    }
    return is_new;
}

static void review_reach(const review *r, const ossa_program_layer *layer) {
    uint32_t root = layer->states.first, end = root + layer->states.count;
    for (uint32_t s = root; s < end; s++) {
        if (s == root || r->compiler->state_sources[s]->from_code) {
            reach(r, s);
        }
    }
    for (bool grew = true; grew;) {
        grew = false;
        for (uint32_t n = 0, t = layer->transitions.first; n < layer->transitions.count; n++, t++) {
            const ossa_program_transition *transition = &r->program->transitions[t];
            grew |=
                r->is_possible[t] && r->is_reached[transition->from] && reach(r, transition->to);
        }
    }
    for (uint32_t s = root + 1; s < end; s++) {
        if (!r->is_reached[s] && r->is_reached[r->program->states[s].parent]) {
            ossa_warn(r->compiler->report,
                      "layer \"%s\": state \"%s\" is unreachable: add a transition to it, or "
                      "from_code if the game goes there itself",
                      name_of(r, root), name_of(r, s));
        }
    }
}

static bool is_instant(const review *r, uint32_t index) {
    const ossa_program_transition *transition = &r->program->transitions[index];
    return r->is_possible[index] && ossa_transition_is_standing(r->program, transition) &&
           !ossa_transition_blocks(transition);
}

// Whether a layer in `state` can take the transition.
static bool leaves(const review *r, const ossa_program_transition *transition, uint32_t state) {
    return contains(r, transition->from, state) &&
           (transition->from == state || (transition->flags & OSSA_RESTART) ||
            !contains(r, transition->to, state));
}

// `first` has the higher priority. If both come from groups, it holds its state against the other.
static bool undo_each_other(const review *r, const ossa_program_transition *first,
                            const ossa_program_transition *second) {
    uint32_t there = r->entries[first->to], back = r->entries[second->to];
    bool is_held = first->from != there && contains(r, first->from, there) &&
                   !(first->flags & OSSA_RESTART) && second->from != there;
    return (there != back || first == second) && leaves(r, second, there) &&
           leaves(r, first, back) && !is_held &&
           find_conflict(r->program, first->conditions, second->conditions) == OSSA_NONE;
}

static void review_pairs(const review *r, ossa_run run, uint32_t index) {
    const ossa_program_transition *first = &r->program->transitions[index];
    for (uint32_t t = index; t < run.first + run.count; t++) {
        const ossa_program_transition *second = &r->program->transitions[t];
        if (!is_instant(r, t) || !undo_each_other(r, first, second)) {
            continue;
        }
        if (t == index) {
            ossa_warn(r->compiler->report,
                      "transition from \"%s\" to \"%s\" would restart its state for as long as its "
                      "conditions hold, so it does not: give it a trigger or an exit time",
                      name_of(r, first->from), name_of(r, first->to));
        } else {
            ossa_warn(
                r->compiler->report,
                "transitions from \"%s\" to \"%s\" and from \"%s\" to \"%s\" undo each other: "
                "while the conditions of both hold, neither is taken",
                name_of(r, first->from), name_of(r, first->to), name_of(r, second->from),
                name_of(r, second->to));
        }
        return;
    }
}

static void review_mask(const review *r, const ossa_program_layer *layer) {
    bool shows = layer->mask_rules.count == 0;
    for (uint32_t m = 0; m < layer->mask_rules.count; m++) {
        shows |= r->program->mask_rules[layer->mask_rules.first + m].weight > 0;
    }
    if (!shows) {
        ossa_warn(r->compiler->report,
                  "layer \"%s\" moves nothing: no rule of its mask has a weight above 0",
                  name_of(r, layer->states.first));
    }
}

static void review_layer(const review *r, const ossa_program_layer *layer) {
    ossa_run run = layer->transitions;
    for (uint32_t t = run.first; t < run.first + run.count; t++) {
        review_conditions(r, t);
    }
    review_reach(r, layer);
    for (uint32_t t = run.first; t < run.first + run.count; t++) {
        if (is_instant(r, t)) {
            review_pairs(r, run, t);
        }
    }
    review_mask(r, layer);
}

ossa_result ossa_review_graph(ossa_compiler *compiler, const ossa_program *program) {
    uint32_t state_count = program->header->states.count;
    review r = {compiler, program, OSSA_ARENA_NEW(&compiler->arena, uint32_t, state_count),
                OSSA_ARENA_NEW(&compiler->arena, bool, state_count),
                OSSA_ARENA_NEW(&compiler->arena, bool, program->header->transitions.count)};
    if (compiler->arena.failed) {
        return OSSA_OUT_OF_MEMORY(compiler->report);
    }
    for (uint32_t s = 0; s < state_count; s++) {
        r.entries[s] = s;
    }
    for (uint32_t s = state_count; s-- > 0;) { // a group's first state comes last this way
        if (program->states[s].parent != OSSA_NONE) {
            r.entries[program->states[s].parent] = r.entries[s];
        }
    }
    for (uint32_t l = 0; l < program->header->layers.count; l++) {
        review_layer(&r, &program->layers[l]);
    }
    return OSSA_OK;
}
