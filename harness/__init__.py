"""Simulated Discords and scripted players, for tests, benchmarks and scripts alike. Not in the wheel."""
