"""The guided course: lessons as data, the checks of their answers, and how far the pupil has got."""
