"""Functions that draw a view on an area of the page. They keep nothing and change nothing else."""
