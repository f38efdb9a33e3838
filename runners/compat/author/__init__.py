"""Authors propose C++; only the verifier accepts it."""
