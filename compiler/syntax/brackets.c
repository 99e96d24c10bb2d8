// Pairs brackets before parsing, which bounds the parser's depth and lets it step over a broken
// item. Where they do not pair, indentation tells which one the writer forgot.
#include "compiler/syntax/lexer.h"
#include "compiler/syntax/parser.h"

#include <string.h>

typedef struct {
    Token *token;
    uint32_t indentation; // of its line
} OpenBracket;

typedef struct {
    const SourceFile *source;
    Diagnostics *diagnostics;
    OpenBracket open[NESTING_LIMIT];
    uint32_t depth;
    uint32_t indentation; // of the current line
    // The first bracket or TEXT that was closed by what looks like the end of something else.
    const Token *suspect;
} Pairing;

bool token_opens(const Token *token)
{
    return token->kind >= TOKEN_OPEN_PARENTHESIS && token->kind <= TOKEN_OPEN_BRACE;
}

bool token_closes(const Token *token)
{
    return token->kind >= TOKEN_CLOSE_PARENTHESIS && token->kind <= TOKEN_CLOSE_BRACE;
}

static Span first_character(const Pairing *pairing, const Token *token)
{
    return (Span){pairing->source, token->start, token->start + 1};
}

static char closer_of(const Token *opener)
{
    return ")]}"[opener->kind - TOKEN_OPEN_PARENTHESIS];
}

static uint32_t indentation_before(const SourceFile *source, uint32_t position)
{
    uint32_t start = position;
    while (start > 0 && (source->text[start - 1] == ' ' || source->text[start - 1] == '\t')) {
        start--;
    }
    return position - start;
}

static Diagnostic *report_unclosed(const Pairing *pairing, const Token *opener)
{
    Span span = first_character(pairing, opener);
    if (opener->kind == TOKEN_TEXT) {
        span.end = span.start + (uint32_t)strlen("TEXT");
        return report_error(pairing->diagnostics, span, "this `TEXT` is never closed with `}`");
    }
    return report_error(pairing->diagnostics, span, "this `%c` is never closed with `%c`",
                        pairing->source->text[opener->start], closer_of(opener));
}

static void consider_suspect(Pairing *pairing, OpenBracket opener, uint32_t closer_position)
{
    uint32_t indentation = indentation_before(pairing->source, closer_position);
    uint32_t line_start = closer_position - indentation;
    bool starts_line = line_start > 0 && pairing->source->text[line_start - 1] == '\n';
    if (pairing->suspect == NULL && starts_line && indentation < opener.indentation) {
        pairing->suspect = opener.token;
    }
}

static bool close_bracket(Pairing *pairing, const Token *closer, uint32_t position)
{
    char spelling = pairing->source->text[closer->start];
    if (pairing->depth == 0) {
        report_error(pairing->diagnostics, first_character(pairing, closer),
                     "this `%c` closes nothing", spelling);
        return false;
    }
    OpenBracket opener = pairing->open[--pairing->depth];
    if (closer_of(opener.token) != spelling) {
        diagnostic_note(report_unclosed(pairing, opener.token), first_character(pairing, closer),
                        "this `%c` comes first", spelling);
        return false;
    }
    opener.token->partner = position;
    consider_suspect(pairing, opener, closer->start);
    return true;
}

static bool open_bracket(Pairing *pairing, Token *opener)
{
    if (pairing->depth == NESTING_LIMIT) {
        Diagnostic *error =
            report_error(pairing->diagnostics, first_character(pairing, opener),
                         "brackets are nested deeper than the limit of %d", NESTING_LIMIT);
        diagnostic_hint(error, "give an inner part a name of its own");
        return false;
    }
    pairing->open[pairing->depth++] = (OpenBracket){opener, pairing->indentation};
    return true;
}

bool pair_brackets(const SourceFile *source, TokenList *tokens, Diagnostics *diagnostics)
{
    Pairing pairing = {.source = source, .diagnostics = diagnostics};
    for (uint32_t i = 0; i < tokens->count; i++) {
        Token *token = &tokens->items[i];
        if (token->starts_line) {
            pairing.indentation = indentation_before(source, token->start);
        }
        if (token->kind == TOKEN_TEXT) {
            consider_suspect(&pairing, (OpenBracket){token, pairing.indentation}, token->end - 1);
        }
        if ((token_opens(token) && !open_bracket(&pairing, token)) ||
            (token_closes(token) && !close_bracket(&pairing, token, i))) {
            return false;
        }
    }
    if (pairing.depth == 0) {
        return true;
    }
    const Token *innermost = pairing.open[pairing.depth - 1].token;
    bool blames_suspect = pairing.suspect != NULL && pairing.suspect > innermost;
    report_unclosed(&pairing, blames_suspect ? pairing.suspect : innermost);
    return false;
}
