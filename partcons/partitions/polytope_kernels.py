"""Compiled loops that cut a box down to a convex polytope and measure it, in any dimension.

The polytope is kept simple: a vertex lies on exactly d facets, and has one neighbour along the edge
that leaves each of them. Where more facets meet, several vertices coincide. Vertices also carry an
orientation, so the volume is a signed sum that stays right when rounding folds a face over.
"""

import numpy as np

from partcons.arrays import Floats, Ints
from partcons.jit import kernel

_ROUNDING = 1e-14  # of a vertex, in a box scaled to [-1, 1]^d
_SLACK = 1e-13  # faces moved out by this much leave a polytope that surely holds the true one
_NO_WIDTH = 1e-250
_ZOOM = 1e-3  # a polytope that fills less of a side of its box is cut again from a smaller box


@kernel
def _cut(
    v: Floats, links: Ints, excess: Floats, rounding: float, facet: int
) -> tuple[Floats, Ints]:
    """Drop the vertices whose `excess` is positive, and close the hole with a new facet.

    links[i] holds the d facets of vertex i, the neighbour along the edge that leaves each, the
    place of that edge among the neighbour's own, and the vertex's orientation.
    """
    count, d = v.shape
    # The new number of each kept vertex, or of the vertex made on each edge of a dropped one.
    heir = np.empty((count, d), np.int64)
    total = 0
    for i in range(count):
        for j in range(d):
            heir[i, j] = total
            if excess[i] > rounding and excess[links[i, d + j]] <= rounding:
                total += 1
        if excess[i] <= rounding:
            total += 1

    new_v, new_links = np.empty((total, d)), np.empty((total, 3 * d + 1), np.int64)
    for i in range(count):
        dropped = excess[i] > rounding
        for edge in range(d if dropped else 1):
            inner = links[i, d + edge] if dropped else i
            if excess[inner] > rounding:
                continue
            t = excess[inner] / (excess[inner] - excess[i]) if dropped and excess[inner] < 0 else 0
            me = heir[i, edge]
            new_links[me, 3 * d] = links[i, 3 * d]
            for j in range(d):
                new_v[me, j] = v[inner, j] + t * (v[i, j] - v[inner, j])
                new_links[me, j] = facet if dropped and j == edge else links[i, j]
                at, out, back = i, j, edge
                if dropped and j != edge:
                    # Walk round the polygon of the two edges to where it leaves the dropped part.
                    while excess[links[at, d + out]] > rounding:
                        behind = links[at, back]
                        at, back, out = links[at, d + out], links[at, 2 * d + out], 0
                        while links[at, out] != behind:
                            out += 1
                else:
                    at = links[i, d + j]
                    out = back = links[i, 2 * d + j]
                new_links[me, d + j], new_links[me, 2 * d + j] = heir[at, out], back
    return new_v, new_links


@kernel
def _clip(a: Floats, b: Floats, lo: Floats, hi: Floats, slack: float) -> tuple[Floats, Ints, bool]:
    """The part of the box with a·x <= b, scaled to [-1, 1]^d, and whether it has an interior."""
    d = len(lo)
    v, links = np.empty((1 << d, d)), np.ones((1 << d, 3 * d + 1), np.int64)
    for i in range(1 << d):
        for j in range(d):
            upper = i >> j & 1
            v[i, j] = 2 * upper - 1
            links[i, j], links[i, d + j], links[i, 2 * d + j] = 2 * j + upper, i ^ 1 << j, j
            links[i, 3 * d] *= 2 * upper - 1

    normal, excess = np.empty(d), np.empty(1 << d)
    for step in range(len(b) if slack else 2 * len(b)):  # a second sweep looks for flatness
        row = step % len(b)
        bound, rounding = b[row], 0.0
        for j in range(d):
            normal[j] = a[row, j] * (hi[j] - lo[j]) / 2
            bound += slack * abs(normal[j]) - a[row, j] * (hi[j] + lo[j]) / 2
            rounding += _ROUNDING * abs(normal[j])
        if bound * _ROUNDING >= rounding:
            continue
        least, most = np.inf, -np.inf
        for i in range(len(v)):
            value = -bound
            for j in range(d):
                value += normal[j] * v[i, j]
            excess[i], least, most = value, min(least, value), max(most, value)
        if step >= len(b):
            if least >= -rounding:
                return v, links, False
        elif most > rounding:
            v, links = _cut(v, links, excess, rounding, 2 * d + row)
            excess = np.empty(len(v))
    return v, links, len(v) > 0


