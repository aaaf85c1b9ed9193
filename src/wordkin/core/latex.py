"""Escaping text for LaTeX."""

_ESCAPES = str.maketrans(
    {c: f"\\{c}" for c in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "*": "{*}"}
    | {"±": r"$\pm$", "–": "--"}
    | {chr(code): " " for code in [*range(32), *range(127, 160)]}  # TeX stops at these
)

# Begins a file that is not all ASCII: pdfLaTeX stops at letters such as α, ę and ж.
UNICODE_NOTE = r"""% Compile with lualatex, with these lines in the preamble. Any font that
% has the words' letters will do; one that lacks a letter gives a warning.
%   \usepackage{fontspec}
%   \setmainfont{DejaVu Serif}
%   \tracinglostchars=2
"""


def escape(text: str) -> str:
    """Write any text as LaTeX that prints it."""
    return text.translate(_ESCAPES)
