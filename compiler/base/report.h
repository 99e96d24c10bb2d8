// Prints diagnostics for a person or for an editor.
#pragma once

#include "compiler/base/diagnostics.h"

#include <stdio.h>

typedef enum {
    REPORT_PLAIN,
    REPORT_COLOUR,
    REPORT_JSON,
} ReportStyle;

// Prints the list and empties it. The error count and the status stay.
void diagnostics_flush(Diagnostics *diagnostics, ReportStyle style, FILE *stream);
