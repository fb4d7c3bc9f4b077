#!/bin/sh
# Turns its cannon and radar, and fires at any robot that it sees.
echo "RobotOption 3 0"    # Reading is to wait for input.
echo "RobotOption 2 -100" # It says itself when a turn is over.
while read -r message _ seen _; do
    case "$message $seen" in
    "Initialize ") echo "Name Mine" && echo "Colour 0d9488 b45309" ;;
    "GameStarts ") echo "Rotate 6 0.5" ;;
    "Radar 0") echo "Shoot 30" ;;
    "EndTurn ") echo "EndTurn" ;;
    "ExitRobot ") exit ;;
    esac
done
