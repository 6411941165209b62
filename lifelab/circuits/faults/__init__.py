"""Finding where a circuit breaks, or proving that it works. No intact copy of it is needed.

`checker.py` takes the steps in turn. The board is sorted into pieces and parts (`layout.py`), and run until it repeats
or is wrecked (`fate.py`). Its first lasting damage is then found to the generation (`damage.py`). Last, its signals
are watched up to that time (`traffic.py`), since one of them may have gone astray earlier (`strays.py`).
"""
