// Only compiled, as C++20, by test_headers.py.
#include <ossa/ossa.h>

constexpr ossa_state_source states[] = {{.name = "idle", .motion = {.clip = "idle"}},
                                        {.name = "walk", .motion = {.clip = "walk"}}};
constexpr ossa_layer_source named = {.name = "body", .states = OSSA_LIST(states, state_count)};
constexpr ossa_layer_source in_order = {"body", OSSA_LIST(states)};

static_assert(named.state_count == 2 && in_order.state_count == 2);
