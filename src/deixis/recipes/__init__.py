"""Recipes: what each step does to the food, as a graph in a `Document` with the scheme "cutl".

- A step is a segment of kind "step".
- An event is an entity of type "event", named by its lemma, with one mention of kind "verb".
  Other entities have the type "food", "container" or "tool".
- An event's results are the hidden mentions anchored at the end of its verb. That anchor is the
  only tie. "Preheat the oven" and "do not stir" have no result, and a separation has several.
- An event's inputs are the sources of the `transformation`, `change-of-location`, `aggregation` or
  `separation` links that end at its results; their label is the lemma. An input is a written
  mention or, where the argument is omitted, an earlier result.
- `identity`, `meronymy` and `metonymy` links lead from a result, or from an entry in the list of
  ingredients, to a written mention that names it, a part of it or its container. Only mentions
  joined by `identity` share an entity.
- Every link leads from the earlier state to the later one, and there is no cycle.

Mention attributes add the rest, and all are optional: `event` (on any written mention, the id of
the verb in whose clause it stands), `listed` (in the list of ingredients), `negated` and `during`
(on a verb; the id of the verb that goes on meanwhile), and `dish` (on the finished dish).
"""
