// Runs a program on a pseudo-terminal and plays its user.
//
//     terminal_script STEP... -- PROGRAM ARGUMENT...
//
// A step is `send:KEYS`, `expect:TEXT` (further on in what the program prints), `signal:NUMBER` or
// `sleep:MILLISECONDS`. All that the program printed goes to standard output. The exit status is
// the program's, or 100 if a text did not come, or 101 if the terminal's mode was left changed.
#include "compiler/base/text.h"
#include "sim/live/pacer.h"

#include <poll.h>
#include <pty.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
#include <utmp.h>

enum {
    PATIENCE_SECONDS = 60,
    POLL_MILLISECONDS = 20,
    STATUS_NO_TEXT = 100,
    STATUS_MODE_CHANGED = 101,
};

typedef struct {
    int ours;
    int theirs;
    pid_t child;
    bool has_ended;
    int status;
    TextBuffer printed;
    size_t position; // after the last text that was expected
} Session;

// False once the program has ended and all that it printed is read.
static bool read_more(Session *session)
{
    char bytes[4096];
    bool had_ended = session->has_ended;
    session->has_ended = had_ended || waitpid(session->child, &session->status, WNOHANG) > 0;
    if (poll(&(struct pollfd){.fd = session->ours, .events = POLLIN}, 1, POLL_MILLISECONDS) <= 0) {
        return !had_ended;
    }
    ssize_t count = read(session->ours, bytes, sizeof bytes);
    text_append_bytes(&session->printed, bytes, count > 0 ? (size_t)count : 0);
    return count > 0;
}

static bool expect(Session *session, const char *text)
{
    double deadline = wall_clock() + PATIENCE_SECONDS;
    do {
        const char *all = text_of(&session->printed);
        const char *found = strstr(all + session->position, text);
        if (found) {
            session->position = (size_t)(found - all) + strlen(text);
            return true;
        }
    } while (read_more(session) && wall_clock() < deadline);
    return false;
}

static bool take_step(Session *session, const char *step)
{
    const char *value = step + strcspn(step, ":") + 1;
    if (text_starts_with(step, "send:")) {
        return write(session->ours, value, strlen(value)) == (ssize_t)strlen(value);
    }
    if (text_starts_with(step, "signal:")) {
        return kill(session->child, (int)strtol(value, NULL, 10)) == 0;
    }
    if (text_starts_with(step, "sleep:")) {
        return poll(NULL, 0, (int)strtol(value, NULL, 10)) == 0;
    }
    return text_starts_with(step, "expect:") && expect(session, value);
}

static int play(Session *session, char **steps)
{
    for (; !text_equal(*steps, "--"); steps++) {
        if (!take_step(session, *steps)) {
            fprintf(stderr, "this step failed: %s\n", *steps);
            return STATUS_NO_TEXT;
        }
    }
    double deadline = wall_clock() + PATIENCE_SECONDS;
    while (read_more(session) && wall_clock() < deadline) {
    }
    if (!session->has_ended) {
        fputs("the program did not end\n", stderr);
        return STATUS_NO_TEXT;
    }
    return WIFEXITED(session->status) ? WEXITSTATUS(session->status)
                                      : 128 + WTERMSIG(session->status);
}

int main(int count, char **arguments)
{
    int divider = 1;
    while (divider < count && !text_equal(arguments[divider], "--")) {
        divider++;
    }
    Session session = {0};
    struct termios before;
    struct termios after;
    struct winsize size = {.ws_row = 24, .ws_col = 100};
    if (divider + 1 >= count || openpty(&session.ours, &session.theirs, NULL, NULL, &size) != 0 ||
        tcgetattr(session.theirs, &before) != 0 || (session.child = fork()) < 0) {
        fputs("usage: terminal_script STEP... -- PROGRAM ARGUMENT...\n", stderr);
        return 2;
    }
    if (session.child == 0) {
        close(session.ours);
        login_tty(session.theirs);
        execvp(arguments[divider + 1], arguments + divider + 1);
        _exit(127);
    }
    session.printed.arena = arena_create();
    int status = play(&session, arguments + 1);
    if (!session.has_ended) {
        kill(session.child, SIGKILL);
    } else if (tcgetattr(session.ours, &after) != 0 || after.c_lflag != before.c_lflag ||
               after.c_iflag != before.c_iflag) {
        status = STATUS_MODE_CHANGED;
    }
    fputs(text_of(&session.printed), stdout);
    arena_destroy(session.printed.arena);
    return status;
}
