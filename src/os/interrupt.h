// Ctrl-C and its kin. The program still dies of the signal, so that a calling shell stops too, but
// first its commands are ended and its scratch files removed.
#pragma once

#include <sys/types.h>

// Until this is called, the rest has no effect.
void interrupts_catch(void);

// Names a folder to remove on an interrupt, and one to remove after it if then empty. Either may
// be NULL, and each must last until the next call.
void interrupts_remove(const char *scratch, const char *if_empty);

// Between these two an interrupt is only noted. They nest, and the last release acts on it.
void interrupts_hold(void);
void interrupts_release(void);
// The signal that was noted, or 0.
int interrupt_pending(void);
// The same, for a caller that deals with it: no release acts on it.
int interrupt_take(void);

// For code that takes signals itself, and outlives Ctrl-C to save its results.
void interrupt_seen(int number);
// Dies of Ctrl-C if that was seen, and is what the exit status says. A shell goes on with its
// script after a command that merely exits.
void interrupts_finish(int status);

// For the child of a fork, which must leave its parent's files alone.
void interrupts_forget(void);
// Forks a child that has forgotten them, and that dies with this process, whose locks it shares.
pid_t fork_helper(void);
