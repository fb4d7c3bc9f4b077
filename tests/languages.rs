//! In each language, a robot that uses the usual unseeded generator and the usual sleep repeats, and answers on time.
//!
//! A language that is not installed is passed over, unless the variable `ALL_LANGUAGES` is set, as it is in `.ci/run`.

use crate::test_dir::TestDir;

/// This is a robot that sleeps for 10 ms on each tick, and then prints the tick's time and some random numbers.
struct Dice {
    /// The language is installed if this command is.
    needs: &'static str,
    file: &'static str,
    /// This makes the program `robot`. If it is empty, the file is the program.
    build: &'static str,
    source: &'static str,
}

impl Dice {
    fn assert_repeats(&self) {
        let dir = TestDir::new();
        if !dir.has_command(self.needs) {
            return;
        }
        dir.write(self.file, self.source.trim_start());
        let copy = format!("cp {} robot", self.file);
        dir.run(if self.build.is_empty() { &copy } else { self.build });
        dir.run("chmod +x robot");

        let play = |seed: u32| {
            let printed = dir.run(&format!(
                "rebattle run robot idle --set timeout=2 --seed {seed} --force -o game.rbl"
            ));
            assert_eq!(printed.stderr, "");
            dir.assert_answers_on_time(40);
            dir.prints()
        };
        let other_seeds = play(2);
        let first = play(1);
        assert_ne!(first, other_seeds);
        assert_eq!(first, play(1));
        dir.run("rebattle rerun game.rbl --robot 1 -- ./robot");
    }
}

const IN_C: &str = r#"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>
int main(void) {
    char line[256];
    srand(time(NULL) ^ getpid() ^ (size_t)line ^ (size_t)malloc(1));
    setvbuf(stdout, NULL, _IOLBF, 0);
    puts("RobotOption 3 0\nName Dice\nColour 118833 aa2200");
    while (fgets(line, sizeof line, stdin) && strncmp(line, "ExitRobot", 9) != 0) {
        if (strncmp(line, "Info", 4) != 0) continue;
        usleep(10000);
        printf("Print %g %d\n", atof(line + 5), rand());
    }
}
"#;

#[test]
fn c() {
    let dice = Dice {
        needs: "cc",
        file: "dice.c",
        build: "cc -O1 -o robot dice.c",
        source: IN_C,
    };
    dice.assert_repeats();
}

#[test]
fn static_c() {
    let dice = Dice {
        needs: "cc",
        file: "dice.c",
        build: "cc -O1 -static -o robot dice.c",
        source: IN_C,
    };
    dice.assert_repeats();
}

#[test]
fn c_plus_plus() {
    let dice = Dice {
        needs: "c++",
        file: "dice.cc",
        build: "c++ -O1 -o robot dice.cc",
        source: r#"
#include <chrono>
#include <iostream>
#include <random>
#include <thread>
int main() {
    std::mt19937 generator(std::random_device{}());
    std::cout << "RobotOption 3 0\nName Dice\nColour 118833 aa2200" << std::endl;
    for (std::string word; std::cin >> word && word != "ExitRobot";) {
        if (word != "Info" || !(std::cin >> word)) continue;
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
        std::cout << "Print " << word << " " << generator() << std::endl;
    }
}
"#,
    };
    dice.assert_repeats();
}

#[test]
fn python() {
    let dice = Dice {
        needs: "python3",
        file: "dice.py",
        build: "",
        source: r#"
#!/usr/bin/env python3
import random, sys, time
print("RobotOption 3 0\nName Dice\nColour 118833 aa2200", flush=True)
for line in sys.stdin:
    if line.startswith("Info"):
        time.sleep(0.01)
        print("Print", line.split()[1], random.random(), hash("a"), id(line), flush=True)
"#,
    };
    dice.assert_repeats();
}

#[test]
fn python_with_asyncio() {
    let dice = Dice {
        needs: "python3",
        file: "aio.py",
        build: "",
        source: r#"
#!/usr/bin/env python3
import asyncio, random, sys
async def main():
    print("Name Dice\nColour 118833 aa2200", flush=True)
    reader = asyncio.StreamReader()
    await asyncio.get_running_loop().connect_read_pipe(lambda: asyncio.StreamReaderProtocol(reader), sys.stdin)
    async for line in reader:
        if line.startswith(b"Info"):
            await asyncio.sleep(0.01)
            print("Print", float(line.split()[1]), await asyncio.to_thread(random.random), flush=True)
asyncio.run(main())
"#,
    };
    dice.assert_repeats();
}

