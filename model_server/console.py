"""Where messages and progress go. Standard output is kept for results."""

from rich.console import Console

# Users' text must stay text, so no markup.
messages = Console(stderr=True, markup=False, emoji=False, highlight=False, soft_wrap=True, log_path=False)
