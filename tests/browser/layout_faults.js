([boxes, nested]) => {
  const SLACK = 0.5;
  const all = (selector) => {
    const found = [...document.querySelectorAll(selector)];
    if (!found.length) throw new Error(`nothing matches ${selector}`);
    return found.map((node) => ({ node, at: node.getBoundingClientRect() }));
  };
  const faults = [];
  all(boxes).forEach((a, index, others) => {
    for (const b of others.slice(0, index)) {
      const across = Math.min(a.at.right, b.at.right) - Math.max(a.at.left, b.at.left);
      const down = Math.min(a.at.bottom, b.at.bottom) - Math.max(a.at.top, b.at.top);
      if (across > SLACK && down > SLACK) {
        faults.push(`${a.node.textContent} overlaps ${b.node.textContent}`);
      }
    }
  });
  for (const [inner, outer] of nested) {
    for (const { node, at } of all(inner)) {
      const parent = node.parentElement.closest(outer);
      // An SVG group grows with its text, so its frame is measured.
      const around = (parent.matches("g") ? parent.firstChild : parent).getBoundingClientRect();
      const beyond = [
        around.left - at.left,
        around.top - at.top,
        at.right - around.right,
        at.bottom - around.bottom,
      ];
      if (Math.max(...beyond) > SLACK) faults.push(`${node.textContent} leaves its ${outer}`);
    }
  }
  return faults;
}
