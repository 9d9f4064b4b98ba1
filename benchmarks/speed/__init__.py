"""Speed and memory on a CPU, as Markdown. Run it on a quiet machine; it takes about 20 minutes.

    python -m benchmarks.speed [--irc FOLDER] [--glozz FOLDER] [--only SECTION] [--scale 0.01]

It reads the corpora `stac` and `irc` from `corpus/`, and the trained pipelines `accurate`,
`bertline` and `deep-sequential` from `training/stac/`. The workflow in `project.yml` makes them.
"""
