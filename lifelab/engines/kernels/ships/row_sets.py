"""Sets of rows: those that can lie below two others, and those that the middle one can then become."""

from typing import Any

from llvmlite import ir
from numba import types

from lifelab.engines.kernels.intrinsics import (
    I32,
    I64,
    Pointer,
    called,
    inlined,
    load_as,
    lowest_bit,
    offset,
    operation,
    signed,
    store_at,
    without_lowest_bit,
)
from lifelab.engines.kernels.ships.layout import (
    FORBIDDEN,
    GROUP_INDEX_BITS,
    KEY_BITS_PER_GROUP,
    LOW_GROUPS,
    WORDS_PER_VECTOR,
    ResultCache,
    Search,
    Tables,
)

_VECTOR = ir.VectorType(I64, WORDS_PER_VECTOR)
_GROUP_INDEX_MASK = (1 << GROUP_INDEX_BITS) - 1
# Where the middle row lies in a key, from the row above.
_MIDDLE_SHIFT = 2
# An odd number with well-mixed bits, which spreads pairs over the cache.
_CACHE_FACTOR = 0x9E3779B1
# Making a set of results takes about as long as this many look-ups for each of its words.
_LOOKUPS_PER_WORD = 8


@operation(types.void)
def _fill_vector(builder: Any, address: Any, word: Any) -> None:
    first = builder.insert_element(_VECTOR(None), word, I32(0))
    store_at(builder, address, builder.shuffle_vector(first, first, ir.VectorType(I32, WORDS_PER_VECTOR)(None)))


@operation(types.void)
def _join_vector(builder: Any, target: Any, source: Any) -> None:
    store_at(builder, target, builder.or_(load_as(builder, target, _VECTOR), load_as(builder, source, _VECTOR)))


@operation(types.void)
def _intersect_vectors(builder: Any, target: Any, *sources: Any) -> None:
    common = load_as(builder, sources[0], _VECTOR)
    for source in sources[1:]:
        common = builder.and_(common, load_as(builder, source, _VECTOR))
    store_at(builder, target, common)


@operation(types.int64)
def _overlapping_words(builder: Any, first: Any, second: Any) -> Any:
    """A bit for each word in which two vectors have a bit in common."""
    common = builder.and_(load_as(builder, first, _VECTOR), load_as(builder, second, _VECTOR))
    overlaps = builder.icmp_unsigned("!=", common, _VECTOR(None))
    return builder.zext(builder.bitcast(overlaps, ir.IntType(WORDS_PER_VECTOR)), I64)


# Most searches have sets of one vector, so each of the next functions takes the first outside its loop.


@inlined
def fill_set(tables: Tables, row_set: Pointer, word: int) -> None:
    _fill_vector(row_set, word)
    start = WORDS_PER_VECTOR
    while start < tables.set_words:
        _fill_vector(offset(row_set, start), word)
        start += WORDS_PER_VECTOR


@inlined
def join_set(tables: Tables, target: Pointer, source: Pointer) -> None:
    _join_vector(target, source)
    start = WORDS_PER_VECTOR
    while start < tables.set_words:
        _join_vector(offset(target, start), offset(source, start))
        start += WORDS_PER_VECTOR


@inlined
def copy_set(tables: Tables, target: Pointer, source: Pointer) -> None:
    fill_set(tables, target, 0)
    join_set(tables, target, source)


@inlined
def _words_overlapping(tables: Tables, vector: Pointer, row_set: Pointer) -> int:
    words = _overlapping_words(vector, row_set)
    start = WORDS_PER_VECTOR
    while start < tables.set_words:
        words |= _overlapping_words(vector, offset(row_set, start)) << start
        start += WORDS_PER_VECTOR
    return words


@inlined
def key_of(tables: Tables, above: int, middle: int) -> int:
    return tables.row_keys[above] | tables.row_keys[middle] << _MIDDLE_SHIFT


@inlined
def _group_entry(key: int, group: int) -> int:
    return key >> KEY_BITS_PER_GROUP * group & _GROUP_INDEX_MASK


