#include "hw/flow/terminals.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

typedef struct {
    Arena *arena;
    const Board *board;
    Diagnostics *diagnostics;
    const char *option;
    const char *name;
    bool has_bit;
    uint32_t bit;
    VECTOR(Wire) wires;
} Request;

static int comparable(char letter)
{
    return letter == '.' ? '_' : tolower((unsigned char)letter);
}

bool names_match(const char *left, const char *right)
{
    while (*left && comparable(*left) == comparable(*right)) {
        left++;
        right++;
    }
    return !*left && !*right;
}

// The output `STEM.FIELD`, given `STEM.OWN_FIELD`.
static uint32_t sibling_of(Arena *arena, const Graph *graph, const Port *port,
                           const char *own_field, const char *field)
{
    const char *dot = strrchr(port->name, '.');
    if (!dot || !text_equal(dot + 1, own_field)) {
        return NO_PORT;
    }
    const char *name = arena_format(arena, "%.*s.%s", (int)(dot - port->name), port->name, field);
    for (uint32_t index = 0; index < graph->outputs.count; index++) {
        if (text_equal(graph->outputs.items[index].name, name)) {
            return index;
        }
    }
    return NO_PORT;
}

static uint32_t enable_of(Arena *arena, const Graph *graph, const Port *port)
{
    uint32_t enable = sibling_of(arena, graph, port, "out", "enable");
    uint32_t width = enable == NO_PORT ? 0 : graph->outputs.items[enable].type->width;
    return width == 1 || width == port->type->width ? enable : NO_PORT;
}

static Terminal terminal_of(Arena *arena, const Port *port, uint32_t index, bool is_input)
{
    uint32_t width = port->type->width;
    return (Terminal){
        port->name, port->span, is_input, index, NO_PORT, width, ARENA_ARRAY(arena, Wire, width)};
}

TerminalList terminals_of(Arena *arena, const Graph *graph)
{
    TerminalList terminals = {0};
    for (uint32_t index = 0; index < graph->inputs.count; index++) {
        VECTOR_PUSH(arena, &terminals,
                    terminal_of(arena, &graph->inputs.items[index], index, true));
    }
    for (uint32_t index = 0; index < graph->outputs.count; index++) {
        const Port *port = &graph->outputs.items[index];
        uint32_t driven = sibling_of(arena, graph, port, "enable", "out");
        if (driven != NO_PORT && enable_of(arena, graph, &graph->outputs.items[driven]) == index) {
            continue;
        }
        Terminal terminal = terminal_of(arena, port, index, false);
        terminal.enable = enable_of(arena, graph, port);
        if (terminal.enable != NO_PORT) {
            terminal.name = arena_copy(arena, port->name, strlen(port->name) - strlen(".out"));
        }
        VECTOR_PUSH(arena, &terminals, terminal);
    }
    return terminals;
}

Wire wire_to_signal(const BoardSignal *signal)
{
    return (Wire){.kind = WIRE_PIN, .pin = signal->pin, .signal = signal, .marks = signal->marks};
}

static Diagnostic *refuse(const Request *request, Status status, const char *problem)
{
    return report_failure(request->diagnostics, status, "--pin %s: %s", request->option, problem);
}

static void report_unknown_signal(const Request *request, const char *word)
{
    const Board *board = request->board;
    TextList names = {0};
    for (size_t index = 0; index < board->signals.count; index++) {
        VECTOR_PUSH(request->arena, &names, board->signals.items[index].name);
    }
    const char *nearest = text_nearest(word, names.items, names.count);
    const char *guess = nearest ? arena_format(request->arena, "did you mean `%s`? ", nearest) : "";
    const char *problem = arena_format(request->arena, "%s has no signal `%s`", board->name, word);
    diagnostic_hint(refuse(request, STATUS_FAILED, problem),
                    "%s`boonhw boards %s` lists them; a package pin is written like `35` or `J3`",
                    guess, board->name);
}

// A pin by its number is taken as it is, without the marks of a signal that shares it.
static bool parse_place(const Request *request, const char *word, Wire *wire)
{
    const BoardSignal *signal = board_signal(request->board, word);
    const char *pin = package_pin(request->arena, word);
    if (signal) {
        *wire = wire_to_signal(signal);
    } else if (pin) {
        *wire = (Wire){.kind = WIRE_PIN, .pin = pin};
    } else if (strcasecmp(word, "none") == 0) {
        *wire = (Wire){.kind = WIRE_NONE};
    } else if (strcasecmp(word, "True") == 0 || strcasecmp(word, "False") == 0) {
        *wire = (Wire){.kind = WIRE_TIED, .level = strcasecmp(word, "True") == 0};
    } else {
        report_unknown_signal(request, word);
        return false;
    }
    return true;
}

