/* A robot for the tests. On tick 1 it lets 0.12 s pass in the way that its argument names, and then prints how many
   milliseconds each of its clocks says have passed. With the argument "dice" it prints what is random instead, and
   with "deadline" how many rounds of thinking fit into 10 ms. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/epoll.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/timerfd.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { MILLIS = 120 };
static const struct timespec length = {0, MILLIS * 1000000};
static const struct itimerspec once = {{0, 0}, {0, MILLIS * 1000000}};
static const char *way;
static sem_t woken;

static int is(const char *name) { return strcmp(way, name) == 0; }
static void ignore(int number) { (void)number; }
static void post(union sigval value) { sem_post(value.sival_ptr); }
static void *nap(void *unused) { return usleep(MILLIS * 1000) == 0 ? unused : NULL; }

static double millis(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static double millis_by_gettimeofday(void) {
    struct timeval now;
    gettimeofday(&now, NULL);
    return (double)now.tv_sec * 1e3 + (double)now.tv_usec / 1e3;
}

static double millis_by_system_call(void) {
    struct timespec now;
    syscall(SYS_clock_gettime, CLOCK_BOOTTIME, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static struct timespec deadline(clockid_t clock) {
    struct timespec time;
    clock_gettime(clock, &time);
    long nanos = time.tv_nsec + length.tv_nsec;
    return (struct timespec){time.tv_sec + nanos / 1000000000, nanos % 1000000000};
}

static void sleep_or_time_out(void) {
    int ends[2];
    socketpair(AF_UNIX, SOCK_STREAM, 0, ends);
    struct pollfd silent = {ends[0], POLLIN, 0};
    struct timeval timeout = {0, MILLIS * 1000};
    struct timespec until = deadline(CLOCK_REALTIME);
    struct epoll_event event;
    sigset_t none;
    sigemptyset(&none);

    if (is("nanosleep")) nanosleep(&length, NULL);
    if (is("sleep-until")) clock_nanosleep(CLOCK_REALTIME, TIMER_ABSTIME, &until, NULL);
    if (is("select")) select(0, NULL, NULL, NULL, &timeout);
    if (is("poll")) poll(&silent, 1, MILLIS);
    if (is("ppoll")) ppoll(&silent, 1, &length, &none);
    if (is("epoll")) epoll_wait(epoll_create1(0), &event, 1, MILLIS);
    if (is("semaphore")) sem_timedwait(&woken, &until);
    if (is("sigtimedwait")) sigtimedwait(&none, NULL, &length);
    if (is("socket-timeout") && setsockopt(ends[0], SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof timeout) == 0) {
        recv(ends[0], &event, 1, 0);
    }
}

static void set_a_timer(void) {
    timer_t timer;
    uint64_t expiries;
    struct itimerval every_40_ms = {{0, 40000}, {0, 40000}};
    struct sigevent by_thread = {.sigev_notify = SIGEV_THREAD, .sigev_notify_function = post, .sigev_value.sival_ptr = &woken};
    signal(SIGALRM, ignore);

    if (is("setitimer") && setitimer(ITIMER_REAL, &every_40_ms, NULL) == 0) {
        for (int count = 0; count < 3; count++) pause();
    }
    if (is("posix-timer") && timer_create(CLOCK_MONOTONIC, NULL, &timer) == 0) {
        timer_settime(timer, 0, &once, NULL);
        sleep(100);
    }
    if (is("timer-thread") && timer_create(CLOCK_MONOTONIC, &by_thread, &timer) == 0) {
        timer_settime(timer, 0, &once, NULL);
        sem_wait(&woken);
    }
    if (is("timerfd")) {
        int file = timerfd_create(CLOCK_MONOTONIC, 0);
        timerfd_settime(file, 0, &once, NULL);
        if (read(file, &expiries, sizeof expiries) < 0 || expiries != 1) exit(1);
    }
}

static void wait_for_another(void) {
    pthread_t thread;
    if (is("thread") && pthread_create(&thread, NULL, nap, NULL) == 0) pthread_join(thread, NULL);
    if (is("child") && system("sleep 0.12") != 0) exit(1);
    for (double start = millis(CLOCK_MONOTONIC); is("loop") && millis(CLOCK_MONOTONIC) - start < MILLIS;) {}
    for (double start = millis_by_system_call(); is("raw-loop") && millis_by_system_call() - start < MILLIS;) {}
}

static void let_time_pass(void) {
    double date = millis(CLOCK_REALTIME), uptime = millis(CLOCK_MONOTONIC);
    double of_day = millis_by_gettimeofday(), since_boot = millis_by_system_call();
    sleep_or_time_out();
    set_a_timer();
    wait_for_another();
    printf("Print %.0f %.0f", millis(CLOCK_REALTIME) - date, millis(CLOCK_MONOTONIC) - uptime);
    printf(" %.0f %.0f\n", millis_by_gettimeofday() - of_day, millis_by_system_call() - since_boot);
}

static void print_dice(void) {
    uint64_t drawn = 0, from_device = 0;
    if (getrandom(&drawn, sizeof drawn, 0) < 0 || read(open("/dev/urandom", O_RDONLY), &from_device, 8) < 0) exit(1);
    printf("Print %lu\nPrint %lu\nPrint %lu\n", drawn, from_device, *(uint64_t *)getauxval(AT_RANDOM));
    printf("Print %ld\nPrint %d\nPrint %d\nPrint %d\n", time(NULL), getpid(), getppid(), gettid());
    void *mapping = mmap(NULL, 1 << 20, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    printf("Print %p\nPrint %p\nPrint %p\n", (void *)&drawn, malloc(1), mapping);
}

static void count_rounds(void) {
    int rounds = 0;
    for (double start = millis(CLOCK_MONOTONIC); millis(CLOCK_MONOTONIC) - start < 10;) rounds++;
    printf("Print %d\n", rounds);
}

int main(int count, char **words) {
    char line[256];
    way = words[count - 1];
    sem_init(&woken, 0, 0);
    setvbuf(stdout, NULL, _IOLBF, 0);
    puts("RobotOption 3 0\nName Timekeeper\nColour 123456 654321");
    while (fgets(line, sizeof line, stdin) && strncmp(line, "ExitRobot", 9) != 0) {
        if (strncmp(line, "Info 0.05 ", 10) == 0) (is("dice") ? print_dice : is("deadline") ? count_rounds : let_time_pass)();
    }
    return 0;
}
