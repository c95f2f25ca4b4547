//! In-process models for Biseo: the matcher and the chat model.
