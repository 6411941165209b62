"""Every search: how one is declared and run, and a folder for each. `registry` lists them."""
