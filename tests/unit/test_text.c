// The small jobs on text, paths and words that many modules share.
#include "compiler/base/path.h"
#include "compiler/base/text.h"
#include "compiler/base/word.h"
#include "sim/host/tool.h"

#include <setjmp.h>
#include <string.h>

#include <cmocka.h>

static void separators_stand_only_between_parts(void **state)
{
    (void)state;
    Arena *arena = arena_create();
    TextList parts = {0};
    assert_string_equal(text_join(arena, parts, ", "), "");
    VECTOR_PUSH(arena, &parts, "");
    VECTOR_PUSH(arena, &parts, "b");
    assert_string_equal(text_join(arena, parts, ", "), ", b");
    arena_destroy(arena);
}

static void a_shell_gets_back_the_word_that_was_quoted(void **state)
{
    (void)state;
    Arena *arena = arena_create();
    assert_string_equal(shell_quoted(arena, "out/top-1.bin"), "out/top-1.bin");
    const char *const words[] = {"two words", "it's", "a=BITS[8]", "$HOME", "\"\\", "µs"};
    for (size_t index = 0; index < COUNT_OF(words); index++) {
        const char *script =
            arena_format(arena, "printf %%s %s", shell_quoted(arena, words[index]));
        const char *const arguments[] = {"sh", "-c", script, NULL};
        assert_string_equal(tool_output(arena, arguments), words[index]);
    }
    arena_destroy(arena);
}

static void characters_are_counted_rather_than_bytes(void **state)
{
    (void)state;
    assert_int_equal(utf8_count("5 µs…", strlen("5 µs…")), 5);
}

static void an_extension_is_the_last_one_in_any_case(void **state)
{
    (void)state;
    assert_true(path_has_extension("a.v/top.BN", "bn"));
    assert_false(path_has_extension("top.bn.old", "bn"));
    assert_false(path_has_extension("a.bn/top", "bn"));
    assert_false(path_has_extension("bn", "bn"));
}

static void masks_and_sums_stop_at_a_whole_word(void **state)
{
    (void)state;
    assert_int_equal(low_mask(0), 0);
    assert_int_equal(low_mask(WORD_BITS - 1), INT64_MAX);
    assert_int_equal(low_mask(WORD_BITS), UINT64_MAX);
    assert_int_equal(saturating_sum(2, 3), 5);
    assert_int_equal(saturating_sum(UINT64_MAX - 1, 3), UINT64_MAX);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(separators_stand_only_between_parts),
        cmocka_unit_test(a_shell_gets_back_the_word_that_was_quoted),
        cmocka_unit_test(characters_are_counted_rather_than_bytes),
        cmocka_unit_test(an_extension_is_the_last_one_in_any_case),
        cmocka_unit_test(masks_and_sums_stop_at_a_whole_word),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
