/* A robot that turns until it sees another, and then drives at it, firing.
   Build it with: cc -O2 -o charger charger.c */
#include <stdio.h>
#include <string.h>

enum { ROBOT, SHOT }; /* What the radar can see; walls, cookies and mines are 2, 3 and 4. */

int main(void) {
    char line[256];
    double distance, turn = 0.7;
    int seen, on_target = 0;

    setvbuf(stdout, NULL, _IOLBF, 0);
    puts("RobotOption 3 0");    /* Reading is to wait for input. */
    puts("RobotOption 2 -100"); /* It says itself when a turn is over. */
    while (fgets(line, sizeof line, stdin) && strncmp(line, "ExitRobot", 9) != 0) {
        if (strncmp(line, "Initialize 1", 12) == 0) {
            puts("Name Charger\nColour be185d 4338ca");
        } else if (strncmp(line, "GameStarts", 10) == 0) {
            printf("Rotate 1 %g\n", turn);
        } else if (strncmp(line, "EndTurn", 7) == 0) {
            puts("EndTurn");
        } else if (sscanf(line, "Radar %lf %d", &distance, &seen) == 2 && seen != SHOT) {
            if (seen == ROBOT) {
                printf("Shoot 3\nBrake %d\nAccelerate %d\n", distance < 4, distance >= 4);
            } else if (on_target) { /* It has just slipped off the target, so turn back. */
                turn = -turn;
                printf("Rotate 1 %g\nBrake 1\nAccelerate 0\n", turn);
            }
            on_target = seen == ROBOT;
        }
    }
    return 0;
}
