// The options that `bake` and `play` share for motion matching. Each call returns an exit status.
#ifndef CLI_MATCHING_H
#define CLI_MATCHING_H

#include "cli/command.h"
#include <ossa/scene.h>

// clang-format off
#define CLI_MATCH_OPTIONS                                                                          \
    {"foot", CLI_TEXT, "JOINT", "a foot for --match, in place of those that are found",            \
     CLI_REPEATABLE},                                                                              \
    {"tag", CLI_TEXT, "TAG=CLIP[@FROM:TO]", "marks these seconds, for states that match a tag",    \
     CLI_REPEATABLE},                                                                              \
    {"exclude", CLI_TEXT, "CLIP[@FROM:TO]", "keeps these seconds out of --match", CLI_REPEATABLE}
// clang-format on

// Refuses those options without --match.
int cli_check_match_usage(const cli_call *call);

int cli_add_match_database(const cli_call *call, ossa_scene *scene);

// A graph of one state, which matches over all the clips. The caller releases it.
int cli_compile_match_graph(const cli_call *call, ossa_bytes *program);

#endif
