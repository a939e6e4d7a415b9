"""The graph is legible, and each name leads to its item."""

from itertools import combinations

import pytest
from browsers import DESKTOP, PHONE

MIN_TEXT_HEIGHT = 10
NODES = """[...document.querySelectorAll("#graph svg a")].map((node) => ({
    name: node.ariaLabel,
    code: new URLSearchParams(node.getAttribute("href").split("?")[1]).get("item"),
    text: [...node.querySelectorAll("text")].map((line) => line.textContent).join(""),
    box: node.querySelector("rect").getBoundingClientRect().toJSON(),
    lines: [...node.querySelectorAll("text")].map((line) => line.getBoundingClientRect().toJSON()),
}))"""


def has_overlap(a, b):
    return (
        a["left"] < b["right"]
        and b["left"] < a["right"]
        and a["top"] < b["bottom"]
        and b["top"] < a["bottom"]
    )


@pytest.mark.parametrize("size", [DESKTOP, PHONE], ids=["desktop", "phone"])
@pytest.mark.parametrize("name", ["shop", "retail", "vote", "markup"])
def test_labels_are_whole_distinct_and_do_not_overlap(page, request, name, size):
    report = request.getfixturevalue(f"{name}_report")
    page.open_report(report.path, "#graph", size)
    nodes = page.evaluate(NODES)
    labels = {item["item"]: item["label"] for item in report.result.items.to_pylist()}
    assert len({node["text"] for node in nodes}) == len(nodes) > 5
    for node in nodes:
        assert "".join(labels[node["code"]].split()) in "".join(node["text"].split())
        for line in node["lines"]:
            assert node["box"]["left"] <= line["left"] < line["right"] <= node["box"]["right"]
            assert line["height"] >= MIN_TEXT_HEIGHT
    assert not any(has_overlap(a["box"], b["box"]) for a, b in combinations(nodes, 2))


def test_clusters_hold_the_planted_links_and_no_background(page, shop_report):
    page.open_report(shop_report.path, "#graph")
    clusters = page.evaluate(
        """[...document.querySelectorAll("#graph svg")].map(
            (svg) => [...svg.querySelectorAll("a")].map((node) => node.ariaLabel).sort())"""
    )
    assert ["Cola", "Crisps", "Diet cola"] in clusters
    assert ["Refried beans", "Salsa", "Taco shells", "Taco spice"] in clusters
    assert not {"Carrier bag", "Newspaper", "Easter egg"} & {
        name for each in clusters for name in each
    }
    assert len(page.find_all("#graph path.instead")) == 2


def test_every_node_leads_to_a_page_with_a_link(page, retail_report):
    page.open_report(retail_report.path, "#graph")
    pages = page.evaluate(
        """(async () => {
            const pages = [];
            for (const node of document.querySelectorAll("#graph svg a")) {
                location.hash = node.getAttribute("href");
                await new Promise((resolve) => (onhashchange = resolve));
                const rows = document.querySelectorAll("#item-reliable td, #item-substitutes td");
                const heading = document.getElementById("item-name").textContent;
                pages.push([node.ariaLabel, heading, rows.length]);
            }
            return pages;
        })()"""
    )
    assert len(pages) > 30
    assert all(name == heading and cell_count for name, heading, cell_count in pages)
