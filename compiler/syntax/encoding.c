// Tells a file that is not UTF-8 text from one with a syntax error, and says which it is.
#include "compiler/syntax/lexer.h"

#include <errno.h>
#include <iconv.h>
#include <string.h>

static bool looks_like_utf16(const SourceFile *source)
{
    const char *text = source->text;
    if (text_starts_with(text, "\xFF\xFE") || text_starts_with(text, "\xFE\xFF")) {
        return true;
    }
    // With no byte order mark, every other byte of ASCII text is zero.
    return source->length >= 4 && (text[0] == 0) != (text[1] == 0) &&
           (text[0] == 0) == (text[2] == 0) && (text[1] == 0) == (text[3] == 0);
}

static uint32_t valid_utf8_length(const SourceFile *source)
{
    iconv_t decoder = iconv_open("UTF-8", "UTF-8");
    char *input = (char *)source->text;
    size_t input_left = source->length;
    size_t outcome = 0;
    do {
        char scratch[4096];
        char *output = scratch;
        size_t output_left = sizeof(scratch);
        outcome = iconv(decoder, &input, &input_left, &output, &output_left);
    } while (outcome == (size_t)-1 && errno == E2BIG);
    iconv_close(decoder);
    return source->length - (uint32_t)input_left;
}

bool source_check_encoding(const SourceFile *source, Diagnostics *diagnostics)
{
    uint32_t first_zero = (uint32_t)strlen(source->text);
    uint32_t valid = valid_utf8_length(source);
    Diagnostic *error = NULL;
    if (looks_like_utf16(source)) {
        Location start = {.path = source->path, .line = 1, .column = 1};
        error = report_error_at(diagnostics, start, "this file is saved as UTF-16, not as UTF-8");
    } else if (first_zero < valid) {
        error = report_error(diagnostics, (Span){source, first_zero, first_zero + 1},
                             "this file holds a zero byte, so it is not UTF-8 text");
    } else if (valid < source->length) {
        error = report_error(diagnostics, (Span){source, valid, valid + 1},
                             "the byte 0x%02X is not valid UTF-8; the file may be saved as Latin-1 "
                             "or Windows-1252",
                             (unsigned char)source->text[valid]);
    } else {
        return true;
    }
    diagnostic_hint(error, "save the file with the encoding UTF-8");
    return false;
}
