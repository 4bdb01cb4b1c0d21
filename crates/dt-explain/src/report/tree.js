"use strict";

// Nodes are in reading order, so a parent comes before its children. They sit in a flat grid,
// a column for each depth and a parent level with its first child: nothing nests or recurses,
// and folding never moves the node that was clicked.

const byId = (id) => document.getElementById(id);
const trees = JSON.parse(byId("data").textContent);
// How far below a node's top its branches meet it: the centre of its toggle.
const JOINT = 29;
const BEND = 12;
let tree, chosen;

// Strings among the children become text nodes, never markup.
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

function replaceChildren(parent, children) {
  parent.replaceChildren();
  for (const child of children) parent.append(child);
}

function painted(className, colour) {
  const made = element("i", className);
  made.style.background = colour;
  return made;
}

function bar(node) {
  const parts = node.bar.map(([colour, share]) => {
    const part = painted("", colour);
    part.style.width = `${100 * share}%`;
    return part;
  });
  return element("span", "bar", ...parts);
}

function makeBox(node) {
  const verdict = element("small", "", element("b", "", node.prediction), ` (${node.support})`);
  const card = element("button", "card", element("span", "", node.branch ?? tree.target));
  card.append(bar(node), verdict);
  if (node.hidden) card.append(element("small", "", `… ${node.hidden}`));
  card.onclick = () => choose(node);
  const box = element("div", `node${node.leaf ? " leaf" : ""}${node.hidden ? " cut" : ""}`, card);
  if (node.tint) {
    const [colour, opacity] = node.tint;
    card.style.background = `color-mix(in srgb, ${colour} ${100 * opacity}%, #fff)`;
    if (node.leaf) card.style.borderColor = colour;
  }
  if (!node.leaf && !node.hidden) {
    node.toggle = box.appendChild(element("button", "toggle"));
    node.toggle.ariaLabel = "Branches";
    node.toggle.onclick = () => {
      node.open = !node.open;
      draw();
      node.toggle.focus({ preventScroll: true });
      if (node.open) node.box.nextSibling.scrollIntoView({ block: "nearest", inline: "nearest" });
    };
  }
  return box;
}

// From a node up to the root.
function pathTo(node) {
  const path = [];
  for (let at = node; at; at = at.up) path.push(at);
  return path;
}

function draw() {
  const shown = tree.nodes.filter((node) => (node.shown = !node.up || (node.up.shown && node.up.open)));
  let row = 0;
  shown.forEach((node, index) => {
    if (!node.up || node.up !== shown[index - 1]) row += 1;
    node.box ??= makeBox(node);
    node.box.style.gridArea = `${row} / ${node.depth + 1}`;
    if (node.toggle) {
      node.toggle.textContent = node.open ? "−" : "+";
      node.toggle.ariaExpanded = node.open;
    }
  });
  replaceChildren(byId("nodes"), shown.map((node) => node.box));
  drawBranches();
}

function drawBranches() {
  const onPath = new Set(pathTo(chosen));
  const children = tree.nodes.filter((node) => node.shown && node.up);
  // The chosen path is drawn last, on top.
  children.sort((a, b) => onPath.has(a) - onPath.has(b));
  const paths = children.map((node) => {
    const [from, to] = [node.up.box, node.box];
    const [start, end] = [from.offsetTop + JOINT, to.offsetTop + JOINT];
    const trunk = to.offsetLeft - 2 * BEND;
    const drop = end > start ? `H${trunk}V${end - BEND}q0 ${BEND} ${BEND} ${BEND}` : "";
    const path = document.createElementNS(byId("branches").namespaceURI, "path");
    path.setAttribute("d", `M${from.offsetLeft + from.offsetWidth} ${start}${drop}H${to.offsetLeft}`);
    path.setAttribute("stroke-width", node.stroke);
    path.classList.toggle("chosen", onPath.has(node));
    return path;
  });
  replaceChildren(byId("branches"), paths);
}

function choose(node) {
  chosen?.box.firstChild.removeAttribute("aria-current");
  chosen = node;
  node.box.firstChild.ariaCurrent = "true";
  replaceChildren(byId("details"), details(node));
  drawBranches();
}

function details(node) {
  const parts = [
    element("h2", "", `${tree.target} = ${node.prediction}`),
    element("p", "", node.support),
  ];
  // A column's last test on the path carries all of its earlier ones.
  const clauses = new Map(pathTo(node).reverse().slice(1).map((at) => [at.column, at.merged]));
  const list = element("ul");
  for (const clause of clauses.values()) list.append(element("li", "", clause));
  if (clauses.size) parts.push(element("h3", "", "Rows that come here"), list);

  const classes = node.classes.map(([colour, name, ...numbers]) => {
    const cells = numbers.map((number) => element("td", "", number));
    return element("tr", "", element("th", "", painted("swatch", colour), name), ...cells);
  });
  if (classes.length) parts.push(element("h3", "", `Training ${tree.amount}`), element("table", "", ...classes));

  const facts = { number: node.id, depth: node.depth, impurity: node.impurity, "not shown": node.hidden };
  const rows = Object.entries(facts)
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => element("tr", "", element("th", "", name), element("td", "", value)));
  parts.push(element("h3", "", node.leaf ? "Leaf" : "Node"), element("table", "", ...rows));
  if (!node.up) parts.push(element("p", "", "Click any node for its details."));
  return parts;
}

function unfoldTo(depth) {
  for (const node of tree.nodes) node.open = node.depth < depth;
  draw();
}

function show(index) {
  tree = trees[index];
  for (const node of tree.nodes) {
    node.up = tree.nodes[node.parent];
    node.depth = node.up ? node.up.depth + 1 : 0;
  }
  const entry = ([colour, name]) => element("li", "", painted("swatch", colour), name);
  replaceChildren(byId("legend"), tree.legend.map(entry));
  byId("note").textContent = tree.note;
  const view = byId("window");
  const overflows = () => view.scrollWidth > view.clientWidth;
  byId("viewer").className = "";
  // A large tree starts with no more depth than there is room for. For a small one, room is made.
  let depth = tree.open ?? Infinity;
  do unfoldTo(depth);
  while (tree.open && overflows() && --depth > 0);
  if (!tree.open && overflows()) byId("viewer").className = "tight";
  choose(tree.nodes[0]);
  view.scrollTo(0, 0);
}

const picker = byId("picker");
picker?.addEventListener("change", () => show(picker.selectedIndex));
byId("unfold").onclick = () => unfoldTo(Infinity);
byId("fold").onclick = () => unfoldTo(1);
show(0);
new ResizeObserver(drawBranches).observe(byId("nodes"));
