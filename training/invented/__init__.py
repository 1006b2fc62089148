"""Invented sources whose every figure is known, and the words in which people speak of them."""