@kernel
def _determinant(m: Floats) -> float:
    """By elimination, which overwrites `m`."""
    d, product = len(m), 1.0
    for j in range(d):
        for i in range(j + 1, d):
            if abs(m[i, j]) > abs(m[j, j]):
                product = -product
                for c in range(j, d):
                    m[i, c], m[j, c] = m[j, c], m[i, c]
            if m[i, j] != 0:
                ratio = m[i, j] / m[j, j]
                for c in range(j + 1, d):
                    m[i, c] -= ratio * m[j, c]
        product *= m[j, j]
    return product


@kernel
def _volume(v: Floats, links: Ints, flags: Ints) -> float:
    """The volume, as a sum over cones from the first vertex of each face to the face's own facets.

    A row of `flags` is a chain of ever smaller faces at a vertex, each given by the bit mask of the
    facets that it lies on, and then the chain's orientation.
    """
    count, d = v.shape
    size = count << d + 1
    names, first = np.empty(size, np.int64), np.full(size, -1)
    name, apex, simplex = np.zeros(1 << d, np.int64), np.zeros(1 << d, np.int64), np.empty((d, d))
    total = 0.0
    for i in range(count):
        for j in range(d):  # a face's name is a 64-bit hash of its facets
            code = (links[i, j] + 1) * 0x2545F4914F6CDD1D
            code = (code ^ code >> 29) * 0x5851F42D4C957F2D
            for face in range(1 << j, 2 << j):
                name[face] = name[face - (1 << j)] + (code ^ code >> 32)
                place = name[face] % size
                while first[place] >= 0 and names[place] != name[face]:
                    place = (place + 1) % size
                if first[place] < 0:
                    names[place], first[place] = name[face], i
                apex[face] = first[place]
        for flag in range(len(flags)):
            j = d
            while j > 0 and apex[flags[flag, j]] != apex[flags[flag, j - 1]]:
                j -= 1
            if j == 0:
                for j in range(d):
                    for c in range(d):
                        simplex[j, c] = v[apex[flags[flag, j + 1]], c] - v[0, c]
                total += links[i, 3 * d] * flags[flag, d + 1] * _determinant(simplex)
    return abs(total) / len(flags)


@kernel
def measure(a: Floats, b: Floats, box: Floats, walls: Floats, flags: Ints) -> tuple[float, float]:
    """The volume and diameter of the part of `box` with a·x <= b.

    `walls` is the box with a far wall for each infinite side. A part that meets one is unbounded.
    """
    d = box.shape[1]
    tight = walls.copy()
    lo, hi = tight[0], tight[1]
    loose = True
    while loose:  # close in on the cell, since rounding is relative to the box
        v = _clip(a, b, lo, hi, _SLACK)[0]
        loose = unbounded = False
        for j in range(d):
            half = (hi[j] - lo[j]) / 2
            if not (len(v) and half > _NO_WIDTH):
                return 0.0, 0.0
            least, most = 1.0, -1.0
            for i in range(len(v)):
                least, most = min(least, v[i, j]), max(most, v[i, j])
            lo[j] += max(least + 1 - _SLACK, 0.0) * half
            hi[j] += min(most - 1 + _SLACK, 0.0) * half
            loose |= hi[j] - lo[j] < _ZOOM * 2 * half
            for side in range(2):
                unbounded |= tight[side, j] == walls[side, j] != box[side, j]
    if unbounded:
        return np.inf, np.inf
    v, links, solid = _clip(a, b, lo, hi, 0.0)
    if not solid:
        return 0.0, 0.0

    volume, widest = _volume(v, links, flags), 0.0
    for j in range(d):
        volume *= (hi[j] - lo[j]) / 2
    for i in range(len(v)):
        for other in range(i):
            square = 0.0
            for j in range(d):
                square += ((v[i, j] - v[other, j]) * (hi[j] - lo[j]) / 2) ** 2
            widest = max(widest, square)
    return volume, np.sqrt(widest)
