#include "compiler/graph/type.h"

const Type TYPE_OF_BOOL = {.kind = TYPE_BOOL, .width = 1};
const Type TYPE_OF_NUMBER = {.kind = TYPE_NUMBER, .width = NUMBER_WIDTH, .is_signed = true};
const Type TYPE_OF_EMPTY = {.kind = TYPE_RECORD};

static const Type *keep(Arena *arena, Type type)
{
    return arena_copy(arena, &type, sizeof(type));
}

const Type *type_bits(Arena *arena, uint32_t width, bool is_signed)
{
    return keep(arena, (Type){.kind = TYPE_BITS, .width = width, .is_signed = is_signed});
}

const Type *type_list(Arena *arena, const Type *item, uint32_t count)
{
    Type list = {.kind = TYPE_LIST, .width = item->width * count, .count = count, .item = item};
    return keep(arena, list);
}

const Type *type_record(Arena *arena, Field *fields, uint32_t count)
{
    Type record = {.kind = TYPE_RECORD, .count = count, .fields = fields};
    for (uint32_t index = count; index-- > 0;) {
        fields[index].low = record.width;
        record.width += fields[index].type->width;
    }
    return keep(arena, record);
}

const Type *type_variants(Arena *arena, TypeKind kind, const Variant *variants, uint32_t count)
{
    Type type = {.kind = kind, .count = count, .variants = variants};
    for (uint32_t index = 0; index < count; index++) {
        if (variants[index].payload->width > type.width) {
            type.width = variants[index].payload->width;
        }
    }
    type.code_width = bits_for(count == 0 ? 0 : count - 1);
    type.width += type.code_width;
    return keep(arena, type);
}

Field type_part(const Type *type, uint32_t index)
{
    if (type->kind == TYPE_RECORD) {
        return type->fields[index];
    }
    return (Field){.type = type->item, .low = (type->count - 1 - index) * type->item->width};
}

static void collect_leaves(Arena *arena, Field whole, FieldList *leaves)
{
    if (!type_has_parts(whole.type)) {
        VECTOR_PUSH(arena, leaves, whole);
        return;
    }
    const char *dot = whole.name[0] == '\0' ? "" : ".";
    for (uint32_t index = 0; index < whole.type->count; index++) {
        Field part = type_part(whole.type, index);
        part.low += whole.low;
        part.name = part.name == NULL ? arena_format(arena, "%s%s%u", whole.name, dot, index + 1)
                                      : arena_format(arena, "%s%s%s", whole.name, dot, part.name);
        collect_leaves(arena, part, leaves);
    }
}

FieldList type_leaves(Arena *arena, const Type *type, const char *prefix)
{
    FieldList leaves = {0};
    collect_leaves(arena, (Field){.name = prefix, .type = type}, &leaves);
    return leaves;
}

static void describe_record(TextBuffer *buffer, const Type *record)
{
    text_append(buffer, "[");
    for (uint32_t index = 0; index < record->count; index++) {
        text_format(buffer, "%s%s: ", index == 0 ? "" : ", ", record->fields[index].name);
        type_describe(buffer, record->fields[index].type);
    }
    text_append(buffer, "]");
}

static void describe_tags(TextBuffer *buffer, const Type *tags)
{
    text_append(buffer, "[");
    for (uint32_t index = 0; index < tags->count; index++) {
        const Variant *tag = &tags->variants[index];
        text_format(buffer, "%s%s", index == 0 ? "" : ", ", tag->name);
        if (tag->payload->count > 0) {
            describe_record(buffer, tag->payload);
        }
    }
    text_append(buffer, "]");
}

void type_describe(TextBuffer *buffer, const Type *type)
{
    switch (type->kind) {
    case TYPE_BOOL:
        text_append(buffer, "Bool");
        break;
    case TYPE_BITS:
        text_format(buffer, "BITS[%u%s]", type->width, type->is_signed ? ", Signed" : "");
        break;
    case TYPE_NUMBER:
        text_append(buffer, "Number");
        break;
    case TYPE_RECORD:
        describe_record(buffer, type);
        break;
    case TYPE_LIST:
        text_format(buffer, "LIST[%u] { ", type->count);
        type_describe(buffer, type->item);
        text_append(buffer, " }");
        break;
    case TYPE_TAGS:
        describe_tags(buffer, type);
        break;
    case TYPE_TEXT:
        text_append(buffer, "TEXT");
        break;
    }
}

static void print_part(TextBuffer *buffer, Field part, mpz_srcptr whole, bool is_hexadecimal)
{
    mpz_t value;
    mpz_init(value);
    integer_slice(value, whole, part.low, part.type->width);
    if (is_hexadecimal) {
        size_t digit_count = (part.type->width + 3) / 4;
        for (size_t count = mpz_sizeinbase(value, 16); count < digit_count; count++) {
            text_append(buffer, "0");
        }
        integer_print(buffer, value, 16);
    } else {
        type_print_value(buffer, part.type, value);
    }
    mpz_clear(value);
}

static void print_parts(TextBuffer *buffer, const Type *type, mpz_srcptr value)
{
    text_append(buffer, "[");
    for (uint32_t index = 0; index < type->count; index++) {
        Field part = type_part(type, index);
        text_append(buffer, index == 0 ? "" : ", ");
        if (part.name != NULL) {
            text_format(buffer, "%s: ", part.name);
        }
        print_part(buffer, part, value, false);
    }
    text_append(buffer, "]");
}

static void print_integer(TextBuffer *buffer, const Type *type, mpz_srcptr value)
{
    mpz_t number;
    mpz_init_set(number, value);
    if (type->is_signed) {
        integer_to_signed(number, value, type->width);
    }
    integer_print(buffer, number, 10);
    mpz_clear(number);
}

static const Variant *variant_of(const Type *type, mpz_srcptr value)
{
    mpz_t bits;
    mpz_init(bits);
    integer_slice(bits, value, type_payload_width(type), type->code_width);
    unsigned long code = mpz_get_ui(bits);
    mpz_clear(bits);
    return &type->variants[code < type->count ? code : type->count - 1];
}

static void print_variant(TextBuffer *buffer, const Variant *variant, mpz_srcptr value)
{
    if (variant->name != NULL) {
        text_append(buffer, variant->name);
        if (variant->payload->count > 0) {
            print_parts(buffer, variant->payload, value);
        }
    }
    for (uint32_t index = 0; index < variant->piece_count; index++) {
        const TextPiece *piece = &variant->pieces[index];
        text_append(buffer, piece->literal);
        if (piece->value != NULL) {
            print_part(buffer, *piece->value, value, piece->is_hexadecimal);
        }
    }
}

void type_print_value(TextBuffer *buffer, const Type *type, mpz_srcptr value)
{
    switch (type->kind) {
    case TYPE_BOOL:
        text_append(buffer, mpz_sgn(value) != 0 ? "True" : "False");
        break;
    case TYPE_BITS:
    case TYPE_NUMBER:
        print_integer(buffer, type, value);
        break;
    case TYPE_RECORD:
    case TYPE_LIST:
        print_parts(buffer, type, value);
        break;
    case TYPE_TAGS:
    case TYPE_TEXT:
        if (type->count > 0) {
            print_variant(buffer, variant_of(type, value), value);
        }
        break;
    }
}
