"""Questions into cited, executed programs: a supervisor, an extractor, a calculator and a validator."""
