"""Writes the trees of Weka that crates/trees/tests/tree/weka.rs checks.

    python tests/expected/weka.py WEKA_3.9.7_FOLDER WEKA_3.6.14_JAR

The folder holds the jars of Weka 3.9.7, as `cargo xtask bench` installs them in target/peers/weka.
Later versions have no Id3, so that comes from 3.6.14, which is Debian's package `weka`.
"""

import csv
import re
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
HOLES = ROOT / "crates/trees/tests/tree/holes"
NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")
MISSING = ("?", "")

# Each file in HOLES, with its table and J48's options.
WITH_HOLES = {
    "car": ("car", []),
    "vehicle1": ("vehicle1", []),
    "credit-g": ("credit-g", []),
    "credit-g-no-raising": ("credit-g", ["-S"]),
    "credit-g-c0.1-m5": ("credit-g", ["-C", "0.1", "-M", "5"]),
}


def quoted(text: str) -> str:
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'"


def arff(table: str, has_holes: bool) -> str:
    """The table with its categories in byte order. Holes follow the tests' `with_holes`."""
    with (ROOT / "datasets" / f"{table}.csv").open(newline="") as file:
        names, *rows = csv.reader(file)
    lines, last = ["@relation table"], len(names) - 1
    for at, name in enumerate(names):
        known = sorted({row[at] for row in rows if row[at] not in MISSING}, key=str.encode)
        is_numeric = at < last and all(map(NUMBER.fullmatch, known))
        kind = "numeric" if is_numeric else "{" + ",".join(map(quoted, known)) + "}"
        lines.append(f"@attribute {quoted(name)} {kind}")
        for number, row in enumerate(rows):
            is_hole = has_holes and at < last and (7 * number + 13 * at) % 41 == 0
            row[at] = "?" if is_hole or row[at] in MISSING else quoted(row[at])
    return "\n".join([*lines, "@data", *map(",".join, rows), ""])


def tree(jars: str, learner: str, options: list[str], table: str, has_holes: bool = False) -> str:
    """The lines of the tree's branches."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.arff")
        path.write_text(arff(table, has_holes))
        java = ["java", "-cp", jars, "--add-opens=java.base/java.lang=ALL-UNNAMED"]
        weka = [f"-DWEKA_HOME={folder}", f"weka.classifiers.trees.{learner}", *options]
        output = subprocess.check_output([*java, *weka, "-t", path, "-no-cv", "-v"], text=True)
    # Weka exits with 0 even when it fails, and then this finds no tree.
    found = re.search(r"^(?:-{18}|Id3)\n\n+(.+?\n)\n", output, re.DOTALL | re.MULTILINE)
    if not found:
        sys.exit(f"Weka grew no tree for {table}:\n{output}")
    return found[1]


def main(folder: str, old_jar: str) -> None:
    jars = str(Path(folder, "*"))
    for name, classpath, learner, options in [
        ("c45", jars, "J48", []),
        ("c45-unpruned", jars, "J48", ["-U"]),
        ("id3", old_jar, "Id3", []),
    ]:
        # A table is added by making an empty file of its name.
        for path in sorted((HERE / name).glob("*.txt")):
            path.write_text(tree(classpath, learner, options, path.stem))
    for name, (table, options) in WITH_HOLES.items():
        (HOLES / f"{name}.txt").write_text(tree(jars, "J48", options, table, has_holes=True))


if __name__ == "__main__":
    main(*sys.argv[1:])
