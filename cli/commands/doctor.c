#include "cli/command.h"
#include "sim/host/tool.h"

#include <stdio.h>

static void add_package(Arena *arena, TextList *packages, const char *package)
{
    for (size_t index = 0; index < packages->count; index++) {
        if (text_equal(packages->items[index], package)) {
            return;
        }
    }
    VECTOR_PUSH(arena, packages, package);
}

static Status run_doctor(Invocation *invocation)
{
    TextList packages = {0};
    for (const KnownTool *tool = known_tools; tool->program != NULL; tool++) {
        const char *path = tool_find(invocation->arena, tool->program);
        printf("%-8s %-15s %-39s %s\n", path != NULL ? "found" : "missing", tool->program,
               tool->purpose, path != NULL ? path : tool->package);
        if (path == NULL) {
            add_package(invocation->arena, &packages, tool->package);
        }
    }
    if (packages.count == 0) {
        puts("\nEvery outside tool is there.");
        return STATUS_OK;
    }
    printf("\nTo get what is missing:\n  sudo apt install %s\n",
           text_join(invocation->arena, packages, " "));
    return STATUS_OK;
}

const Command doctor_command = {
    .name = "doctor",
    .summary = "list the outside tools that are found and missing",
    .description =
        "Looks on PATH for each program that boonhw can run, and says what needs it and\n"
        "which Debian package has it. A missing tool stops only the commands that use it,\n"
        "so the status is 0 either way.",
    .operands = OPERANDS_NONE,
    .run = run_doctor,
};
