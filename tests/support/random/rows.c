// Makes a row of registers that all have the same logic, each reading itself and a neighbour: the
// kind of design that the native engine runs in vector lanes.
#include "tests/support/random/generator.h"

static const Shape *choose_cell(Generator *generator)
{
    static const uint32_t widths[] = {1, 3, 7, 8, 8, 9, 15, 16, 16, 17, 24, 31, 32, 33};
    Dice *dice = &generator->dice;
    if (dice_percent(dice, 35) || generator->is_narrow) {
        return shape_choose(generator, &(Site){0}, SHAPE_SCALAR);
    }
    ShapeKind kind = dice_percent(dice, 40) ? SHAPE_SIGNED : SHAPE_UNSIGNED;
    return shape_bits(generator, kind, DICE_PICK(dice, widths));
}

static void append_step(Generator *generator, Piece *row, const Shape *cell, uint32_t count)
{
    Dice *dice = &generator->dice;
    Site site = {.depth = 1 + dice_below(dice, 3), .is_in_body = true, .is_pure = true};
    bind_name(generator, &site, (Name){.text = "entry.item", .shape = cell});
    bind_name(generator, &site, (Name){.text = "neighbour", .shape = cell, .is_live = true});
    bind_name(generator, &site, (Name){.text = "own", .shape = cell, .is_live = true});
    say(generator, row, "neighbour: row |> List/get(index: (entry.index + %u) %% %u + 1)\n",
        dice_below(dice, count), count);
    add(generator, row, generate_live(generator, site, cell));
    bool adds = cell->kind == SHAPE_NUMBER || (cell->kind != SHAPE_BOOL && dice_percent(dice, 50));
    say(generator, row, " %c ", adds ? '+' : '^');
    add(generator, row, generate_live(generator, site, cell));
}

void append_row(Generator *generator, Piece *block)
{
    static const uint32_t counts[] = {4, 7, 8, 16, 16, 17, 32, 40};
    Dice *dice = &generator->dice;
    const Shape *cell = choose_cell(generator);
    uint32_t count = DICE_PICK(dice, counts);
    VECTOR_PUSH(generator->arena, &generator->palette, cell);
    say(generator, block, "row: %s |> List/enumerate() |> List/map(entry, new: ",
        literal_text(generator, shape_list(generator, cell, count)));
    say(generator, block, "entry.item |> HOLD own { ");
    add(generator, block, generate_event(generator, (Site){0}));
    say(generator, block, " |> THEN {\n");
    append_step(generator, block, cell, count);
    say(generator, block, "\n} })\n[\n");
    say(generator, piece_optional(generator, block), "first: row |> List/get(index: 1)\n");
    if (dice_percent(dice, 50)) {
        say(generator, piece_optional(generator, block), "all: row\n");
    } else if (cell->kind != SHAPE_BOOL) {
        say(generator, piece_optional(generator, block),
            "sum: row |> List/sum() |> Stream/delay(ticks: 1)\n");
    }
    say(generator, block, "]\n");
}
