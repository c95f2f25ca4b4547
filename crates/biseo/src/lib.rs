//! A runtime for AI agents that change real data: the model proposes, code decides, a person confirms.
