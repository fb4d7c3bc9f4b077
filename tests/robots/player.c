/* A robot that really plays, in the way that its first argument names. Each carries something from game to game.
 *
 *   gambler   steers by the system's random bytes, its process id and the clock
 *   learner   turns and fires by all that it has seen since it was started
 *   fragile   is a gambler that now and then exits in the middle of a game
 *   quitter N is a learner that exits on the Nth radar reading of its life
 *   counter   prints how many games it has begun, and its seed
 *   spender N is a learner that computes for N rounds on each tick
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <time.h>
#include <unistd.h>

static const char *manner;
static long number;
static long readings, sightings, collisions, games;

static int is(const char *name) { return strcmp(manner, name) == 0; }

static unsigned roll(void) {
    unsigned bits;
    if (getrandom(&bits, sizeof bits, 0) != sizeof bits) exit(9);
    return bits ^ (unsigned)getpid() ^ (unsigned)clock() ^ (unsigned)time(NULL);
}

static void answer_radar(int object) {
    readings++;
    sightings += object == 0;
    if (is("quitter") && readings == number) exit(3);
    if (is("fragile") && roll() % 150 == 0) exit(3);
    for (volatile long round = 0; is("spender") && round < number; round++) {}
    if (is("gambler") || is("fragile")) {
        printf("Accelerate %u\nRotate 7 %d\n", roll() % 3, (int)(roll() % 3) - 1);
    } else {
        printf("Accelerate %g\n", (double)((readings + collisions) % 5) / 2);
        printf("RotateAmount 7 1 %g\n", (double)(sightings % 7 - 3) / 4);
    }
    if (object == 0) printf("Shoot %ld\n", 1 + (sightings + games) % 9);
}

int main(int count, char **arguments) {
    manner = count > 1 ? arguments[1] : "learner";
    number = count > 2 ? atol(arguments[2]) : 0;
    printf("RobotOption 3 0\nRobotOption 1 1\n");
    fflush(stdout);
    char line[256];
    while (fgets(line, sizeof line, stdin) && strncmp(line, "ExitRobot", 9) != 0) {
        int object;
        if (strncmp(line, "Initialize 1", 12) == 0) printf("Name %s\nColour 118833 aa2200\n", manner);
        if (strncmp(line, "Collision", 9) == 0 || strncmp(line, "RotationReached", 15) == 0) collisions++;
        if (strncmp(line, "GameStarts", 10) == 0) {
            games++;
            if (is("counter")) printf("Print %ld %s\n", games, getenv("REBATTLE_SEED"));
        }
        if (sscanf(line, "Radar %*f %d", &object) == 1) answer_radar(object);
        fflush(stdout);
    }
    return 0;
}
