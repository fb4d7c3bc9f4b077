#!/usr/bin/env python3
"""A robot that stands still, sweeps its cannon round, and keeps it on whatever robot it finds.

Its two optional arguments are the energy of each shot, and how fast the cannon turns.
"""

import sys

ROBOT, SHOT = 0, 1  # What the radar can see; walls, cookies and mines are 2, 3 and 4.
CANNON_AND_RADAR = 6


def main(power: float = 3.0, speed: float = 1.0) -> None:
    print("RobotOption 3 0")  # Reading is to wait for input.
    print("RobotOption 2 -100", flush=True)  # It says itself when a turn is over.
    on_target = False
    for line in sys.stdin:
        match line.split():
            case ["Initialize", "1"]:
                print("Name Turret")
                print("Colour 0d9488 b45309")
            case ["GameStarts"]:
                print("Rotate", CANNON_AND_RADAR, speed)
            case ["Radar", _distance, seen, _angle] if int(seen) == ROBOT:
                print("Shoot", power)
                on_target = True
            case ["Radar", _distance, seen, _angle] if on_target and int(seen) != SHOT:
                # The radar has just slipped off the target, so turn back.
                speed, on_target = -speed, False
                print("Rotate", CANNON_AND_RADAR, speed)
            case ["EndTurn"]:
                print("EndTurn")
            case ["ExitRobot"]:
                return
        sys.stdout.flush()


if __name__ == "__main__":
    main(*map(float, sys.argv[1:]))
