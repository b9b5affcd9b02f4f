"""The random numbers behind a forest's bags.

A project file holds a forest's seed and not its bags, so these numbers are part of the file format. For tree
i they are those of numpy 2's `default_rng(SeedSequence(seed, spawn_key=(i,)))`. They are made here because
numpy does not promise to keep them, and would hold the GIL for a third of the time that a small tree takes.
"""

from typing import Any

import numpy as np

from engine.arrays import Ints
from engine.instructions import at, upper_product
from engine.jit import bare_kernel, bare_subroutine

_MULTIPLIER = np.uint64(0x2360ED051FC65DA4), np.uint64(0x4385DF649FCCF645)
_LOW_HALF, _HALF = np.uint64(2**32 - 1), np.uint64(32)


def _hashed(words: Any, start: int, factor: int, done: int) -> Any:
    """SeedSequence's hash of each column of words. Its constant moves on with every word."""
    constants = np.array([start * factor ** (done + k) % 2**32 for k in range(words.shape[1] + 1)], np.uint32)
    words = (words ^ constants[:-1]) * constants[1:]
    return words ^ words >> 16


def streams(seed: int, trees: Ints) -> Ints:
    """For each of these trees, the four words that SeedSequence would start its generator from."""
    hashed_so_far = 4 * max((int(seed).bit_length() + 31) // 32, 4)
    keys = _hashed(np.tile(trees.astype(np.uint32)[:, None], 4), 0x43B0D7E5, 0x931E8875, hashed_so_far)
    pools = np.random.SeedSequence(seed).pool * np.uint32(0xCA01F9DD) - keys * np.uint32(0x4973F715)
    halves = _hashed(np.tile(pools ^ pools >> 16, 2), 0x8B51F9DD, 0x58F38DED, 0).astype(np.uint64)
    return halves[:, ::2] | halves[:, 1::2] << _HALF


@bare_subroutine
def _plus(first: Any, second: Any) -> Any:
    """A number of 128 bits is a pair, with the upper word first."""
    low = first[1] + second[1]
    return first[0] + second[0] + at(low < second[1]), low


@bare_subroutine
def _next(state: Any, step: Any) -> Any:
    """PCG64's next state, and its output."""
    high = state[0] * _MULTIPLIER[1] + state[1] * _MULTIPLIER[0] + upper_product(state[1], _MULTIPLIER[1])
    state = _plus((high, state[1] * _MULTIPLIER[1]), step)
    folded, turn = state[0] ^ state[1], state[0] >> at(58)
    return state, folded >> turn | folded << (at(64) - turn & at(63))


@bare_kernel
def bootstrap(streams: Ints, copies: Ints, following: Ints) -> None:
    """Count in `copies`, by tree and row, a draw with replacement. `following` gets the words after it."""
    rows = at(copies.shape[1])
    biased = (at(1) << _HALF) % rows
    for tree in range(len(streams)):
        words, own = streams[tree], copies[tree]
        step = words[2] << at(1) | words[3] >> at(63), words[3] << at(1) | at(1)
        state, _ = _next(_plus((words[0], words[1]), step), step)
        wanted = len(own)
        if wanted == 1:
            own[0], wanted = 1, 0
        while wanted:
            state, word = _next(state, step)
            for half in (word & _LOW_HALF, word >> _HALF):
                if wanted and half * rows & _LOW_HALF >= biased:
                    own[half * rows >> _HALF] += 1
                    wanted -= 1
        for k in range(following.shape[1]):
            state, following[tree, k] = _next(state, step)