static bool parse_wire(Request *request, char *text)
{
    Wire wire = {0};
    if (!parse_place(request, strsep(&text, ":"), &wire)) {
        return false;
    }
    while (text) {
        const char *mark = strsep(&text, ":");
        if (!pin_marks_add(&wire.marks, mark)) {
            diagnostic_hint(refuse(request, STATUS_USAGE,
                                   arena_format(request->arena, "there is no mark `%s`", mark)),
                            "the marks are :low, :high, :pullup and :open_drain");
            return false;
        }
    }
    VECTOR_PUSH(request->arena, &request->wires, wire);
    return true;
}

static bool parse_request(Request *request)
{
    char *rest = arena_format(request->arena, "%s", request->option);
    char *port = strsep(&rest, "=");
    request->name = strtok_r(port, "[ ", &port);
    const char *index = request->name ? strtok_r(NULL, "[ ", &port) : NULL;
    size_t digits = index ? strspn(index, "0123456789") : 0;
    request->has_bit = digits >= 1 && digits <= 6 && text_equal(index + digits, "]");
    for (size_t position = 0; request->has_bit && position < digits; position++) {
        request->bit = request->bit * 10 + (uint32_t)(index[position] - '0');
    }
    if (!request->name || !rest || !rest[strspn(rest, ", ")] || (index && !request->has_bit)) {
        refuse(request, STATUS_USAGE, "expected PORT=SIGNAL, PORT[BIT]=SIGNAL or PORT=A,B,C");
        return false;
    }
    for (char *text = strtok_r(rest, ", ", &rest); text; text = strtok_r(NULL, ", ", &rest)) {
        if (!parse_wire(request, text)) {
            return false;
        }
    }
    return true;
}

// NULL if the request suits the terminal.
static const char *objection(const Request *request, const Terminal *terminal)
{
    Arena *arena = request->arena;
    size_t given = request->wires.count;
    uint32_t wanted = request->has_bit ? 1 : terminal->width;
    if (request->has_bit && request->bit >= terminal->width) {
        return arena_format(arena, "the bits of `%s` are 0 to %u", terminal->name,
                            terminal->width - 1);
    }
    if (given != wanted && !(given == 1 && request->wires.items[0].kind != WIRE_PIN)) {
        return arena_format(arena,
                            "this takes %u %s, not %zu; list them from bit 0 up, with `none` or "
                            "`False` for a bit that has no pin",
                            wanted, wanted == 1 ? "pin" : "pins", given);
    }
    for (size_t index = 0; index < given; index++) {
        WireKind kind = request->wires.items[index].kind;
        if (kind == WIRE_NONE && terminal->is_input) {
            return "an input cannot be left open; tie it to `True` or `False`";
        }
        if (kind == WIRE_TIED && !terminal->is_input) {
            return "an output cannot be tied; `none` leaves it open";
        }
    }
    return NULL;
}

static void report_unknown_port(const Request *request, TerminalList terminals)
{
    TextBuffer list = {.arena = request->arena};
    for (size_t index = 0; index < terminals.count; index++) {
        text_format(&list, "%s%s", index ? ", " : "", terminals.items[index].name);
    }
    const char *problem =
        arena_format(request->arena, "the design has no port `%s`", request->name);
    diagnostic_hint(refuse(request, STATUS_FAILED, problem), "its ports are: %s", text_of(&list));
}

bool terminals_connect(TerminalList terminals, const Board *board, const char *option,
                       Diagnostics *diagnostics)
{
    Request request = {
        .arena = diagnostics->arena, .board = board, .diagnostics = diagnostics, .option = option};
    if (!parse_request(&request)) {
        return false;
    }
    bool is_found = false;
    for (size_t index = 0; index < terminals.count; index++) {
        const Terminal *terminal = &terminals.items[index];
        if (!names_match(terminal->name, request.name)) {
            continue;
        }
        const char *problem = objection(&request, terminal);
        if (problem) {
            refuse(&request, STATUS_FAILED, problem);
            return false;
        }
        for (uint32_t bit = 0; bit < (request.has_bit ? 1 : terminal->width); bit++) {
            terminal->wires[request.bit + bit] = request.wires.items[bit % request.wires.count];
        }
        is_found = true;
    }
    if (!is_found) {
        report_unknown_port(&request, terminals);
    }
    return is_found;
}