#[test]
fn perl() {
    let dice = Dice {
        needs: "perl",
        file: "dice.pl",
        build: "",
        source: r#"
#!/usr/bin/env perl
$| = 1;
print "RobotOption 3 0\nName Dice\nColour 118833 aa2200\n";
while (<STDIN>) {
    next unless /^Info (\S+)/;
    select(undef, undef, undef, 0.01);
    print "Print $1 ", rand(), " ", keys %{{a => 1, b => 2, c => 3}}, "\n";
}
"#,
    };
    dice.assert_repeats();
}

#[test]
fn php() {
    let dice = Dice {
        needs: "php",
        file: "dice.php",
        build: "",
        source: r#"
#!/usr/bin/env php
<?php
echo "RobotOption 3 0\nName Dice\nColour 118833 aa2200\n";
while ($line = fgets(STDIN)) {
    if (!str_starts_with($line, "Info")) continue;
    usleep(10000);
    echo "Print ", explode(" ", $line)[1], " ", mt_rand(), " ", random_int(0, 999), " ", uniqid(), "\n";
}
"#,
    };
    dice.assert_repeats();
}

#[test]
fn bash() {
    let dice = Dice {
        needs: "bash",
        file: "dice.sh",
        build: "",
        source: r#"
#!/usr/bin/env bash
printf 'RobotOption 3 0\nName Dice\nColour 118833 aa2200\n'
while read -r message time _; do
    [ "$message" = Info ] || continue
    sleep 0.01
    echo "Print $time $RANDOM $SRANDOM $$"
done
"#,
    };
    dice.assert_repeats();
}

#[test]
fn java() {
    let dice = Dice {
        needs: "javac",
        file: "Dice.java",
        build: "javac Dice.java && printf '#!/bin/sh\\nexec java Dice' > robot",
        source: r#"
import java.io.*;
public class Dice {
    public static void main(String[] arguments) throws Exception {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        System.out.println("RobotOption 3 0\nName Dice\nColour 118833 aa2200");
        for (String line; (line = input.readLine()) != null;) {
            if (!line.startsWith("Info")) continue;
            Thread.sleep(10);
            System.out.println("Print " + line.split(" ")[1] + " " + Math.random() + " " + new Object().hashCode() + " " + System.nanoTime());
        }
    }
}
"#,
    };
    dice.assert_repeats();
}

#[test]
fn c_sharp() {
    let dice = Dice {
        needs: "mcs",
        file: "Dice.cs",
        build: "mcs Dice.cs && printf '#!/bin/sh\\nexec mono Dice.exe' > robot",
        source: r#"
using System;
class Dice {
    static void Main() {
        var random = new Random();
        Console.WriteLine("RobotOption 3 0\nName Dice\nColour 118833 aa2200");
        for (string line; (line = Console.ReadLine()) != null;) {
            if (!line.StartsWith("Info")) continue;
            System.Threading.Thread.Sleep(10);
            Console.WriteLine("Print " + line.Split(' ')[1] + " " + random.Next() + " " + Guid.NewGuid());
        }
    }
}
"#,
    };
    dice.assert_repeats();
}

#[test]
fn node() {
    let dice = Dice {
        needs: "node",
        file: "dice.js",
        build: "",
        source: r#"
#!/usr/bin/env node
console.log("Name Dice\nColour 118833 aa2200");
require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  if (line.startsWith("Info")) setTimeout(() => console.log("Print", line.split(" ")[1], Math.random(), Date.now()), 10);
});
"#,
    };
    dice.assert_repeats();
}

#[test]
fn go() {
    let dice = Dice {
        needs: "go",
        file: "dice.go",
        build: "go build -o robot dice.go",
        source: r#"
package main
import ("bufio"; "fmt"; "math/rand"; "os"; "strings"; "time")
func main() {
    fmt.Println("RobotOption 3 0\nName Dice\nColour 118833 aa2200")
    // Before Go 1.20, the shared generator always starts from the same seed.
    generator := rand.New(rand.NewSource(time.Now().UnixNano()))
    for input := bufio.NewScanner(os.Stdin); input.Scan(); {
        if words := strings.Fields(input.Text()); words[0] == "Info" {
            time.Sleep(10 * time.Millisecond)
            fmt.Println("Print", words[1], rand.Int(), generator.Int())
        }
    }
}
"#,
    };
    dice.assert_repeats();
}
