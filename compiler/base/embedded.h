// Templates, library modules and board files, which the build puts inside the program.
#pragma once

#include "compiler/base/text.h"

typedef struct {
    const char *path; // from the top of the source tree: "hw/lib/Uart.bn"
    const char *text;
} EmbeddedFile;

// Sorted by path, and ended by an entry whose path is NULL.
extern const EmbeddedFile embedded_files[];

// NULL if there is no such file.
const char *embedded_text(const char *path);

typedef struct {
    const char *name;
    const char *value;
} TemplateField;

// Appends the file with each @FIELD@ replaced. Values are not searched for fields.
void embedded_fill(TextBuffer *output, const char *path, const TemplateField *fields, size_t count);

// The same for rtl_templates/NAME.
void template_fill(TextBuffer *output, const char *name, const TemplateField *fields, size_t count);
