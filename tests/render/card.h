// A model whose pictures can be worked out by hand: a square card in the XY plane that faces +Z,
// from x = -1 to 1 and from y = 0 to 2.
//
// Its texture's quarters are red at the top left, green at the top right, blue at the bottom left,
// and at the bottom right white but fully transparent. Its lower edge follows the joint "foot" and
// its upper edge "top". In the clip "lean" the top moves 1 along +X in one second.
#ifndef TESTS_RENDER_CARD_H
#define TESTS_RENDER_CARD_H

#include <ossa/model.h>

ossa_model *test_create_card(ossa_alpha_mode alpha_mode, bool damaged_texture);

#endif
