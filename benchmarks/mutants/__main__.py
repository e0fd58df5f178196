"""Recall on seeded faults in the Python and the TypeScript SDK.

    python -m benchmarks.mutants [--seed N] [--only GLOB]

MCPGuard was tuned on the samples of the seeds 1 and 2, and seed 3 is the fresh one. Verdicts are cached until
MCPGuard's source changes, so a run that was interrupted goes on where it stopped.
"""

import argparse
import asyncio
import sys
import tempfile
from collections.abc import Awaitable, Callable
from fnmatch import fnmatchcase
from functools import partial
from pathlib import Path

import msgspec

from benchmarks.audits import fingerprint
from benchmarks.mutants import tables
from benchmarks.mutants.hunt import Baseline, Hunt, Verdict
from benchmarks.mutants.mutant import Mutant
from benchmarks.mutants.population import SDKS, sample
from mcpguard.cache import cache_dir
from mcpguard.spec.source import load_spec

FRESH_SEED = 3


async def cached(file: Path, kind: type, compute: Callable[[], Awaitable]):
    if not file.is_file():
        file.parent.mkdir(parents=True, exist_ok=True)
        draft = file.with_name(file.name + ".part")
        draft.write_bytes(msgspec.json.encode(await compute()))
        draft.replace(file)
    return msgspec.json.decode(file.read_bytes(), type=kind)


async def judge_all(hunt: Hunt, mutants: list[Mutant], store: Path) -> dict[Mutant, Verdict]:
    baseline = await cached(store / mutants[0].language / "baseline", Baseline, hunt.baseline)
    verdicts = {}
    async with hunt.original() as original:
        for mutant in mutants:
            judge = partial(hunt.judge, mutant, baseline, original)
            verdict = verdicts[mutant] = await cached(store / mutant.id, Verdict, judge)
            print(verdict.outcome, mutant.id, verdict.detail, file=sys.stderr)
    return verdicts


async def measure(seed: int, only: str, scratch: Path) -> None:
    spec = load_spec()
    own = [file for file in Path(__file__).parent.glob("*.py") if file.name != "tables.py"]
    store = cache_dir("mutants-1", fingerprint(spec, *own))
    hunts = [Hunt(sdk, spec, scratch / sdk.language) for sdk in SDKS]
    jobs = [
        judge_all(hunt, mutants, store)
        for hunt in hunts
        if (mutants := [one for one in sample(hunt.population, seed) if fnmatchcase(one.id, only)])
    ]
    if not jobs:
        raise SystemExit(f"seed {seed} draws no mutant that matches {only}")
    verdicts = {mutant: one for found in await asyncio.gather(*jobs) for mutant, one in found.items()}
    print(tables.render(seed, [mutant for hunt in hunts for mutant in hunt.population], verdicts))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--seed", type=int, default=FRESH_SEED)
    parser.add_argument("--only", default="*", metavar="GLOB", help="of the sample, the ids that match")
    options = parser.parse_args()
    if options.seed < 1:
        parser.error("--seed starts at 1")
    with tempfile.TemporaryDirectory(prefix="mcpguard-mutants-") as scratch:
        asyncio.run(measure(options.seed, options.only, Path(scratch)))


if __name__ == "__main__":
    main()
