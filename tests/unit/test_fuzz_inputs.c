// Replays tests/fuzz/inputs: the fuzzers' seeds, and inputs that once found a fault.
// A file's name starts with `good` if it must be accepted, and with `bad` if it must be refused.
#include "compiler/base/text.h"
#include "tests/support/fuzz_targets.h"

#include <glob.h>
#include <setjmp.h>
#include <stdio.h>

#include <cmocka.h>

enum {
    LONGEST_INPUT = 1 << 16
};

static void replay(const FuzzTarget *target, const char *path)
{
    static char bytes[LONGEST_INPUT];
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    size_t size = fread(bytes, 1, sizeof(bytes), file);
    fclose(file);
    bool is_accepted = fuzz_run(target, bytes, size);
    if (!text_starts_with(path_name(path), is_accepted ? "good" : "bad")) {
        fail_msg("%s was %s", path, is_accepted ? "accepted" : "refused");
    }
}

static void kept_inputs_get_their_verdicts(void **state)
{
    (void)state;
    Arena *arena = arena_create();
    for (const FuzzTarget *target = FUZZ_TARGETS; target->name != NULL; target++) {
        glob_t found;
        const char *pattern = arena_format(arena, "tests/fuzz/inputs/%s/*", target->name);
        assert_int_equal(glob(pattern, 0, NULL, &found), 0);
        for (size_t i = 0; i < found.gl_pathc; i++) {
            replay(target, found.gl_pathv[i]);
        }
        globfree(&found);
    }
    arena_destroy(arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(kept_inputs_get_their_verdicts)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
