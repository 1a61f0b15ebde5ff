"""Replications per second of `partcons run` beside the script that an expert would write.

    python benchmarks/workloads.py [kspacing grid …]

partcons is timed as a whole process with an empty store; the peer by its warm loop alone. Both use
two cores. The first three workloads are run again with `sampling: points`.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from scipy.spatial import KDTree

import partcons

FOLDER = Path(__file__).parent / "workloads"
# The peers of each workload with their replications, and ours when every point is drawn.
WORKLOADS = {
    "kspacing": ({"kspacing": 200}, 2000),
    "grid": ({"grid": 200}, 2000),
    "gessaman": ({"gessaman": 100}, 1000),
    "tree": ({"tree": 4}, None),
    "kmeans": ({"kmeans": 4, "kmeans_faiss": 4}, None),
}
# A pinned BLAS kernel would slow the peer.
ENVIRONMENT = {key: value for key, value in os.environ.items() if not key.startswith("OPENBLAS_")}


def call(*arguments, cwd=None):
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, env=ENVIRONMENT, check=True, capture_output=True).stdout


def peer(name, replications):
    """Seconds per replication, and the mean error at each n."""
    result = json.loads(call("peer.py", name, "--replications", replications, cwd=FOLDER))
    return result["seconds_per_replication"], list(result["mean_error"].values())


def ours(text, replications=None):
    with tempfile.TemporaryDirectory() as folder:
        spec = Path(folder, "workload.yaml")
        spec.write_text(text)
        run = ["-m", "partcons", "run", spec, "--jobs", 2]
        call(*run, "--out", Path(folder, "compile"), "--replications", 1)
        start = time.perf_counter()
        call(*run, "--out", folder, *(["--replications", replications] if replications else []))
        seconds = time.perf_counter() - start
        summary = partcons.load(Path(folder, "workload")).summary
    errors = summary[summary.metric.isin(["l1", "excess_risk"])].sort_values("n")
    return seconds / errors.replications.iloc[0], errors["mean"].tolist()


def distortions(n=10**6, k=251):
    """Our k-means distortion over that of faiss and of scikit-learn, as the peer runs them."""
    import faiss
    from sklearn.cluster import KMeans

    x = partcons.sample({"name": "product", "component": "uniform", "d": 2}, n)
    theirs = faiss.Kmeans(2, k, niter=50, max_points_per_centroid=n)
    theirs.train(x.astype("f4"))
    centres = (
        partcons.fit({"name": "kmeans", "k": k}, x).partition.centres,
        theirs.centroids,
        KMeans(k, n_init=1, random_state=0).fit(x).cluster_centers_,
    )
    mine, *others = (np.mean(KDTree(each).query(x)[0] ** 2) for each in centres)
    return mine / np.array(others)


def show(name, seconds, errors, reference):
    means = "  ".join(f"{error:.5f}" for error in errors)
    print(f"  {name:18} {1 / seconds:10.2f} {reference / seconds:8.1f}x   {means}", flush=True)


def main(names):
    print(f"  {'':18} {'repl./s':>10} {'ratio':>9}   mean error at n = 1e3, 1e4, 1e5, 1e6")
    for name in names:
        peers, points = WORKLOADS[name]
        print(name, flush=True)
        results = {script: peer(script, count) for script, count in peers.items()}
        fastest = min(seconds for seconds, _ in results.values())
        for script, result in results.items():
            show(f"peer {script}", *result, fastest)
        text = (FOLDER / f"{name}.yaml").read_text()
        show("partcons", *ours(text), fastest)
        if points:
            show("partcons, points", *ours(f"{text}sampling: points\n", points), fastest)
        if name == "kmeans":
            print(
                "  distortion at n = 1e6: {:.4f} of faiss's, {:.4f} of scikit-learn's".format(
                    *distortions()
                )
            )


if __name__ == "__main__":
    main(sys.argv[1:] or WORKLOADS)
