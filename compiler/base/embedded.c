#include "compiler/base/embedded.h"

#include <assert.h>
#include <string.h>

const char *embedded_text(const char *path)
{
    for (const EmbeddedFile *file = embedded_files; file->path != NULL; file++) {
        if (text_equal(file->path, path)) {
            return file->text;
        }
    }
    return NULL;
}

// The field whose @NAME@ starts the text. Verilog has other uses for the sign, which are no field.
static const TemplateField *field_at(const char *text, const TemplateField *fields, size_t count)
{
    for (size_t index = 0; index < count; index++) {
        const char *name = fields[index].name;
        if (text_starts_with(text + 1, name) && text[1 + strlen(name)] == '@') {
            return &fields[index];
        }
    }
    return NULL;
}

void embedded_fill(TextBuffer *output, const char *path, const TemplateField *fields, size_t count)
{
    const char *rest = embedded_text(path);
    assert(rest != NULL);
    for (const char *sign = strchr(rest, '@'); sign != NULL; sign = strchr(rest, '@')) {
        text_append_bytes(output, rest, (size_t)(sign - rest));
        const TemplateField *field = field_at(sign, fields, count);
        text_append(output, field == NULL ? "@" : field->value);
        rest = sign + (field == NULL ? 1 : strlen(field->name) + 2);
    }
    text_append(output, rest);
}

void template_fill(TextBuffer *output, const char *name, const TemplateField *fields, size_t count)
{
    embedded_fill(output, arena_format(output->arena, "rtl_templates/%s", name), fields, count);
}
