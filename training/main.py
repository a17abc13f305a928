"""Trains the weights that ship in the repository, on the CPU. Run it as `training/train`."""

import argparse
import random
from pathlib import Path

import torch
from facts import prefilter, reader, relations

WEIGHTS = Path(__file__).resolve().parents[1] / "crates/remanent-facts/weights"
NETWORKS = {"reader": reader.train, "pairs": relations.train}
JOBS = ["prefilter", *NETWORKS]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=f"any of {', '.join(JOBS)}; default: all")
    parser.add_argument("--resume", action="store_true", help="one epoch from the present weights")
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(JOBS):
        parser.error(f"no such weights: {', '.join(sorted(unknown))}")
    for name in arguments.names or JOBS:
        torch.manual_seed(0)
        if name in NETWORKS:
            path = WEIGHTS / f"{name}.safetensors"
            chance = random.Random(arguments.resume)
            NETWORKS[name](chance, path if arguments.resume else None).save(path)
        else:
            prefilter.train(WEIGHTS / "prefilter.bin")


if __name__ == "__main__":
    main()
