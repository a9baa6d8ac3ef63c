"""Filling in the HTML templates. Every value is escaped, so users' text stays text."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from wordguess.agents.support.tables import Table


def render(template: str, values: Mapping[str, object]) -> str:
    import jinja2  # Slow to import, and most commands make no page.

    loader = jinja2.FileSystemLoader(Path(__file__).with_name("templates"))
    templates = jinja2.Environment(
        loader=loader, autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True
    )
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return templates.get_template(template).render(values)


def tables_html(sections: Iterable[str | Table]) -> str:
    return render("tables.html", {"sections": sections})
