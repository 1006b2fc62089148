"""Rebuild the training data and all the weights: python training/train.py DATA [--kept FOLDER] [--only STAGE...]

The data is the tagged filings in DATA, phrasings of their rows, invented reports and statistics, ConvFinQA's and
FinQA's training questions (Chen et al., 2022 and 2021; MIT licence), and TAT-QA's development questions (Zhu et al.,
2021; CC BY 4.0). What is printed is measured on companies, pages and phrasings that the model in hand has not seen.
"""

import argparse
import pickle
import tempfile
from pathlib import Path

import numpy as np
from corpus import studies_in
from matcher import VOICES, fit_lexicons, fit_ranker
from planner import fit_planner
from trust import fit_trust, trials_in
from verdicts import fit_verdicts

from tieout import match
from tieout.jobs.ask import weights
from tieout.match import Ranker

PACKAGE = Path(__file__).parent.parent / "src" / "tieout"
STAGES = ("lexicon", "ranker", "verdicts", "planner", "trust")


def save(model, package: str) -> None:
    arrays = {}
    for name, part in vars(model).items():
        is_array = isinstance(part, np.ndarray)
        arrays |= {name: part} if is_array else {f"{name}.{key}": getattr(part, key) for key in part.__match_args__}
    np.savez_compressed(PACKAGE / package / "weights.npz", **arrays)
    match.shipped.cache_clear()
    weights.shipped.cache_clear()


def main(data: Path, kept: Path, stages: list[str]) -> None:
    studies = studies_in(data, kept)
    if "lexicon" in stages:
        (kept / "lexicons.pickle").write_bytes(pickle.dumps(fit_lexicons(studies)))
    lexicons = pickle.loads((kept / "lexicons.pickle").read_bytes())
    trees = fit_ranker(studies, lexicons) if "ranker" in stages else match.shipped().trees
    # What builds on the matcher must learn how far to trust it with words that it has not seen.
    save(Ranker(lexicons[0], trees), "match")
    try:
        if "verdicts" in stages:
            save(fit_verdicts(studies), "jobs/check")
        if "planner" in stages:
            save(fit_planner(studies)[0], "jobs/ask")
    finally:
        save(Ranker(lexicons[VOICES], trees), "match")
    if "trust" in stages:
        save(fit_trust(trials_in(studies, lexicons[0])), "match/trust")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument(
        "--kept", type=Path, help="a folder that keeps the filings' items and the lexicons between runs"
    )
    parser.add_argument("--only", nargs="+", choices=STAGES, default=STAGES)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        (kept := given.kept or Path(folder)).mkdir(exist_ok=True)
        main(given.data, kept, given.only)
