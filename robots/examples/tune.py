#!/usr/bin/env python3
"""Finds the energy of a shot and the speed of the cannon with which turret.py does best against forager."""

import itertools
import json
import shlex
import subprocess
from pathlib import Path

TURRET = Path(__file__).with_name("turret.py")


def score(power: float, speed: float, seed: int) -> float:
    """Returns the points that the turret gets in a game, on average."""
    robot = "me=" + shlex.join([str(TURRET), str(power), str(speed)])
    options = f"--games 40 --restart-every 20 --seed {seed} --format json -o /dev/null".split()
    run = subprocess.run(["rebattle", "run", robot, "forager", *options], capture_output=True, check=True)
    return next(float(row["points_mean"]) for row in json.loads(run.stdout) if row["robot"] == "me")


# Every candidate plays the same deals, so that less of the difference between them is luck.
scores = {candidate: score(*candidate, seed=1) for candidate in itertools.product([1, 3, 30], [0.5, 1.0, 1.5])}
power, speed = max(scores, key=lambda candidate: scores[candidate])
print(f"best: power {power}, speed {speed}, with {scores[power, speed]:.2f} points a game")
# The best of many has had some luck too, and fresh deals show how much.
print(f"on fresh deals: {score(power, speed, seed=2):.2f}, against {score(3, 1.0, seed=2):.2f} untuned")
