"""Any text, as LaTeX that prints it."""

_SPELLINGS = str.maketrans(
    {c: f"\\{c}" for c in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "*": "{*}"}
    | {"±": r"$\pm$", "ρ": r"$\rho$", "τ": r"$\tau$", "σ": r"$\sigma$", "–": "--"}
)


def escape(text: str) -> str:
    return text.translate(_SPELLINGS)
