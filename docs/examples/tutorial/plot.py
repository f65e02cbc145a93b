"""Draws the position.npy that `particles` wrote, as particles.svg."""

import matplotlib.pyplot as plt
import numpy as np


def main() -> None:
    x, y = np.load("position.npy").T
    figure, axes = plt.subplots(figsize=(4, 4), layout="constrained")
    axes.plot(x, y, "o", markersize=5, markeredgewidth=0)
    axes.set(xlim=(-9, 9), ylim=(-9, 9), xticks=[-9, 0, 9], yticks=[-9, 0, 9], aspect="equal")
    figure.savefig("particles.svg")


if __name__ == "__main__":
    main()
