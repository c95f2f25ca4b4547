"""Biseo beside google-adk and LangGraph: `python -m bench.peers --help`. Linux only."""
