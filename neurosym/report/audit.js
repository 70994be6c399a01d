// The case list. Only one page of it is in the document at a time, which keeps a large audit quick.

const PAGE = 50;
// A browser takes minutes to lay out many more for paper.
const MOST_PRINTED = 2000;

const byId = (id) => document.getElementById(id);
const count = (number) => number.toLocaleString("en");
const tiles = [...document.querySelectorAll("[data-finding]")];
const order = tiles.map((tile) => tile.dataset.finding);
const hasTag = (view, tag) => pool[view.tags].some((index) => pool[index] === tag);

// Within a finding, a decision that differs from ours is worse, and so is a wrong claim.
const ranked = (view) =>
  4 * order.indexOf(pool[view.finding]) + 2 * (pool[view.recorded] === pool[view.decision]) + !hasTag(view, "claims");
const cases = pool.filter((item) => item.finding !== undefined);
for (const view of cases) view.rank = ranked(view);
cases.sort((a, b) => a.rank - b.rank || a.row - b.row);

const opened = new Set();
let matching = cases;
let page = 0;

function searchable(view) {
  const texts = [view.id, pool[view.why], pool[view.question], listAt(view.scenario).map(([text]) => text).join("")];
  return (view.text ??= [...texts, ...listAt(view.given).map(([, value]) => value)].join("\n").toLowerCase());
}

function filter() {
  const finding = byId("finding").value;
  const tag = byId("tag").value;
  const words = byId("search").value.trim().toLowerCase();
  const wanted = (own) => !finding || own === finding || (finding === "not supported" && own !== "supported");
  matching = cases.filter(
    (view) => wanted(pool[view.finding]) && (!tag || hasTag(view, tag)) && (!words || searchable(view).includes(words)),
  );
  // Someone who types a whole id wants that case, not those that merely hold its digits.
  const named = (view) => view.id?.toLowerCase() === words;
  if (words) matching = [...matching.filter(named), ...matching.filter((view) => !named(view))];
  turnTo(0);
}

function drawRow(view) {
  const toggle = make("button", "toggle", view.id || `Row ${view.row}`);
  const badge = tiles[order.indexOf(pool[view.finding])].querySelector(".finding").cloneNode(true);
  const was = view.old && make("div", "quiet", `was ${pool[view.old.decision]}`);
  const claims = hasTag(view, "claims") && make("div", "quiet", "wrong conditions");
  const cells = [toggle, [badge, claims], pool[view.recorded], [pool[view.decision], was], make("div", "why", pool[view.why])];
  const row = make("tr", "summary", cells.map((content) => make("td", "", content)));
  const body = make("tbody", "", row);
  const show = () => {
    toggle.setAttribute("aria-expanded", opened.has(view));
    body.className = opened.has(view) ? "opened" : "";
    body.rows[1]?.remove();
    if (opened.has(view)) body.append(make("tr", "", Object.assign(make("td", "", drawCase(view)), { colSpan: cells.length })));
  };
  row.addEventListener("click", (event) => {
    // Selecting a clause to copy it is not a click.
    if (event.target !== toggle && !getSelection().isCollapsed) return;
    if (!opened.delete(view)) opened.add(view);
    show();
    labelOpener();
  });
  show();
  return body;
}

function draw(views, status) {
  const chosen = ["finding", "tag"].map(byId).filter((select) => select.value);
  const filters = chosen.map((select) => select.selectedOptions[0].text);
  if (byId("search").value.trim()) filters.push(`“${byId("search").value.trim()}”`);
  byId("status").textContent = status + (filters.length ? ` Filtered from ${count(cases.length)} by: ${filters.join("; ")}.` : "");
  byId("list").replaceChildren(byId("list").tHead, ...views.map(drawRow));
}

const onPage = () => matching.slice(page * PAGE, (page + 1) * PAGE);
const allOpen = () => onPage().length > 0 && onPage().every((view) => opened.has(view));
const labelOpener = () => (byId("open").textContent = `${allOpen() ? "Close" : "Open"} all on this page`);

function turnTo(wanted) {
  const pages = Math.max(1, Math.ceil(matching.length / PAGE));
  page = Math.min(Math.max(0, Math.floor(wanted) || 0), pages - 1);
  const range = `${count(page * PAGE + 1)} to ${count(page * PAGE + onPage().length)}`;
  draw(onPage(), matching.length ? `Cases ${range} of ${count(matching.length)}.` : "No case matches.");
  Object.assign(byId("page"), { value: page + 1, max: pages });
  byId("pages").textContent = `of ${count(pages)}`;
  byId("previous").disabled = page === 0;
  byId("next").disabled = page === pages - 1;
  labelOpener();
}

function choose(finding, tag) {
  byId("finding").value = finding;
  byId("tag").value = tag;
  byId("search").value = "";
  filter();
}

for (const tile of tiles) {
  const { finding } = tile.dataset;
  byId("finding").add(new Option(finding[0].toUpperCase() + finding.slice(1), finding));
  tile.addEventListener("click", () => choose(finding, ""));
}
for (const link of document.querySelectorAll("[data-tag]")) {
  byId("tag").add(new Option(link.dataset.label, link.dataset.tag));
  link.addEventListener("click", () => choose("", link.dataset.tag));
}
for (const id of ["finding", "tag", "search"]) byId(id).addEventListener("input", filter);
for (const [id, step] of [["previous", -1], ["next", 1]]) {
  byId(id).addEventListener("click", () => {
    turnTo(page + step);
    byId("cases").scrollIntoView();
  });
}
byId("page").addEventListener("change", () => turnTo(byId("page").value - 1));
byId("open").addEventListener("click", () => {
  const close = allOpen();
  for (const view of onPage()) close ? opened.delete(view) : opened.add(view);
  turnTo(page);
});
byId("print").addEventListener("click", () => print());

// Paper gets every case that matches, not one page of them, and any that was opened.
addEventListener("beforeprint", () => {
  const printed = matching.filter((view, position) => position < MOST_PRINTED || opened.has(view));
  const cut = printed.length < matching.length;
  const all = count(matching.length);
  draw(printed, cut ? `The worst ${count(printed.length)} of ${all} cases. All are in findings.csv.` : `Cases: ${all}.`);
});
addEventListener("afterprint", () => turnTo(page));
filter();
