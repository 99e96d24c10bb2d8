#include "sim/live/screen.h"

#include "sim/host/system.h"
#include "sim/values/value_text.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define DIM "\033[2m"
#define BOLD "\033[1m"
#define LIT "\033[1;32m"
#define PLAIN "\033[0m"
#define NO_WRAP "\033[?7l"
#define WRAP "\033[?7h"

enum {
    USUAL_WIDTH = 80,
    MOST_PORT_ROWS = 6, // for the inputs, and again for the outputs
    LONGEST_SERIAL_LINE = 1000,
};

struct Screen {
    const LiveOptions *options;
    const Design *design;
    bool is_terminal;
    TextBuffer finished;    // lines that wait to be printed
    TextBuffer serial_line; // that has not ended yet
    TextBuffer panel;
    TextBuffer shown; // the panel that is on the screen
    TextBuffer item;
    unsigned shown_rows;
    Picture *previous;
    bool has_previous;

    // Of the ports that are being laid out.
    unsigned column;
    unsigned row;
};

Screen *screen_create(Arena *arena, const LiveOptions *options, bool is_terminal)
{
    Screen *screen = ARENA_NEW(arena, Screen);
    TextBuffer empty = {.arena = arena};
    *screen =
        (Screen){options, options->design, is_terminal,
                 empty,   empty,           empty,
                 empty,   empty,           .previous = picture_create(arena, options->design)};
    return screen;
}

// A control character would upset the panel's place.
void screen_add_serial(Screen *screen, uint8_t byte)
{
    TextBuffer *line = &screen->serial_line;
    if (!screen->is_terminal) {
        text_append_bytes(&screen->finished, (const char *)&byte, 1);
        return;
    }
    if (byte >= ' ' && byte != 0x7F) {
        text_append_bytes(line, (const char *)&byte, 1);
    } else if (byte != '\n' && byte != '\r') {
        text_append(line, byte == '\t' ? " " : "·");
    }
    if (byte == '\n' || line->length >= LONGEST_SERIAL_LINE) {
        text_format(&screen->finished, "%s\n", text_of(line));
        text_clear(line);
    }
}

void screen_add_line(Screen *screen, const char *line)
{
    text_append(&screen->finished, line);
}

static void begin_ports(Screen *screen)
{
    screen->column = 0;
    screen->row = 0;
}

// `lamp` takes one column, and may be NULL.
static void place_item(Screen *screen, const char *lamp)
{
    unsigned width = (unsigned)screen->item.length + (lamp ? 2 : 0) + 3;
    if (screen->column > 0 && screen->column + width > terminal_width(stdout, USUAL_WIDTH)) {
        screen->column = 0;
        screen->row++;
        text_append(&screen->panel, screen->row < MOST_PORT_ROWS    ? "\n"
                                    : screen->row == MOST_PORT_ROWS ? "…"
                                                                    : "");
    }
    if (screen->row < MOST_PORT_ROWS) {
        text_format(&screen->panel, "%s%s%s   ", lamp ? lamp : "", lamp ? " " : "",
                    text_of(&screen->item));
    }
    screen->column += width;
    text_clear(&screen->item);
}

static void end_ports(Screen *screen)
{
    text_append(&screen->panel, screen->column > 0 ? "\n" : "");
}

static void add_port(Screen *screen, const Signal *port, const uint64_t *frame, bool flickers)
{
    text_append(&screen->item, port->name);
    if (port->type->width == 1 && port->type->kind != TYPE_TAGS) {
        place_item(screen, flickers              ? LIT "◐" PLAIN
                           : frame[port->offset] ? LIT "●" PLAIN
                                                 : DIM "○" PLAIN);
        return;
    }
    text_append(&screen->item, " = ");
    value_print(&screen->item, port->type, frame + port->offset);
    place_item(screen, NULL);
}

static void add_ports(Screen *screen, Picture *picture)
{
    const Design *design = screen->design;
    const Controls *controls = screen->options->controls;
    begin_ports(screen);
    for (size_t index = 0; index < design->graph->outputs.count; index++) {
        const Signal *port = &design->observed.signals.items[index];
        uint64_t changes = picture_changes(picture, design)[index] -
                           picture_changes(screen->previous, design)[index];
        if (port != controls->transmit) {
            add_port(screen, port, picture_observed(picture, design),
                     changes > 1 && !picture->is_paused);
        }
    }
    end_ports(screen);
    begin_ports(screen);
    for (size_t index = 0; index < design->inputs.signals.count; index++) {
        Control control = controls->inputs[index];
        if (control.key) {
            text_format(&screen->item, "[%c] ", control.key);
        }
        if (control.kind != CONTROL_SERIAL) {
            add_port(screen, &design->inputs.signals.items[index], picture->words, false);
        }
    }
    end_ports(screen);
}

