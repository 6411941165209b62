"""Finding where a circuit breaks, or proving that it works. No intact copy of it is needed.

`checker.py` takes these steps in turn, and `report.py` puts its finding into words.

1. List the board's objects, parts and signals (`board/inventory.py`).
2. Run it until it is proved to repeat, or is wrecked (`judging/fate.py`).
3. Find its first lasting damage, to the generation (`judging/damage.py`).
4. Watch its signals up to that time (`judging/traffic.py`), since one may have gone astray earlier, and so be the cause
   (`judging/strays.py`).
5. If nothing is damaged, see whether a signal has been lost all the same (`judging/undamaged.py`).
"""
