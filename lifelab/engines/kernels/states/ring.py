"""The ring: the cells just off the joined edges of a grid, which stand for those across the edge."""

from lifelab.engines.kernels.intrinsics import Pointer, count_bits, inlined, record_at


@inlined
def _locate(address: int, side: int) -> tuple[int, int, int]:
    """The tile, x and y of the cell at an address."""
    shift = count_bits(side - 1)
    return address >> (2 * shift), address & (side - 1), (address >> shift) & (side - 1)


@inlined
def fill_ring(cells: Pointer, boxes: Pointer, ring: Pointer, run_count: int, side: int, notes_changes: bool) -> None:
    """Copy into the runs of cells just off a joined edge those that they stand for."""
    for index in range(run_count):
        run = record_at(ring, index)
        address, source, length = run.address, run.source, run.length
        # Most runs are a single cell, which need not pay for starting a vectorised loop.
        cells[address] = cells[source]
        for x in range(1, length):
            cells[address + x] = cells[source + x]
        tile, x, y = _locate(source, side)
        changed = record_at(boxes, tile)
        if notes_changes and changed.left < x + length and x < changed.right and changed.top <= y < changed.bottom:
            tile, x, y = _locate(address, side)
            box = record_at(boxes, tile)
            if not box.right:
                box.left, box.top, box.bottom = x, y, 0
            box.left, box.top = min(box.left, x), min(box.top, y)
            box.right, box.bottom = max(box.right, x + length), max(box.bottom, y + 1)


@inlined
def clear_ring(present: Pointer, following: Pointer, ring: Pointer, run_count: int) -> None:
    for index in range(run_count):
        run = record_at(ring, index)
        first, end = run.address, run.address + run.length
        present[first] = following[first] = 0
        for address in range(first + 1, end):
            present[address] = following[address] = 0
