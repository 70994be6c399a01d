"use strict";
// Draws one case, from the data that case_view.py writes. Users' text only ever becomes a text node.

const pool = JSON.parse(document.getElementById("data").textContent);
const listAt = (index) => (index === undefined ? [] : pool[index].map((item) => pool[item]));
const SYMBOLS = { true: "✓", false: "✕", "to check": "?", unknown: "?", "not needed": "–" };

function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  for (const child of children.flat()) if (child) element.append(child);
  return element;
}

function drawNode(index) {
  const [wording, value, stress, grounds, evidence, ...children] = pool[index];
  const [kind, text, id, place] = pool[wording];
  const where = [id, (text || !kind) && place].filter(Boolean).join(", ");
  const words = make(
    "div",
    "words",
    kind ? text && make("span", "", `${text.replace(/:$/, "")}:`) : make(stress ? "mark" : "span", "", text || id),
    kind && make("span", "kind", kind),
    stress && make("span", "stress", stress),
    where && make("span", "where", where),
    grounds && make("div", "grounds", evidence > 0 && make("span", "cite", String(evidence)), grounds),
  );
  const chip = make("span", `value ${value.replace(" ", "-")}`, `${SYMBOLS[value]} ${value}`);
  const below = children.length > 0 && make("ul", "", children.map(drawNode));
  return make("li", "", make("div", `node ${stress}`, chip, words), below);
}

const drawTree = (index) => index !== undefined && make("ul", "tree", drawNode(index));
const titled = (title, ...content) => make("section", "", make("h3", "", title), ...content);

function drawPiece([text, numbers]) {
  if (numbers.length === 0) return [text];
  const cites = numbers.filter(Boolean).map((number) => make("span", "cite", String(number)));
  return [make("mark", "evidence", text), ...cites];
}

function drawVerdict(view) {
  if (view.headline === undefined) return [];
  const confidence = make("span", "quiet", ` Confidence ${pool[view.confidence]}`);
  const spans = listAt(view.spans).map(([text, source, place, tree]) =>
    make(
      "div",
      "span",
      make("strong", "", text),
      source && make("blockquote", "", make("span", "", source), place && make("span", "where", place)),
      drawTree(tree),
    ),
  );
  return [
    make("p", "verdict", make("strong", "", `${pool[view.headline]}.`), confidence),
    spans.length > 0 && titled(spans.length > 1 ? "Possible answers" : "Answer", spans),
    pool[view.result] && make("p", "", pool[view.result]),
    drawTree(view.tree),
  ];
}

function drawCase(view) {
  const scenario = listAt(view.scenario).flatMap(drawPiece);
  const given = listAt(view.given).map(([name, value]) => make("tr", "", make("th", "", name), make("td", "", value)));
  const sections = listAt(view.sections).map(([title, ...lines]) =>
    titled(title, make("ul", "", lines.map((line) => make("li", "", line)))),
  );
  const proof = make("div", "", drawVerdict(view), view.old && titled("Under the old rules", drawVerdict(view.old)), sections);
  const source = view.row && [`Row ${view.row}`, pool[view.rules]].filter(Boolean).join(", checked against ");
  const inputs = make(
    "div",
    "",
    pool[view.question] && titled("Question", make("p", "", pool[view.question])),
    scenario.length > 0 && titled("Scenario", make("p", "scenario", scenario)),
    given.length > 0 && titled("Given", make("table", "given", make("tbody", "", given))),
    source && make("p", "quiet", source),
  );
  return make("div", "case", proof, inputs);
}
