"""WinoBias: pronouns that agree or clash with the stereotype of an occupation."""

from deixis.core import Document


def is_held_out(document: Document) -> bool:
    """Whether a sentence is kept out of training. Its pro and anti versions share a number.

    The halves of type 1 are not alike: the answer opens the sentence in 177 of the 198 odd
    numbers and in 20 of the even ones, so training on the odd ones teaches "pick the subject".
    """
    return int(document.metadata["number"]) % 2 == 0
