"""The API that the benchmarks call: one model of eleven fields, behind many routes."""
