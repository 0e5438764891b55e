"""Who is who. Every command that needs to know asks `People`."""

from tokengrader.people.identity import Person
from tokengrader.people.ownership import People

__all__ = ["People", "Person"]
