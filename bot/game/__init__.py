"""The rules of Pstro!: frozen values and pure functions, with no I/O, clock or Discord."""
