#include "cli/testing/pattern.h"

#include "compiler/base/text.h"

#include <regex.h>
#include <string.h>

static size_t token_length(const char *pattern)
{
    return pattern[0] == '\\' && pattern[1] != '\0' ? 2 : 1;
}

// Translates up to the end, or to a `)` that closes nothing, and gives the rest.
static const char *translate(const char *pattern, TextBuffer *posix)
{
    for (int depth = 0; *pattern != '\0' && (depth > 0 || *pattern != ')');) {
        depth += (*pattern == '(') - (*pattern == ')');
        if (text_starts_with(pattern, "\\d")) {
            text_append(posix, "[0-9]");
        } else {
            text_append_bytes(posix, pattern, token_length(pattern));
        }
        pattern += text_starts_with(pattern, "(?:") ? 3 : token_length(pattern);
    }
    return pattern;
}

// Strikes out each start at which the expression matches, or does not. False if it is malformed.
static bool strike_starts(const char *posix, int flags, bool must_match, const char *text,
                          bool *is_struck)
{
    regex_t compiled;
    if (regcomp(&compiled, posix, flags) != 0) {
        return false;
    }
    regoff_t length = (regoff_t)strlen(text);
    for (regoff_t start = 0; start <= length; start++) {
        regmatch_t match = {start, length};
        bool matches =
            regexec(&compiled, text, 1, &match, REG_STARTEND) == 0 && match.rm_so == start;
        is_struck[start] |= matches != must_match;
    }
    regfree(&compiled);
    return true;
}

PatternResult pattern_search(Arena *arena, const char *pattern, const char *text)
{
    int flags = REG_EXTENDED | REG_ICASE | REG_NEWLINE;
    if (text_starts_with(pattern, "(?s)")) {
        flags &= ~REG_NEWLINE;
        pattern += strlen("(?s)");
    }
    bool *is_struck = ARENA_ARRAY(arena, bool, strlen(text) + 1);
    for (bool looks_ahead = true; looks_ahead; pattern++) {
        bool must_match = !text_starts_with(pattern, "(?!");
        looks_ahead = !must_match || text_starts_with(pattern, "(?=");
        TextBuffer posix = {.arena = arena};
        pattern = translate(pattern + (looks_ahead ? strlen("(?=") : 0), &posix);
        if (*pattern != (looks_ahead ? ')' : '\0') ||
            !strike_starts(text_of(&posix), flags, must_match, text, is_struck)) {
            return PATTERN_MALFORMED;
        }
    }
    return memchr(is_struck, false, strlen(text) + 1) != NULL ? PATTERN_FOUND : PATTERN_NOT_FOUND;
}
