#include "sim/live/terminal.h"

#include "sim/host/interrupt.h"
#include "sim/live/pacer.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

enum {
    DRAIN_POLL_MILLISECONDS = 20,
};

// Those that interrupt.h does not see to.
static const int FATAL_SIGNALS[] = {SIGQUIT, SIGABRT, SIGSEGV, SIGBUS, SIGFPE, SIGILL};

// A process has one terminal, and signal handlers must reach it.
static struct termios original_mode;
static volatile sig_atomic_t has_changed_mode;
static volatile sig_atomic_t has_hidden_cursor;
static struct sigaction original_actions[COUNT_OF(FATAL_SIGNALS)];

static void restore(void)
{
    static const char wrap_and_show_cursor[] = "\033[?7h\033[?25h";
    if (has_changed_mode) {
        tcsetattr(STDIN_FILENO, TCSANOW, &original_mode);
    }
    if (has_hidden_cursor &&
        write(STDOUT_FILENO, wrap_and_show_cursor, sizeof wrap_and_show_cursor - 1) > 0) {
        has_hidden_cursor = false;
    }
    has_changed_mode = false;
}

static void restore_and_die(int number)
{
    restore();
    raise(number);
}

void terminal_allow_signals(bool allows)
{
    struct termios mode = original_mode;
    mode.c_lflag &= ~(tcflag_t)(ICANON | ECHO | IEXTEN | (allows ? 0 : ISIG));
    mode.c_iflag &= ~(tcflag_t)IXON;
    mode.c_cc[VMIN] = 1;
    mode.c_cc[VTIME] = 0;
    if (has_changed_mode) {
        tcsetattr(STDIN_FILENO, TCSANOW, &mode);
    }
}

void terminal_enter(bool is_drawn_on)
{
    static const char hide_cursor[] = "\033[?25l";
    interrupt_set_hook(restore);
    struct sigaction action = {.sa_handler = restore_and_die, .sa_flags = (int)SA_RESETHAND};
    for (size_t index = 0; index < COUNT_OF(FATAL_SIGNALS); index++) {
        sigaction(FATAL_SIGNALS[index], &action, &original_actions[index]);
    }
    has_changed_mode = tcgetattr(STDIN_FILENO, &original_mode) == 0;
    terminal_allow_signals(false);
    has_hidden_cursor =
        is_drawn_on && write(STDOUT_FILENO, hide_cursor, sizeof hide_cursor - 1) > 0;
}

void terminal_leave(void)
{
    restore();
    interrupt_set_hook(NULL);
    for (size_t index = 0; index < COUNT_OF(FATAL_SIGNALS); index++) {
        sigaction(FATAL_SIGNALS[index], &original_actions[index], NULL);
    }
}

void terminal_suspend(void)
{
    bool is_drawn_on = has_hidden_cursor;
    terminal_leave();
    raise(SIGTSTP);
    terminal_enter(is_drawn_on);
}

bool pseudo_terminal_open(Arena *arena, PseudoTerminal *terminal, Diagnostics *diagnostics)
{
    char path[64];
    struct termios mode;
    terminal->ours = posix_openpt(O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC);
    bool is_named = terminal->ours >= 0 && grantpt(terminal->ours) == 0 &&
                    unlockpt(terminal->ours) == 0 &&
                    ptsname_r(terminal->ours, path, sizeof path) == 0;
    terminal->theirs = is_named ? open(path, O_RDWR | O_NOCTTY | O_CLOEXEC) : -1;
    if (terminal->theirs < 0 || tcgetattr(terminal->theirs, &mode) != 0) {
        report_failure(diagnostics, STATUS_FAILED, "cannot open a pseudo-terminal: %s",
                       strerror(errno));
        pseudo_terminal_close(terminal, 0);
        return false;
    }
    cfmakeraw(&mode);
    tcsetattr(terminal->theirs, TCSANOW, &mode);
    terminal->path = arena_format(arena, "%s", path);
    return true;
}

void pseudo_terminal_close(const PseudoTerminal *terminal, double patience)
{
    double deadline = wall_clock() + patience;
    int unread = 1;
    while (unread > 0 && wall_clock() < deadline) {
        poll(NULL, 0, DRAIN_POLL_MILLISECONDS);
        unread = ioctl(terminal->theirs, FIONREAD, &unread) == 0 ? unread : 0;
    }
    if (terminal->theirs >= 0) {
        close(terminal->theirs);
    }
    if (terminal->ours >= 0) {
        close(terminal->ours);
    }
}
