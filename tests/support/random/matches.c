// Makes WHEN and WHILE expressions, with their patterns.
#include "tests/support/random/generator.h"

typedef struct {
    Generator *generator;
    Piece *piece;
    const Site *outside;
    Site *inside; // gains the pattern's bindings; NULL if it may have none
} Pattern;

static void append_pattern(const Pattern *pattern, const Shape *shape, uint32_t open_percent);

static void append_binding(const Pattern *pattern, const Shape *shape, const char *name)
{
    if (pattern->inside != NULL) {
        bind_name(pattern->generator, pattern->inside,
                  (Name){.text = name, .shape = shape, .is_live = true, .is_complete = true});
    }
    say(pattern->generator, pattern->piece, "%s", pattern->inside != NULL ? name : "__");
}

static void append_bit_fields(const Pattern *pattern, const Shape *shape)
{
    Generator *generator = pattern->generator;
    uint32_t fixed = 1 + dice_below(&generator->dice, shape->width > 2 ? 2 : 1);
    const Shape *rest = shape_bits(generator, SHAPE_UNSIGNED, shape->width - fixed);
    const char *literal = literal_text(generator, shape_bits(generator, SHAPE_UNSIGNED, fixed));
    bool is_fixed_high = dice_percent(&generator->dice, 50);
    say(generator, pattern->piece, "BITS[%u] { %s%sBITS[%u] { ", shape->width,
        is_fixed_high ? literal : "", is_fixed_high ? ", " : "", rest->width);
    append_binding(pattern, rest, fresh_name(generator, "field"));
    say(generator, pattern->piece, " }%s%s }", is_fixed_high ? "" : ", ",
        is_fixed_high ? "" : literal);
}

static void append_integer(const Pattern *pattern, const Shape *shape)
{
    Generator *generator = pattern->generator;
    uint32_t choice = dice_below(&generator->dice, 10);
    if (choice < 3 && shape->kind == SHAPE_UNSIGNED && shape->width > 1) {
        append_bit_fields(pattern, shape);
        return;
    }
    say(generator, pattern->piece, "%s",
        choice == 3 ? literal_text(generator, shape) : open_literal_text(generator, shape));
    if (choice > 7) {
        say(generator, pattern->piece, " | %s", open_literal_text(generator, shape));
    }
}

static bool may_bind(const Pattern *pattern, const char *text)
{
    if (pattern->inside == NULL) {
        return false;
    }
    const Name *name = pattern->inside->names;
    while (name != pattern->outside->names && !text_equal(name->text, text)) {
        name = name->outer;
    }
    return name == pattern->outside->names;
}

static void append_tag(const Pattern *pattern, const Shape *shape)
{
    Generator *generator = pattern->generator;
    uint32_t index = dice_below(&generator->dice, shape->count);
    say(generator, pattern->piece, "%s", tag_name(generator->arena, shape, index));
    if (shape->parts[index] == NULL) {
        return;
    }
    const char *field = payload_name(generator->arena, shape, index);
    say(generator, pattern->piece, "[");
    if (may_bind(pattern, field) && dice_percent(&generator->dice, 50)) {
        append_binding(pattern, shape->parts[index], field);
    } else {
        say(generator, pattern->piece, "%s: ", field);
        append_pattern(pattern, shape->parts[index], 50);
    }
    say(generator, pattern->piece, "]");
}

static void append_parts(const Pattern *pattern, const Shape *shape)
{
    bool is_list = shape->kind == SHAPE_LIST;
    for (uint32_t index = 0; index < shape->count; index++) {
        const char *opening = is_list ? "LIST { " : "[left: ";
        say(pattern->generator, pattern->piece, "%s",
            index == 0 ? opening : (is_list ? ", " : ", right: "));
        append_pattern(pattern, shape->parts[is_list ? 0 : index], shape->count > 2 ? 85 : 45);
    }
    say(pattern->generator, pattern->piece, "%s", is_list ? " }" : "]");
}

