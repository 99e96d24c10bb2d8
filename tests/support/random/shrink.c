// Cuts a failing program down: drops optional pieces, and replaces expressions with simpler ones
// of the same shape. A cut that stops the program compiling is undone like any that hides the
// fault.
#include "tests/support/random/generator.h"

typedef struct {
    Program *program;
    bool (*still_fails)(void *context);
    void *context;
    bool has_cut;
} Shrinker;

static Piece *current(Piece *piece)
{
    while (piece->substitute != NULL) {
        piece = piece->substitute;
    }
    return piece;
}

static void mark_removed(Piece **pieces, size_t count, bool is_removed)
{
    for (size_t index = 0; index < count; index++) {
        pieces[index]->is_removed = is_removed;
    }
}

// All at once if it can, or else by halves.
static void remove_among(Shrinker *shrinker, Piece **pieces, size_t count)
{
    mark_removed(pieces, count, true);
    if (shrinker->still_fails(shrinker->context)) {
        shrinker->has_cut = true;
        return;
    }
    mark_removed(pieces, count, false);
    if (count > 1) {
        remove_among(shrinker, pieces, count / 2);
        remove_among(shrinker, pieces + count / 2, count - count / 2);
    }
}

static void remove_optional_parts(Shrinker *shrinker, const Piece *piece)
{
    PieceList optional = {0};
    for (size_t index = 0; index < piece->parts.count; index++) {
        Piece *part = piece->parts.items[index];
        if (part->is_optional && !part->is_removed) {
            VECTOR_PUSH(shrinker->program->arena, &optional, part);
        }
    }
    if (optional.count > 0) {
        remove_among(shrinker, optional.items, optional.count);
    }
}

static bool try_substitute(Shrinker *shrinker, Piece *piece, Piece *substitute)
{
    piece->substitute = substitute;
    if (shrinker->still_fails(shrinker->context)) {
        shrinker->has_cut = true;
        return true;
    }
    piece->substitute = NULL;
    return false;
}

// Tries the outermost expressions below `within` that have the piece's shape.
static bool try_descendants(Shrinker *shrinker, Piece *piece, const Piece *within)
{
    for (size_t index = 0; index < within->parts.count; index++) {
        Piece *part = current(within->parts.items[index]);
        if (!part->is_removed &&
            (part->shape == piece->shape ? try_substitute(shrinker, piece, part)
                                         : try_descendants(shrinker, piece, part))) {
            return true;
        }
    }
    return false;
}

static bool try_leaves(Shrinker *shrinker, Piece *piece)
{
    const Program *program = shrinker->program;
    const char *simplest = simplest_text(program->arena, piece->shape);
    if (piece->text != NULL && text_equal(piece->text, simplest)) {
        return false;
    }
    if (try_substitute(shrinker, piece, piece_of_text(program->arena, piece->shape, simplest))) {
        return true;
    }
    if (piece->text != NULL && text_starts_with(piece->text, "in")) {
        return false;
    }
    int tries_left = 2;
    for (size_t index = 0; index < program->inputs.count && tries_left > 0; index++) {
        const ProgramInput *input = &program->inputs.items[index];
        if (input->shape == piece->shape && input->name != program->reset) {
            tries_left--;
            if (try_substitute(shrinker, piece,
                               piece_of_text(program->arena, input->shape, input->name))) {
                return true;
            }
        }
    }
    return false;
}

static void shrink_piece(Shrinker *shrinker, Piece *piece)
{
    while (piece->shape != NULL &&
           (try_leaves(shrinker, piece) || try_descendants(shrinker, piece, piece))) {
        piece = current(piece);
    }
    remove_optional_parts(shrinker, piece);
    for (size_t index = 0; index < piece->parts.count; index++) {
        if (!piece->parts.items[index]->is_removed) {
            shrink_piece(shrinker, current(piece->parts.items[index]));
        }
    }
}

void program_shrink(Program *program, bool (*still_fails)(void *context), void *context)
{
    Shrinker shrinker = {program, still_fails, context, true};
    while (shrinker.has_cut) {
        shrinker.has_cut = false;
        shrink_piece(&shrinker, program->result);
    }
}
