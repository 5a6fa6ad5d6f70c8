"""From annotated calls to a cohort that statistics can trust."""
