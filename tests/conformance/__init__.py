"""The official conformance suite, TypeScript clients and Inspector, run against real servers."""
