"""Jobs: read the facts, ask the core, apply its plan."""
