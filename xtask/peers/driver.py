"""Runs one job with one Python peer, for `cargo xtask bench`.

The first line printed is the seconds that the job took, and the rest is its answer:

    read, resample   `class,rows` for each class
    search           for some of the rare rows, the row and then its nearest rows
    train, predict   with --training-rows, CSV with `predicted` and `score_<class>` for the others

The exit code is 3 if the peer is not installed.
"""

import argparse
import sys
import time
from collections.abc import Callable, Iterable

NOT_INSTALLED = 3

try:
    import models
    import samplers
    from tables import Table, read, time_parquet
except ModuleNotFoundError:
    sys.exit(NOT_INSTALLED)

# The work that is timed. It returns a generator, so that putting the answer into words is not.
Job = Callable[[Table], Iterable[str]]


def prepare(args: argparse.Namespace, table: Table) -> Job:
    """Does what comes before the timed work."""
    if args.task == "resample":
        return samplers.resampling(args.peer, args.spec)
    if args.task == "search":
        return samplers.searching(args.peer)
    if args.training_rows:
        return models.holding_out(args.peer, args.spec, args.training_rows)
    if args.task == "predict":
        return models.scoring(args.peer, args.spec, table)
    return models.training(args.peer, args.spec)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer")
    parser.add_argument("task", choices=["read", "resample", "search", "train", "predict"])
    parser.add_argument("spec", help="the method or model, as evenhand spells it, or a file")
    parser.add_argument("table")
    parser.add_argument("--training-rows", type=int)
    parser.add_argument("--in-memory", action="store_true", help="do not time the reading")
    args = parser.parse_args()

    if args.task == "read":
        print(*time_parquet(args.spec), sep="\n")
        return
    table = read(args.table)
    if args.task == "search":
        # Only the search is timed: neither the reading nor the distances' tables.
        table, args.in_memory = samplers.vdm_points(table), True
    job = prepare(args, table)
    # A small run first, so that imports and thread pools are not timed.
    if not args.training_rows:
        job(table.rows(slice(None, None, max(1, len(table.labels) // 500))))
    loaded = table if args.in_memory else None
    del table
    start = time.perf_counter()
    answer = job(loaded or read(args.table))
    print(time.perf_counter() - start, *answer, sep="\n")


if __name__ == "__main__":
    try:
        main()
    except ModuleNotFoundError:
        sys.exit(NOT_INSTALLED)
