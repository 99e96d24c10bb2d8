#include "sim/native/words/rewrite.h"

Rewrite rewrite_start(Arena *arena, const WordProgram *from)
{
    WordProgram *to = ARENA_NEW(arena, WordProgram);
    to->arena = arena;
    for (size_t i = 0; i < from->tables.count; i++) {
        word_table(to, from->tables.items[i].values, from->tables.items[i].count);
    }
    return (Rewrite){from, to, word_use_counts(arena, from),
                     ARENA_ARRAY(arena, WordId, from->words.count)};
}

WordId rewrite_copy(const Rewrite *rewrite, WordId id)
{
    Word word = *word_at(rewrite->from, id);
    WordId *operands = ARENA_ARRAY(rewrite->to->arena, WordId, word.operand_count);
    for (uint32_t i = 0; i < word.operand_count; i++) {
        operands[i] = rewrite->new_word[word.operands[i]];
    }
    word.operands = operands;
    return word_make(rewrite->to, word);
}