// `open_percent` is how often it matches everything.
static void append_pattern(const Pattern *pattern, const Shape *shape, uint32_t open_percent)
{
    Generator *generator = pattern->generator;
    const Name *compared = choose_name(generator, pattern->outside, shape);
    if (dice_percent(&generator->dice, open_percent)) {
        if (dice_percent(&generator->dice, 50)) {
            append_binding(pattern, shape, fresh_name(generator, "bound"));
        } else {
            say(generator, pattern->piece, "__");
        }
    } else if (compared != NULL && compared->is_live && !shape->has_tags &&
               dice_percent(&generator->dice, 15)) {
        say(generator, pattern->piece, "{%s}", compared->text);
    } else if (shape->kind & SHAPE_INTEGER) {
        append_integer(pattern, shape);
    } else if (shape->kind == SHAPE_TAGS) {
        append_tag(pattern, shape);
    } else if (shape->kind == SHAPE_BOOL) {
        say(generator, pattern->piece, "%s", literal_text(generator, shape));
    } else {
        append_parts(pattern, shape);
    }
}

// The selector is resolved at compile time, so no arm may be SKIP or lack a type of its own.
static Piece *generate_constant_match(Generator *generator, Site site, const Shape *shape,
                                      const char *keyword)
{
    site.is_in_body |= text_equal(keyword, "WHEN");
    return expand(
        generator, site, shape,
        arena_format(generator->arena, "#bit |> %s { 1 => $same!, __ => $same! }", keyword));
}

typedef struct {
    Piece *piece;
    const Shape *selector_shape;
    Site site; // of the arms
    bool may_bind;
} Match;

static void append_arm(Generator *generator, const Match *match, bool is_first, bool catches_all)
{
    const Shape *shape = match->piece->shape;
    Piece *arm = piece_optional(generator, match->piece);
    Site inside = match->site;
    Pattern pattern = {generator, arm, &match->site, match->may_bind ? &inside : NULL};
    append_pattern(&pattern, match->selector_shape, catches_all ? 100 : 0);
    say(generator, arm, " => ");
    if (is_first) {
        match->piece->is_complete =
            add(generator, arm, generate(generator, inside, shape))->is_complete;
    } else if (dice_percent(&generator->dice, 12)) {
        say(generator, arm, "SKIP");
    } else {
        add(generator, arm, generate_open(generator, inside, shape));
    }
    say(generator, arm, "\n");
}

Piece *generate_match(Generator *generator, Site site, const Shape *shape)
{
    Dice *dice = &generator->dice;
    bool is_while = dice_percent(dice, 55);
    const char *keyword = is_while ? "WHILE" : "WHEN";
    if (dice_percent(dice, 5)) {
        return generate_constant_match(generator, site, shape, keyword);
    }
    Match match = {.piece = piece_create(generator, shape), .site = site, .may_bind = true};
    match.piece->is_live = true;
    match.site.is_in_body |= !is_while;
    match.selector_shape = dice_percent(dice, 30) ? shape_plain(generator, SHAPE_BOOL)
                                                  : shape_choose(generator, &site, SHAPE_DATA);

    // A WHILE's choice of arm is a register, but its bindings are wires.
    if (!match.site.is_in_body && dice_percent(dice, 25)) {
        site.is_behind_register = true;
        match.may_bind = false;
    }
    site.depth = site.depth > 1 ? site.depth - 1 : site.depth;
    add(generator, match.piece, generate_complete(generator, site, match.selector_shape));
    say(generator, match.piece, " |> %s {\n", keyword);
    uint32_t count = 1 + (match.selector_shape->kind == SHAPE_BOOL ? 0 : dice_below(dice, 4));
    for (uint32_t index = 0; index < count; index++) {
        append_arm(generator, &match, index == 0, false);
    }
    if (dice_percent(dice, 85)) {
        append_arm(generator, &match, false, true);
    }
    say(generator, match.piece, "}");
    return match.piece;
}
