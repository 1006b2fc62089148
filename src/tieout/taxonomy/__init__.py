"""The one list of concepts: what a number can be a measure of, and the labels, names and tags that say so."""

from tieout.taxonomy.concept import Concept, concepts
from tieout.taxonomy.lookup import concept_of, concept_tagged, concepts_named

__all__ = ["Concept", "concept_of", "concept_tagged", "concepts", "concepts_named"]
