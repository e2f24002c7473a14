"""How much does KTail's mean F1 depend on the seed?

python3 seeds.py http://127.0.0.1:8080

Each `# %%` starts a cell in a notebook. MINERBENCH_TOKEN holds a token, if one is needed.
"""

# %% Five experiments in one request
import statistics
import sys
from collections import defaultdict

from minerbench_client import Client

client = Client(
    sys.argv[1] if sys.argv[-1].startswith("http") else "http://127.0.0.1:8080"
)
spec = {
    "classes": ["B", "E", "G"],
    "programs": 40,
    "miners": ["ktail:k=3", "ktail:k=5"],
}
seeds = range(1, 6)
batch = client.submit(
    key="seeds-example",
    experiments=[{**spec, "name": f"Seed {seed}", "seed": seed} for seed in seeds],
)

# %% Wait
for progress in client.follow(batch):
    print(f"{progress['completed']} of {progress['total']}", file=sys.stderr)
if progress["status"] != "done" or progress["failed"]:
    sys.exit(f"Some trials have no score: {progress}")

# %% The mean of each experiment, and how those spread
scores: dict[tuple[str, str], dict[int, list[float]]] = defaultdict(
    lambda: defaultdict(list)
)
for row in client.rows(batch, measure="length"):
    scores[row["class"], row["miner"]][row["experiment"]].append(row["f1"])
for (name, miner), by_experiment in scores.items():
    means = [statistics.mean(f1s) for f1s in by_experiment.values()]
    print(
        f"{name} {miner}: {min(means):.3f} to {max(means):.3f} over {len(means)} seeds"
    )
