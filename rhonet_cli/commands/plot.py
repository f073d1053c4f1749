import click


@click.group()
def plot() -> None:
    """Draw a result as PNG, SVG or PDF. Needs the extra 'plot'."""
