"""Weighin beside its peers, in one run: python -m benchmarks.speed [DATA_FOLDER]

It prints the tables of docs/speed.md. With a folder of surveys it also times the fit, beside R's
gamlss if Rscript is on PATH. It needs Linux and PostgreSQL's server programs, and takes about six minutes.
"""

import sys
from pathlib import Path

from benchmarks import fit_speed
from benchmarks.speed import features, replicas, replies, terminal


def table(*rows):
    header, *body = ("| " + " | ".join(row) + " |" for row in rows)
    print(header, "|---" * len(rows[0]) + "|", *body, "", sep="\n", flush=True)


def main():
    usual, ours = replies.measure(baseline=True, count=300), replies.measure(baseline=False, count=3000)
    names = ("CPU per reply under load, ms", "CPU per lone reply, ms", "Median wait for a lone reply, ms")
    table(
        ("", "Usual bot", "Weighin", "Ratio"),
        *(
            (name, f"{theirs:.1f}", f"{mine:.1f}", f"{theirs / mine:.1f}")
            for name, theirs, mine in zip((*names, "Peak memory, MB"), usual, ours, strict=True)
        ),
    )

    costs, peak_mb = features.measure()
    table(
        ("Feature", "CPU, ms", "Pictures", "In usual replies, per picture"),
        *(
            (name, f"{cpu_ms:.0f}", str(pictures), f"{cpu_ms / max(pictures, 1) / usual.cpu_ms:.2f}")
            for name, (cpu_ms, pictures) in costs.items()
        ),
    )
    print(f"Peak memory after all of these: {peak_mb:.0f} MB.\n")

    table(("Command", "Seconds"), *((name, f"{seconds:.1f}") for name, seconds in terminal.measure().items()))

    per_second, cpu_ms = replicas.measure(count=3000)
    print(f"Two replicas on PostgreSQL: {per_second:.0f} replies a second, at {cpu_ms:.1f} ms of CPU each.\n")

    if len(sys.argv) > 1:
        fit_speed.main(Path(sys.argv[1]))


if __name__ == "__main__":
    main()
