#include "compiler/base/embedded.h"
#include "compiler/base/source.h"
#include "compiler/base/table.h"
#include "compiler/graph/type.h"

#include <errno.h>
#include <setjmp.h>
#include <string.h>

#include <cmocka.h>

static int create_arena(void **state)
{
    *state = arena_create();
    return 0;
}

static int destroy_arena(void **state)
{
    arena_destroy(*state);
    return 0;
}

static void table_keeps_every_key_as_it_grows(void **state)
{
    Table table = {0};
    int values[5000];
    for (size_t key = 0; key < COUNT_OF(values); key++) {
        table_put(*state, &table, &key, sizeof(key), &values[0]);
        table_put(*state, &table, &key, sizeof(key), &values[key]);
    }
    for (size_t key = 0; key < COUNT_OF(values); key++) {
        assert_ptr_equal(table_get(&table, &key, sizeof(key)), &values[key]);
    }
    assert_null(table_get_named(&table, "absent"));
}

static void text_grows_past_its_storage(void **state)
{
    TextBuffer text = {.arena = *state};
    text_append(&text, "a");
    text_format(&text, "%1000d|", 7);
    assert_int_equal(strlen(text_of(&text)), 1002);
    assert_true(text_starts_with(text_of(&text), "a  "));
    assert_true(text_ends_with(text_of(&text), " 7|"));
}

static void nearest_spelling_is_near(void **state)
{
    (void)state;
    const char *const names[] = {"clear", "enable", "Running"};
    assert_string_equal(text_nearest("enabel", names, COUNT_OF(names)), "enable");
    assert_string_equal(text_nearest("runing", names, COUNT_OF(names)), "Running");
    assert_null(text_nearest("counter", names, COUNT_OF(names)));
}

static void slices_agree_with_single_bits(void **state)
{
    (void)state;
    mpz_t value;
    mpz_t slice;
    mpz_init_set_str(value, "f00dfacecafebeef0123456789abcdef5a5", 16);
    mpz_init(slice);
    for (uint32_t low = 0; low < 200; low += 7) {
        for (uint32_t width = 0; width < 140; width += 9) {
            integer_slice(slice, value, low, width);
            for (uint32_t bit = 0; bit < 200; bit++) {
                assert_int_equal(mpz_tstbit(slice, bit),
                                 bit < width && mpz_tstbit(value, low + bit));
            }
        }
    }
    mpz_clears(value, slice, NULL);
}

static void places_count_characters_whatever_ends_the_lines(void **state)
{
    const char *text = "\xEF\xBB\xBFone\r\ntwo\r\xC3\xA9 = three\n";
    SourceFile *file = source_from_text(*state, "a.bn", text, strlen(text));
    uint32_t start = (uint32_t)(strstr(file->text, "three") - file->text);
    Location location = span_location(*state, (Span){file, start, start + 5});
    assert_int_equal(location.line, 3);
    assert_int_equal(location.column, 5);
    assert_int_equal(location.length, 5);
    assert_string_equal(location.line_text, "\xC3\xA9 = three");
}

static void an_endless_file_is_refused(void **state)
{
    assert_null(source_read(*state, "/dev/zero", 100000));
    assert_int_equal(errno, EFBIG);
}

static void values_print_by_their_layout(void **state)
{
    Field fields[] = {{"left", type_bits(*state, 3, true), 0}, {"last", &TYPE_OF_BOOL, 0}};
    Variant tags[] = {
        {.name = "Idle", .payload = &TYPE_OF_EMPTY},
        {.name = "Busy", .payload = type_record(*state, fields, 2)},
    };
    const Type *list = type_list(*state, type_variants(*state, TYPE_TAGS, tags, 2), 2);
    TextBuffer text = {.arena = *state};
    type_print_value(&text, list, integer_of(*state, 0x1B << 5));
    assert_string_equal(text_of(&text), "[Busy[left: -3, last: True], Idle]");

    FieldList leaves = type_leaves(*state, list, "jobs");
    assert_int_equal(leaves.count, 2);
    assert_string_equal(leaves.items[0].name, "jobs.1");
    assert_int_equal(leaves.items[0].low, 5);
}

static void the_library_is_inside_the_program(void **state)
{
    (void)state;
    assert_non_null(strstr(embedded_text("hw/lib/Uart.bn"), "FUNCTION tx("));
    assert_null(embedded_text("hw/lib/Absent.bn"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(table_keeps_every_key_as_it_grows),
        cmocka_unit_test(text_grows_past_its_storage),
        cmocka_unit_test(nearest_spelling_is_near),
        cmocka_unit_test(slices_agree_with_single_bits),
        cmocka_unit_test(places_count_characters_whatever_ends_the_lines),
        cmocka_unit_test(an_endless_file_is_refused),
        cmocka_unit_test(values_print_by_their_layout),
        cmocka_unit_test(the_library_is_inside_the_program),
    };
    return cmocka_run_group_tests(tests, create_arena, destroy_arena);
}
