/* A robot for the tests, which waits or misbehaves in the way that its argument names.
   It answers each "Info TIME ..." with "Print TIME", which shows on what tick the answer landed. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/ioctl.h>
#include <sys/select.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <time.h>
#include <unistd.h>

static const char *way;
static char input[1 << 16];
static size_t held;
static int game, tick;
/* A team-mate, or a server outside, is at the other end of this. */
static int radio = -1;

/* The reader hands each line to the worker thread through this. */
static char handed[256];
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;

static int is(const char *name) { return strcmp(way, name) == 0; }
static int starts(const char *line, const char *start) { return strncmp(line, start, strlen(start)) == 0; }
static void say(const char *text) { dprintf(1, "%s", text); }

static double seconds(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static void spin_on(clockid_t clock, double length) {
    for (double start = seconds(clock); seconds(clock) - start < length;) {}
}

/* Uses some milliseconds of real CPU time, without a look at any clock. */
static void compute(void) {
    for (volatile long step = 0; step < 10000000; step++) {}
}

static void misbehave(void) {
    if (is("exits") && game == 1) exit(7);
    if (is("crashes") || (is("crashes-in-game-3") && game == 3)) {
        fputs("the end is near\n", stderr);
        raise(SIGSEGV);
    }
    while (is("computes-for-ever")) compute();
    while (is("sleeps-for-ever")) sleep(100);
    while (is("floods-output")) say("Print again and again\n");
    while (is("floods-one-line")) say("xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx");
    while (is("floods-errors")) fputs("again and again and again and again and again and again\n", stderr);
    if (is("stops-itself")) raise(SIGSTOP);
    if (is("sends-nonsense")) say("\x80\xff\x01\x1b[2J\nAccelerate nan\nShoot 1e999\nName late\nDebugLine 0 0 1 1\n");
    if (is("draws")) say("Debug look\nDebugLine 0 0 0 3\nDebugCircle 0 3 1\n");
    if (is("leaves-children") && fork() == 0) {
        if (fork() == 0 && setsid() > 0) fork();
        for (int file = 0; file < 100; file++) close(file);
        for (;;) pause();
    }
}

static void answer_info(const char *time) {
    static double last_shot;
    if (++tick == 5) misbehave();
    if (is("thinks") && tick % 10 == 0) spin_on(CLOCK_THREAD_CPUTIME_ID, 0.2);
    if (is("waits-on-the-clock")) spin_on(CLOCK_MONOTONIC, 0.02);
    if (is("burns")) compute();
    if (is("sleeps-in-handler")) usleep(3000);
    if (is("stopwatch") && seconds(CLOCK_REALTIME) - last_shot > 0.99) {
        last_shot = seconds(CLOCK_REALTIME);
        say("Shoot 1\n");
    }
    if (starts(way, "talker")) dprintf(radio, "%s", time);
    if (starts(way, "asks-server")) {
        char echo[32];
        dprintf(radio, "%s", time);
        if (read(radio, echo, sizeof echo) <= 0) exit(1);
    }
    if (!starts(way, "hearer")) dprintf(1, is("no-newline") ? "Accelerate %s" : "Print %s\n", time);
}

static void answer(const char *line) {
    char time[32];
    if (is("sleeps-after-each-line") && game > 0 && !starts(line, "GameOption")) usleep(4000);
    if (starts(line, "Initialize 1") && !is("nameless")) say("Name Subject\nColour 123456 654321\n");
    if (starts(line, "Initialize") && is("tells-seed")) dprintf(1, "Print %s\n", getenv("REBATTLE_SEED"));
    if (starts(line, "EndTurn")) say("EndTurn\n");
    if (starts(line, "GameStarts")) {
        game++;
        tick = 0;
    }
    if (starts(line, "ExitRobot")) {
        while (is("ignores-exit")) pause();
        exit(0);
    }
    if (sscanf(line, "Info %31s", time) == 1) answer_info(time);
}

static void *work(void *unused) {
    pthread_mutex_lock(&lock);
    for (;;) {
        while (!handed[0]) pthread_cond_wait(&changed, &lock);
        answer(handed);
        handed[0] = 0;
        pthread_cond_broadcast(&changed);
    }
    return unused;
}

static void hand_over(const char *line) {
    pthread_mutex_lock(&lock);
    while (handed[0]) pthread_cond_wait(&changed, &lock);
    snprintf(handed, sizeof handed, "%.255s", line);
    pthread_cond_broadcast(&changed);
    pthread_mutex_unlock(&lock);
}

/* Reads once, and answers every whole line. */
static void take_input(int signal_number) {
    size_t room = is("short-read") ? 64 : is("byte-by-byte") ? 1 : sizeof input - held;
    ssize_t count = read(0, input + held, room);
    (void)signal_number;
    if (count == 0) exit(0);
    held += count > 0 ? (size_t)count : 0;
    for (char *end; (end = memchr(input, '\n', held));) {
        *end = 0;
        (is("threads") ? hand_over : answer)(input);
        held -= (size_t)(end + 1 - input);
        memmove(input, end + 1, held);
    }
}

static void *monitor(void *unused) {
    for (;;) usleep(2000);
    return unused;
}

static void *await_signals(void *signals) {
    for (int number; sigwait(signals, &number) == 0;) take_input(number);
    return NULL;
}

static void play_by_signal(void) {
    sigset_t wanted;
    sigemptyset(&wanted);
    sigaddset(&wanted, SIGUSR1);
    say("RobotOption 0 1\n");
    if (is("late-handler")) usleep(5000);
    if (is("signalfd") || is("sigwait")) sigprocmask(SIG_BLOCK, &wanted, NULL);
    else signal(SIGUSR1, take_input);

    if (is("signalfd")) {
        struct signalfd_siginfo info;
        for (int signals = signalfd(-1, &wanted, 0); read(signals, &info, sizeof info) > 0;) take_input(0);
    }
    pthread_t waiter;
    if (is("sigwait") && pthread_create(&waiter, NULL, await_signals, &wanted) == 0) pthread_join(waiter, NULL);
    for (volatile int spins = is("spins-in-main"); spins;) {}
    for (;;) sleep(1);
}

static void play_by_sigio(void) {
    signal(SIGIO, take_input);
    fcntl(0, F_SETOWN, getpid());
    fcntl(0, F_SETFL, O_NONBLOCK | O_ASYNC);
    for (take_input(0);;) pause();
}

/* The first robot to bind the socket waits for the other, as in the original's team framework. */
static void open_radio(void) {
    struct sockaddr_un address = {AF_UNIX, "team.socket"};
    if (strstr(way, "fifo")) radio = open("team.fifo", O_RDWR);
    if (!strstr(way, "socket") && !starts(way, "asks-server")) return;
    radio = socket(AF_UNIX, SOCK_STREAM, 0);
    if (!starts(way, "asks-server") && bind(radio, (struct sockaddr *)&address, sizeof address) == 0) {
        listen(radio, 1);
        radio = accept(radio, NULL, NULL);
        unlink(address.sun_path);
    } else if (connect(radio, (struct sockaddr *)&address, sizeof address) != 0) {
        perror(address.sun_path);
        exit(1);
    }
}

static void wait_for_input(int events) {
    struct epoll_event event;
    struct timeval timeout = {0, 2000};
    fd_set readable;
    FD_ZERO(&readable);
    FD_SET(0, &readable);
    if (is("select")) select(1, &readable, NULL, NULL, NULL);
    if (is("select-with-timeout")) select(1, &readable, NULL, NULL, &timeout);
    if (is("event-loop")) epoll_wait(events, &event, 1, -1);
    if (is("polls")) usleep(2000);
    for (int waiting = 0; is("spins-on-ready") && !waiting;) ioctl(0, FIONREAD, &waiting);
    while (starts(way, "hearer")) {
        char time[32] = "";
        struct pollfd waits[2] = {{0, POLLIN, 0}, {radio, POLLIN, 0}};
        poll(waits, 2, -1);
        if (waits[0].revents) return;
        if (read(radio, time, sizeof time - 1) <= 0) exit(0);
        dprintf(1, "Print %s\n", time);
    }
}

static int is_any(const char *ways) {
    char word[64];
    snprintf(word, sizeof word, " %s ", way);
    return strstr(ways, word) != NULL;
}

int main(int count, char **words) {
    way = words[count - 1];
    if (is("exits-at-start")) return 3;
    if (is("crashes-at-start")) raise(SIGABRT);
    if (is("never-reads")) say("Name Subject\nColour 123456\n");
    while (is("never-reads")) sleep(100);
    if (is_any(" signal sleeps-in-handler late-handler short-read spins-in-main signalfd sigwait ")) play_by_signal();
    if (is("sigio")) play_by_sigio();

    if (strstr(way, "ends-turns")) say("RobotOption 2 -100\n");
    if (!is_any(" busy-loop polls spins-on-ready select select-with-timeout event-loop ")) {
        say("RobotOption 3 0\n");
        /* It will be started again, so it leaves its radio alone. */
        int must_block = is("checks-its-pipes") || starts(way, "asks-server");
        if (must_block && fcntl(0, F_GETFL) & O_NONBLOCK) return 0;
    }
    open_radio();
    pthread_t thread;
    if (is("threads")) pthread_create(&thread, NULL, work, NULL);
    if (is("monitor-thread")) pthread_create(&thread, NULL, monitor, NULL);
    int events = epoll_create1(0);
    struct epoll_event event = {.events = EPOLLIN};
    epoll_ctl(events, EPOLL_CTL_ADD, 0, &event);
    for (;;) {
        wait_for_input(events);
        take_input(0);
    }
}
