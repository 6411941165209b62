"""Runs every pattern of the library, and writes the objects that it contains and makes into patterns/contents.tsv.

Run it after adding a pattern, or after a change to how objects are told apart.
"""

from lifelab.catalogue.library_contents import CONTENTS_PATH, contents_table


def main() -> None:
    CONTENTS_PATH.write_text(contents_table(), "utf-8", newline="")
    print(f"The contents are in {CONTENTS_PATH}")


if __name__ == "__main__":
    main()
