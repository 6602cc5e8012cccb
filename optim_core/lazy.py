"""`cached_property` without its lock.

Python 3.11's holds one lock for all instances of a class, so one visitor's long computation would
stop everyone else's. At worst, two threads now compute the same value.
"""

import functools
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from functools import cached_property as cached_property
else:

    class cached_property(functools.cached_property):
        def __get__(self, instance: Any, owner: Any = None) -> Any:
            if instance is None:
                return self
            return vars(instance).setdefault(self.attrname, self.func(instance))
