"""Say what the selection, or the board, does in each rule that differs by one number of neighbours."""

import re

pattern = board.selected if board.selection else board.pattern
if not (rule := re.fullmatch(r"B([0-8]*)/S([0-8]*)", board.rule)):
    raise SystemExit("This needs an endless board and a rule such as B3/S23.")
births, survivals = map(set, rule.groups())

neighbours = [(births ^ {count}, survivals) for count in "12345678"]
neighbours += [(births, survivals ^ {count}) for count in "012345678"]
for birth, survival in neighbours:
    name = f"B{''.join(sorted(birth))}/S{''.join(sorted(survival))}"
    print(f"{name:<12}", lifelab.classify(pattern.with_rule(name), max_generations=300).summary)