static void add_status(Screen *screen, const Picture *picture)
{
    const Graph *graph = screen->design->graph;
    TextBuffer *panel = &screen->panel;
    text_format(panel, BOLD "── %s" PLAIN "  %.2f s  tick %" PRIu64, graph->name,
                (double)picture->tick / (double)graph->clock_hz, picture->tick);
    if (screen->options->speed != 1) {
        text_format(panel, "  speed %g", screen->options->speed);
    }
    if (picture->dropped_seconds >= 0.05) {
        text_format(panel, "  dropped %.1f s of lag", picture->dropped_seconds);
    }
    if (picture->expired_bytes > 0) {
        text_format(panel, "  %" PRIu64 " serial bytes timed out", picture->expired_bytes);
    }
    text_append(panel, picture->is_paused ? BOLD "  paused\n" PLAIN : "\n");
}

static void add_help(Screen *screen, const Keyboard *keyboard)
{
    TextBuffer *panel = &screen->panel;
    if (keyboard->problem) {
        text_format(panel, "%s\n", keyboard->problem);
    } else if (keyboard->mode == MODE_SETTING) {
        text_format(panel, "set INPUT=VALUE: %s▏\n", text_of(&keyboard->setting));
    } else if (keyboard->mode == MODE_SERIAL) {
        text_format(panel,
                    DIM "typing to %s   Tab buttons   ^P pause   ^N step   ^S save   ^C quit" PLAIN
                        "\n",
                    screen->options->controls->receive->name);
    } else {
        text_format(panel, DIM "%s= set an input   p pause   n step   s save   q quit" PLAIN "\n",
                    keyboard->can_type ? "Tab serial   " : "");
    }
}

// The panel does not wrap, so that its rows can be counted and erased.
static void draw_panel(Screen *screen, Picture *picture, const Keyboard *keyboard)
{
    TextBuffer *panel = &screen->panel;
    text_clear(panel);
    if (screen->serial_line.length > 0) {
        size_t room = terminal_width(stdout, USUAL_WIDTH);
        size_t hidden = screen->serial_line.length > room ? screen->serial_line.length - room : 0;
        text_format(panel, "%s\n", text_of(&screen->serial_line) + hidden);
    }
    add_status(screen, picture);
    add_ports(screen, picture);
    add_help(screen, keyboard);
    if (screen->finished.length == 0 && text_equal(text_of(panel), text_of(&screen->shown))) {
        return;
    }
    if (screen->shown_rows > 0) {
        printf("\r\033[%uA\033[J", screen->shown_rows);
    }
    printf("%s" NO_WRAP "%s" WRAP, text_of(&screen->finished), text_of(panel));
    screen_let_go(screen);
    text_append(&screen->shown, text_of(panel));
    for (const char *letter = text_of(panel); *letter; letter++) {
        screen->shown_rows += *letter == '\n';
    }
}

static void list_changes(Screen *screen, Picture *picture)
{
    const Design *design = screen->design;
    for (size_t index = 0; index < design->graph->outputs.count; index++) {
        const Signal *port = &design->observed.signals.items[index];
        const uint64_t *now = picture_observed(picture, design) + port->offset;
        const uint64_t *before = picture_observed(screen->previous, design) + port->offset;
        bool differs = !screen->has_previous ||
                       memcmp(now, before, words_for(port->type->width) * sizeof *now) != 0;
        if (differs && port != screen->options->controls->transmit) {
            value_print(&screen->item, port->type, now);
            fprintf(stderr, "%s = %s\n", port->name, text_of(&screen->item));
            text_clear(&screen->item);
        }
    }
    screen->has_previous = true;
}

void screen_draw(Screen *screen, Picture *picture, const Keyboard *keyboard)
{
    const Design *design = screen->design;
    if (screen->is_terminal) {
        draw_panel(screen, picture, keyboard);
    } else {
        fwrite(text_of(&screen->finished), 1, screen->finished.length, stdout);
    }
    fflush(stdout);
    if (!screen->is_terminal && picture->tick > 0) {
        list_changes(screen, picture);
    }
    text_clear(&screen->finished);
    memcpy(picture_observed(screen->previous, design), picture_observed(picture, design),
           (design->observed.word_count + design->graph->outputs.count) * sizeof(uint64_t));
}

void screen_let_go(Screen *screen)
{
    screen->shown_rows = 0;
    text_clear(&screen->shown);
}
