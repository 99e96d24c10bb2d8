#include "compiler/syntax/ast.h"

bool name_is_capitalised(const char *name)
{
    return name[0] >= 'A' && name[0] <= 'Z';
}

const char *operator_spelling(Operator operator)
{
    static const char *const SPELLINGS[] = {
        [OPERATOR_NEGATE] = "-",      [OPERATOR_INVERT] = "~",      [OPERATOR_MULTIPLY] = "*",
        [OPERATOR_DIVIDE] = "/",      [OPERATOR_REMAINDER] = "%",   [OPERATOR_ADD] = "+",
        [OPERATOR_SUBTRACT] = "-",    [OPERATOR_SHIFT_LEFT] = "<<", [OPERATOR_SHIFT_RIGHT] = ">>",
        [OPERATOR_AND] = "&",         [OPERATOR_XOR] = "^",         [OPERATOR_OR] = "|",
        [OPERATOR_EQUAL] = "==",      [OPERATOR_NOT_EQUAL] = "=/=", [OPERATOR_LESS] = "<",
        [OPERATOR_LESS_EQUAL] = "<=", [OPERATOR_GREATER] = ">",     [OPERATOR_GREATER_EQUAL] = ">=",
    };
    return SPELLINGS[operator];
}
