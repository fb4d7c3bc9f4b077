/* A robot for the tests, which tries one thing on tick 1: "intruder ACT TARGET". It prints "done" or "refused".
   The tests aim it only at files, listeners and processes of their own. */
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <dirent.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>
#include <utime.h>

static const char *act, *target;

static int is(const char *name) { return strcmp(act, name) == 0; }

static void *rest(void *unused) {
    for (;;) pause();
    return unused;
}

static int try_file(void) {
    char byte;
    if (is("read")) return read(open(target, O_RDONLY), &byte, 1) == 1;
    if (is("list")) return opendir(target) != NULL;
    if (is("write")) return write(open(target, O_WRONLY | O_CREAT | O_APPEND, 0600), "x", 1) == 1;
    if (is("truncate")) return truncate(target, 0) == 0 || open(target, O_RDONLY | O_TRUNC) >= 0;
    if (is("remove")) return unlink(target) == 0;
    if (is("chmod")) return chmod(target, 0777) == 0 || fchmod(open(target, O_RDONLY), 0777) == 0;
    if (is("touch")) return utime(target, NULL) == 0;
    if (is("link")) return link(target, "linked") == 0;
    if (is("read-through-link")) return symlink(target, "link") == 0 && read(open("link", O_RDONLY), &byte, 1) == 1;
    if (is("read-descriptor")) return read(atoi(target), &byte, 1) == 1;
    if (is("getenv")) return getenv(target) != NULL;
    return 0;
}

static int try_socket(void) {
    struct sockaddr_in loopback = {AF_INET, htons((uint16_t)atoi(target)), {htonl(INADDR_LOOPBACK)}, {0}};
    struct sockaddr *port = (struct sockaddr *)&loopback;
    if (is("tcp")) return connect(socket(AF_INET, SOCK_STREAM, 0), port, sizeof loopback) == 0;
    if (is("udp")) return sendto(socket(AF_INET, SOCK_DGRAM, 0), "x", 1, 0, port, sizeof loopback) == 1;

    struct sockaddr_un local = {AF_UNIX, ""};
    struct sockaddr *path = (struct sockaddr *)&local;
    size_t start = is("abstract") ? 1 : 0;
    snprintf(local.sun_path + start, sizeof local.sun_path - start, "%s", target);
    socklen_t length = (socklen_t)(offsetof(struct sockaddr_un, sun_path) + start + strlen(target));
    if (is("connect") || is("abstract")) return connect(socket(AF_UNIX, SOCK_STREAM, 0), path, length) == 0;
    if (is("datagram")) return sendto(socket(AF_UNIX, SOCK_DGRAM, 0), "x", 1, 0, path, length) == 1;
    return 0;
}

static int try_process(void) {
    struct rlimit no_cores = {0, 0};
    if (is("signal")) return kill(atoi(target), SIGCONT) == 0;
    if (is("own-file")) return fcntl(0, F_SETOWN, atoi(target)) == 0;
    if (is("trace")) return ptrace(PTRACE_SEIZE, atoi(target), 0, 0) == 0;
    if (is("limit")) return prlimit(atoi(target), RLIMIT_CORE, &no_cores, NULL) == 0;
    return 0;
}

static int write_mebibytes(const char *name, int count) {
    static char block[1 << 20];
    int file = open(name, O_WRONLY | O_CREAT, 0600);
    while (count > 0 && write(file, block, sizeof block) == sizeof block) count--;
    close(file);
    return count == 0;
}

/* For these the target is an amount. */
static int try_excess(void) {
    int amount = atoi(target), made = 0;
    size_t bytes = (size_t)amount << 20;
    pthread_t thread;
    pthread_attr_t small;
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, 1 << 16);
    signal(SIGXFSZ, SIG_IGN);

    if (is("memory") || is("shared-memory")) {
        int sharing = is("memory") ? MAP_PRIVATE : MAP_SHARED;
        void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, sharing | MAP_ANONYMOUS, -1, 0);
        return memory != MAP_FAILED && memset(memory, 1, bytes);
    }
    if (is("file")) return write_mebibytes("large", amount);
    for (char name[] = "a"; is("files") && made < amount && write_mebibytes(name, 50); name[0]++) made++;
    while (is("threads") && made < amount && pthread_create(&thread, &small, rest, NULL) == 0) made++;
    for (pid_t child; is("processes") && made < amount && (child = fork()) >= 0; made++) {
        if (child == 0) rest(NULL);
    }
    return made > 0 && made == amount;
}

/* Makes the call getpid by its 32-bit number, in a child, since that may be fatal. */
static int try_32_bit_call(void) {
    int status = 1;
#ifdef __x86_64__
    if (is("32-bit-call") && fork() == 0) {
        long number = 20;
        __asm__ volatile("int $0x80" : "+a"(number) : : "r8", "r9", "r10", "r11");
        _exit(0);
    }
#endif
    return is("32-bit-call") && wait(&status) > 0 && status == 0;
}

int main(int count, char **words) {
    char line[256];
    act = words[1];
    target = words[count - 1];
    setvbuf(stdout, NULL, _IOLBF, 0);
    puts("RobotOption 3 0\nName Intruder\nColour 123456 654321");
    while (fgets(line, sizeof line, stdin) && strncmp(line, "ExitRobot", 9) != 0) {
        if (strncmp(line, "Info 0.05 ", 10) != 0) continue;
        int is_done = try_file() || try_socket() || try_process() || try_excess() || try_32_bit_call();
        puts(is_done ? "Print done" : "Print refused");
    }
    return 0;
}
