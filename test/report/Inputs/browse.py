"""Opens a report in headless Chromium, and prints how its missed cells appear."""

import html
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

PROBE = """<script>
const lines = [];
for (const title of document.querySelectorAll('.map title')) {
  if (title.textContent != 'missed') continue;
  const cell = title.nextElementSibling;
  cell.scrollIntoView({block: 'center'});
  const box = cell.getBoundingClientRect();
  const top = document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2);
  const paint = document.querySelector(cell.getAttribute('fill').slice(4, -1));
  lines.push(`missed: ${Math.round(box.width)} x ${Math.round(box.height)} pixels, ` +
             `${top == cell ? 'on top' : 'hidden'}, in a ${paint?.tagName}`);
}
const page = document.documentElement;
lines.push(`${performance.getEntriesByType('resource').length} requests, ` +
           `${page.scrollWidth > page.clientWidth ? 'some' : 'no'} sideways scrolling`);
document.body.textContent = lines.join('\\n');
</script>"""

FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
--disable-component-update --disable-sync --window-size=1280,900 --dump-dom""".split()

with tempfile.TemporaryDirectory() as folder:
    # The report forbids scripts, so the probe goes into a copy that allows it.
    page = Path(folder, "page.html")
    report = Path(sys.argv[1]).read_text()
    page.write_text(report.replace("default-src 'none'", "script-src 'unsafe-inline'") + PROBE)
    as_root = ["--no-sandbox"] if os.geteuid() == 0 else []
    browser = subprocess.run(
        ["chromium", *FLAGS, *as_root, f"--user-data-dir={folder}/profile", page.as_uri()],
        env={**os.environ, "HOME": folder},
        stdout=subprocess.PIPE,
        text=True,
        timeout=120,
        check=True,
    )
print(html.unescape(re.split("</?body>", browser.stdout)[1]))
