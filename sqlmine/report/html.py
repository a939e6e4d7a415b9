"""The HTML report, and the summary that a notebook shows."""

import gzip
import json
from base64 import b64encode
from dataclasses import asdict
from importlib.resources import files
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from sqlmine.formatting import format_count, format_percent
from sqlmine.report import graph, wording
from sqlmine.report.content import ReportContent, fetch_content, is_format_1
from sqlmine.report.summary import Summary
from sqlmine.store.export import stage_output_file
from sqlmine.store.rows import FORMULA
from sqlmine.store.stored_run import StoredRun

_TEMPLATES = Environment(
    loader=PackageLoader("sqlmine.report", "page"), autoescape=True, undefined=StrictUndefined
)
_TEMPLATES.filters |= {
    "counted": format_count,
    "integer": wording.format_integer,
    "join_words": wording.join_words,
    "percent": format_percent,
    "ratio": wording.format_ratio,
    "share": wording.format_share,
}


def write_report(run: StoredRun, path: Path) -> None:
    with stage_output_file(run, path, (".html", ".htm")) as staged_file:
        staged_file.write_text(render_report(fetch_content(run)), encoding="utf-8")


def render_notebook_html(run: StoredRun) -> str:
    return _TEMPLATES.get_template("notebook.html").render(summary=Summary(run))


def render_report(content: ReportContent) -> str:
    from plotly.offline import get_plotlyjs

    row = content.run.row
    terms = wording.ATTRIBUTE_TERMS if content.is_attribute_table else wording.BASKET_TERMS
    context = {
        "content": content,
        "run": row,
        "is_format_1": is_format_1(content.run),
        "terms": terms,
    }
    # The templates share one instance of the macros, which read the context.
    macros = _TEMPLATES.get_template("macros.html").make_module(context)
    return _TEMPLATES.get_template("report.html").render(
        **context,
        macros=macros,
        summary=Summary(content.run),
        title=row["name"] or Path(row["source"]).name,
        clusters=graph.build_clusters(content.graph_links, content.items),
        line_height=graph.LINE_HEIGHT,
        font_size=graph.FONT_SIZE,
        import_map=_build_import_map(),
        script_data=_compress(_build_script_data(content, terms, macros)),
        plotly=_compress(get_plotlyjs()),
    )


def _build_script_data(content: ReportContent, terms: wording.Terms, macros: Any) -> str:
    """Return the JSON that scripts/data.js reads."""
    tables = {
        "substitutes": (content.substitutes, macros.substitute_row),
        "bundles": (content.bundles, macros.bundle_row),
        "trends": (content.trends, macros.trend_row),
    }
    values = {
        "terms": asdict(terms),
        "basket_count": content.run.row["basket_count"],
        "min_count": content.run.row["min_count"],
        "control_names": content.control_names,
        "formula_pattern": FORMULA.pattern,
        "items": list(content.items.values()),
        # An item's page shows the same table rows as the overview.
        "table_rows": {
            name: [{"items": each["items"], "html": render_row(each)} for each in records]
            for name, (records, render_row) in tables.items()
        },
    }
    members = {name: json.dumps(value) for name, value in values.items()} | content.json_tables
    return "{" + ",".join(f'"{name}":{value}' for name, value in members.items()) + "}"


def _build_import_map() -> dict[str, dict[str, str]]:
    """Map each script's name to a data URL, so that ES modules load from the one file."""
    scripts = sorted((files("sqlmine.report") / "page" / "scripts").iterdir(), key=str)
    prefix = "data:text/javascript;base64,"
    return {
        "imports": {each.name: prefix + b64encode(each.read_bytes()).decode() for each in scripts}
    }


def _compress(text: str) -> str:
    return b64encode(gzip.compress(text.encode(), compresslevel=6, mtime=0)).decode()
