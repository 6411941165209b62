# The quick checks of .ci/run, at the versions in uv.lock. Install the hook with `uvx pre-commit install`.
repos:
  - repo: local
    hooks:
      - {id: ruff, name: ruff, language: system, entry: uv run --locked ruff check --fix, types: [python]}
      - {id: format, name: ruff format, language: system, entry: uv run --locked ruff format, types: [python]}
      - {id: mypy, name: mypy, language: system, entry: uv run --locked mypy, types: [python], pass_filenames: false}
      - id: imports
        name: import-linter
        language: system
        entry: uv run --locked lint-imports
        types: [python]
        pass_filenames: false
