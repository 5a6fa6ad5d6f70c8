from .cli import gust

gust()
