#include "compiler/graph/elaborate/scheduling/foresight.h"

#include "compiler/graph/elaborate/constructs/expression.h"
#include "compiler/graph/elaborate/values/stream.h"

enum {
    SHAPE_DEPTH = 8, // of the records and lists that are looked into
    NAME_STEPS = 64, // from a name to the name that it stands for
};

// What a value says of its type. A constant Number says nothing: each use has a type of its own.
static TypeVariable *type_of_value(Elaborator *elaborator, const Value *value, int depth)
{
    if (value && value->kind == VALUE_STREAM) {
        return value->stream->type;
    }
    if (!value || (value->kind != VALUE_RECORD && value->kind != VALUE_LIST) || depth == 0 ||
        !elaborator_spend(elaborator, 16 * value_part_count(value))) {
        return new_type(elaborator, KINDS_ANY);
    }
    if (value->kind == VALUE_LIST) {
        const Value *first = value->list.count > 0 ? value->list.items[0]->value : NULL;
        return new_list_type(elaborator, type_of_value(elaborator, first, depth - 1),
                             value->list.count);
    }
    TypeVariable *record = new_record_type(elaborator, true);
    for (size_t i = 0; i < value_part_count(value); i++) {
        members_put(elaborator->scratch, record->members, value_part_name(value, i),
                    type_of_value(elaborator, value_part(value, i)->value, depth - 1));
    }
    return record;
}

// The records and lists of a type, with nothing known of what is in them.
static TypeVariable *copy_shape(Elaborator *elaborator, TypeVariable *type, int depth)
{
    type = type_find(type);
    if (depth > 0 && type->kinds == KINDS_LIST && type->has_size && type->item) {
        return new_list_type(elaborator, copy_shape(elaborator, type->item, depth - 1), type->size);
    }
    if (depth == 0 || !type->is_closed ||
        !elaborator_spend(elaborator, 16 * type->members->list.count)) {
        return new_type(elaborator, KINDS_ANY);
    }
    TypeVariable *record = new_record_type(elaborator, true);
    record->origin = type->origin;
    for (size_t i = 0; i < type->members->list.count; i++) {
        const Member *field = &type->members->list.items[i];
        members_put(elaborator->scratch, record->members, field->name,
                    copy_shape(elaborator, field->item, depth - 1));
    }
    return record;
}

static TypeVariable *expected_type(Elaborator *elaborator, Table *expected, Thunk *thunk)
{
    TypeVariable *type = table_get(expected, &thunk, sizeof(Thunk *));
    if (!type) {
        elaborator->current = thunk;
        type = type_of_value(elaborator, thunk->value, SHAPE_DEPTH);
        elaborator->current = elaborator->root;
        table_put(elaborator->scratch, expected, &thunk, sizeof(Thunk *), type);
    }
    return type;
}

// A binding may turn out to be a constant, whose uses share no more than its shape.
static void pass_shape_to_name(Elaborator *elaborator, Table *expected, Thunk *name)
{
    Thunk *binding = binding_behind(name);
    for (int step = 0; binding_behind(binding) && step < NAME_STEPS; step++) {
        binding = binding_behind(binding);
    }
    TypeVariable *type = table_get(expected, &binding, sizeof(Thunk *));
    if (type) {
        type_unify(elaborator, expected_type(elaborator, expected, name),
                   copy_shape(elaborator, type, SHAPE_DEPTH));
    }
}

void unify_ahead(Elaborator *elaborator)
{
    Table expected = {0};
    Thunks names = {0};
    for (Thunk *thunk = elaborator->root; thunk && elaborator_spend(elaborator, 2);
         thunk = thunk->next) {
        if (!thunk->shares_type ||
            (thunk->state != THUNK_WAITING && thunk->parent->state != THUNK_WAITING)) {
            continue;
        }
        type_unify(elaborator, expected_type(elaborator, &expected, thunk->parent),
                   expected_type(elaborator, &expected, thunk));
        if (thunk->state == THUNK_WAITING && binding_behind(thunk)) {
            VECTOR_PUSH(elaborator->scratch, &names, thunk);
        }
    }
    for (size_t i = 0; i < elaborator->promises.count; i++) {
        Promise promise = elaborator->promises.items[i];
        type_unify(elaborator, promise.type, expected_type(elaborator, &expected, promise.operand));
        if (promise.operand->state == THUNK_WAITING && binding_behind(promise.operand)) {
            VECTOR_PUSH(elaborator->scratch, &names, promise.operand);
        }
    }
    for (size_t i = 0; i < names.count; i++) {
        pass_shape_to_name(elaborator, &expected, names.items[i]);
    }
}
