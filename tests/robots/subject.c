/* A robot for the tests, which waits or misbehaves in the way that its argument names.
   It answers each "Info TIME ..." with "Print TIME", which shows on what tick the answer landed. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/select.h>
#include <time.h>
#include <unistd.h>

static const char *way;
static char input[1 << 16], handed[256];
static size_t held;
static int game, tick;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;

static int is(const char *name) { return strcmp(way, name) == 0; }
static void say(const char *text) { dprintf(1, "%s", text); }

static void think(long milliseconds) {
    struct timespec start, now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &start);
    do clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    while ((now.tv_sec - start.tv_sec) * 1000 + (now.tv_nsec - start.tv_nsec) / 1000000 < milliseconds);
}

static void misbehave(void) {
    if (is("exits") && game == 1) exit(7);
    if (is("crashes") || (is("crashes-in-game-3") && game == 3)) fputs("the end is near\n", stderr), raise(SIGSEGV);
    if (is("computes-for-ever")) for (;;) {}
    if (is("sleeps-for-ever")) for (;;) sleep(100);
    if (is("floods-output")) for (;;) say("Print again and again\n");
    if (is("floods-one-line")) for (;;) say("xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx");
    if (is("floods-errors")) for (;;) fputs("again and again and again and again and again and again\n", stderr);
    if (is("sends-nonsense")) say("\x80\xff\x01\x1b[2J\nAccelerate nan\nShoot 1e999\nName late\nDebugLine 0 0 1 1\n");
    if (is("draws")) say("Debug look\nDebugLine 0 0 0 3\nDebugCircle 0 3 1\n");
    if (is("leaves-children") && fork() == 0) {
        if (fork() == 0) setsid(), fork();
        for (;;) pause();
    }
}

static void answer(const char *line) {
    char time[32];
    if (is("sleeps-after-each-line")) usleep(4000);
    if (!strncmp(line, "Initialize 1", 12)) say(is("nameless") ? "" : "Name Subject\nColour 123456 654321\n");
    if (!strncmp(line, "Initialize", 10) && is("tells-seed")) dprintf(1, "Print %s\n", getenv("REBATTLE_SEED"));
    if (!strncmp(line, "GameStarts", 10)) game++, tick = 0;
    if (!strncmp(line, "ExitRobot", 9)) {
        while (is("ignores-exit")) signal(SIGTERM, SIG_IGN), pause();
        exit(0);
    }
    if (sscanf(line, "Info %31s", time) != 1) return;
    if (++tick == 5) misbehave();
    if (is("thinks") && tick % 10 == 0) think(200);
    if (is("threads") || is("burns")) think(is("burns") ? 10 : 1);
    if (is("sleeps-in-handler")) usleep(tick == 3 ? 120000 : 3000);
    dprintf(1, is("no-newline") ? "Accelerate %s" : "Print %s\n", time);
}

static void *work(void *unused) {
    for (pthread_mutex_lock(&lock);; pthread_cond_wait(&changed, &lock))
        if (handed[0]) answer(handed), handed[0] = 0, pthread_cond_broadcast(&changed);
    return unused;
}

static void hand_over(const char *line) {
    pthread_mutex_lock(&lock);
    while (handed[0]) pthread_cond_wait(&changed, &lock);
    snprintf(handed, sizeof handed, "%s", line);
    pthread_cond_broadcast(&changed);
    pthread_mutex_unlock(&lock);
}

/* Reads once, and answers every whole line. */
static void take_input(int signal_number) {
    ssize_t count = read(0, input + held, sizeof input - held);
    (void)signal_number;
    if (count == 0) exit(0);
    held += count > 0 ? count : 0;
    for (char *end; (end = memchr(input, '\n', held)); held -= end + 1 - input, memmove(input, end + 1, held))
        *end = 0, (is("threads") ? hand_over : answer)(input);
}

int main(int count, char **words) {
    way = words[count - 1];
    if (is("exits-at-start")) return 3;
    if (is("crashes-at-start")) raise(SIGABRT);
    if (is("never-reads")) for (say("Name Subject\nColour 123456\n");;) sleep(100);
    if (is("signal") || is("sleeps-in-handler") || is("late-handler")) {
        say("RobotOption 0 1\n");
        if (is("late-handler")) think(20), usleep(5000);
        for (signal(SIGUSR1, take_input);;) sleep(1);
    }
    int polls = is("busy-loop") || is("polls"), events = epoll_create1(0);
    int waits_first = is("select") || is("select-with-timeout") || is("event-loop");
    if (!polls && !waits_first) {
        say("RobotOption 3 0\n");
        if (fcntl(0, F_GETFL) & O_NONBLOCK) return 0;
    }
    pthread_t worker;
    if (is("threads")) pthread_create(&worker, NULL, work, NULL);
    struct epoll_event event = {.events = EPOLLIN};
    for (epoll_ctl(events, EPOLL_CTL_ADD, 0, &event);; take_input(0)) {
        fd_set readable;
        struct timeval timeout = {0, 2000};
        FD_ZERO(&readable);
        FD_SET(0, &readable);
        if (is("select")) select(1, &readable, NULL, NULL, NULL);
        if (is("select-with-timeout")) select(1, &readable, NULL, NULL, &timeout);
        if (is("event-loop")) epoll_wait(events, &event, 1, -1);
        if (is("polls")) usleep(2000);
    }
}
