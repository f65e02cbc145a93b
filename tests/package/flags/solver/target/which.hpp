#error "A source's include directories come before its target's."