@inlined
def _low_group(tables: Tables, key: int, group: int) -> Pointer:
    return offset(tables.low_groups, WORDS_PER_VECTOR * (group << GROUP_INDEX_BITS | _group_entry(key, group)))


@inlined
def _high_group(tables: Tables, key: int, group: int) -> int:
    return signed(tables.high_groups[group << GROUP_INDEX_BITS | _group_entry(key, LOW_GROUPS + group)])


@inlined
def find_third_rows(search: Search, pair_key: int, result: int, allowed: Pointer) -> int:
    """Find the allowed rows that, below a pair, give the result. Gives a bit for each word of their set that has any.

    The low groups bind every vector of the set alike, and the high ones keep or drop whole words. So one vector, which
    is left in the scratch space for `third_rows_in`, and those bits stand for the set at any width.
    """
    tables = search.tables
    key = pair_key | tables.result_keys[result]
    vector = search.outlooks.vector
    _intersect_vectors(
        vector,
        _low_group(tables, key, 0),
        _low_group(tables, key, 1),
        _low_group(tables, key, 2),
        _low_group(tables, key, 3),
    )
    words = _words_overlapping(tables, vector, allowed)
    words &= _high_group(tables, key, 0)
    if tables.set_words > WORDS_PER_VECTOR:
        words &= _high_group(tables, key, 1) & _high_group(tables, key, 2)
    return words


@inlined
def third_rows_in(search: Search, allowed: Pointer, word: int) -> int:
    """One word of the set that `find_third_rows` has found."""
    return signed(search.outlooks.vector[word & WORDS_PER_VECTOR - 1] & allowed[word])


@inlined
def list_third_rows(search: Search, above: int, middle: int, result: int, allowed: Pointer, listed: Pointer) -> int:
    """List the allowed rows that, below two others, give the result. Gives their number."""
    words = find_third_rows(search, key_of(search.tables, above, middle), result, allowed)
    count = 0
    while words:
        word = lowest_bit(words)
        words = without_lowest_bit(words)
        rows = third_rows_in(search, allowed, word)
        while rows:
            listed[count] = 64 * word + lowest_bit(rows)
            rows = without_lowest_bit(rows)
            count += 1
    return count


@called
def _make_results(tables: Tables, cache: ResultCache, above: int, middle: int, results: Pointer) -> None:
    """Build the results a cell at a time, in four sets: one for each state of the last two cells of the third row."""
    stride = tables.set_words
    old = cache.partial_sets
    new = offset(old, 4 * stride)
    for last_cells in range(4):
        old[last_cells * stride] = 1
    for cell in range(tables.width + 1):
        words = max(1 << cell >> 6, 1)
        for word in range(min(2 * words, stride)):
            for last_cells in range(4):
                new[last_cells * stride + word] = 0
        states = offset(tables.cell_rules, cell << 9 | (above << 1 >> cell & 7) << 6 | (middle << 1 >> cell & 7) << 3)
        for below in range(8):
            if states[below] != FORBIDDEN:
                # A live cell adds this much to each result.
                shift = signed(states[below]) << cell
                source = offset(old, (below & 3) * stride)
                target = offset(new, (below >> 1) * stride + (shift >> 6))
                for word in range(words):
                    target[word] = signed(target[word]) | signed(source[word]) << (shift & 63)
        old, new = new, old
    copy_set(tables, results, old)
    cache.effort.lookups_left -= _LOOKUPS_PER_WORD * stride


@inlined
def results_of(search: Search, above: int, middle: int) -> Pointer:
    """All that the middle row can become. The set is good only until the next one is asked for."""
    tables = search.tables
    cache = search.cache
    pair = signed(above) << tables.width | signed(middle)
    # The bits of a pair that its place has no room for are mixed into the others.
    place = (pair ^ (pair >> cache.place_bits) * _CACHE_FACTOR) & (1 << cache.place_bits) - 1
    results = offset(cache.sets, place * tables.set_words)
    if cache.pairs[place] != pair + 1:
        cache.pairs[place] = pair + 1
        _make_results(tables, cache, signed(above), signed(middle), results)
    return results
