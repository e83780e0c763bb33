"""Classify tables in which the class that matters is rare, in scikit-learn's way."""

import lazy_loader

# The names are in __init__.pyi. Loading them on first use spares the `evenhand` command the second
# that scikit-learn takes to import.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
