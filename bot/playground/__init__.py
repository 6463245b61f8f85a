"""The real bot, a stand-in for GitHub, and people to talk to it, all on this machine."""
