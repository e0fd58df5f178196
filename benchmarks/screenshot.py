"""Render a JSON report in Chromium, for the README: ``python benchmarks/screenshot.py REPORT.json``."""

import argparse
import shutil
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

from mcpguard.errors import MCPGuardError
from mcpguard.report.document import load_report
from mcpguard.report.formats import render


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("report", type=Path)
    parser.add_argument("--output", type=Path, default=Path(__file__).parents[1] / "docs" / "report.png")
    parser.add_argument("--theme", choices=("light", "dark"), default="light")
    parser.add_argument("--width", type=int, default=1240)
    parser.add_argument("--height", type=int, default=1400)
    arguments = parser.parse_args()
    try:
        html = render(load_report(arguments.report), "html")
    except MCPGuardError as error:
        sys.exit(str(error))
    chromium = shutil.which("chromium") or sys.exit("This needs chromium on PATH.")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        viewport = {"width": arguments.width, "height": arguments.height}
        page = browser.new_page(viewport=viewport, color_scheme=arguments.theme)
        page.set_content(html)
        page.screenshot(path=arguments.output)
        browser.close()
    print(arguments.output)


if __name__ == "__main__":
    main()
