"""How likely a first answer is to be right (Ĉ), and the threshold above which it is trusted."""

import romulus.compatibility  # noqa: F401
