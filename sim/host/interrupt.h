// What must not outlive the program when a signal ends it: unfinished files and child processes.
#pragma once

#include <sys/types.h>

// Makes SIGINT, SIGTERM and SIGHUP clean up before they end the program, and turns SIGPIPE and
// SIGXFSZ into failed writes. Call it before starting any thread.
void interrupt_install(void);

void interrupt_add_path(const char *path);
void interrupt_forget_path(const char *path);
void interrupt_add_process(pid_t id);
void interrupt_forget_process(pid_t id);

// One more thing to undo, such as a terminal's mode; NULL for none. It runs on another thread.
void interrupt_set_hook(void (*hook)(void));

// For a child that was forked to do part of the work: forgets what is the parent's to clean up.
void interrupt_after_fork(void);
