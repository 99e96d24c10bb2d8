// Turns source text into a syntax tree.
#pragma once

#include "compiler/base/diagnostics.h"
#include "compiler/syntax/ast.h"

enum {
    // Brackets and unary operators inside each other. Patterns and annotations are no deeper, so
    // plain recursion can walk them.
    NESTING_LIMIT = 256,
    // A pipe or a run of operators is a chain through `input` that can be this long. Code that
    // walks expressions needs the same care as for a long chain of bindings.
    TREE_HEIGHT_LIMIT = 200000,
    NUMBER_DIGIT_LIMIT = 100000,
    TOKEN_LIMIT = 6000000, // in one file
};

// Each reports every independent mistake that it finds, and gives NULL if there was any.

const SyntaxTree *parse_file(Arena *arena, const SourceFile *source, Diagnostics *diagnostics);

// A source that is one expression, such as the value of --param. It is the tree's only item.
const SyntaxTree *parse_lone_expression(Arena *arena, const SourceFile *source,
                                        Diagnostics *diagnostics);

// A source that is one type, such as the value of --port.
const Annotation *parse_lone_annotation(Arena *arena, const SourceFile *source,
                                        Diagnostics *diagnostics);
