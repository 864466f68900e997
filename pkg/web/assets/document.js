// Ties a document's marks to their cards. The page can be read without it.
"use strict";

const cards = [...document.querySelectorAll(".cards > li[id]")];
const marksOf = (id) => document.querySelectorAll(`mark[data-mention="${CSS.escape(id)}"]`);
let chosen = null;

function choose(id) {
  for (const element of document.querySelectorAll(".chosen")) element.classList.remove("chosen");
  chosen = cards.find((card) => card.id === id) ?? null;
  history.replaceState(null, "", chosen ? "#" + id : location.href.split("#")[0]);
  for (const lens of document.querySelectorAll("#lenses a")) lens.hash = chosen ? id : "";
  if (!chosen) return;
  for (const element of [chosen, ...marksOf(id)]) element.classList.add("chosen");
  const list = chosen.closest("aside");
  list.scrollTop += chosen.getBoundingClientRect().top - list.getBoundingClientRect().top - list.clientHeight / 3;
  marksOf(id)[0]?.scrollIntoView({ block: "nearest" });
}

document.documentElement.classList.add("scripted");

document.addEventListener("click", (event) => {
  const target = event.target.closest("a:not(.tag, .words), mark[data-mention], .cards > li");
  if (target?.matches("a")) return;
  if (target) event.preventDefault();
  choose(target?.dataset.mention ?? target?.id);
  if (event.target.matches(".tag") && event.detail === 0) chosen?.focus({ preventScroll: true }); // by keyboard
});

document.addEventListener("keydown", (event) => {
  if (event.target.matches("input") || event.ctrlKey || event.metaKey || event.altKey) return;
  const step = { j: 1, k: -1 }[event.key];
  const way = { n: "next", p: "prev" }[event.key];
  if (step) {
    choose((cards[cards.indexOf(chosen) + step] ?? chosen)?.id);
    chosen?.focus({ preventScroll: true });
  } else if (way) {
    document.querySelector(`a[rel=${way}]`)?.click();
  } else if (event.key === "Escape" && chosen) {
    [...marksOf(chosen.id)].at(-1)?.lastElementChild?.focus();
    choose(null);
  }
});

// A browser scrolls to the card that a URL names, and a reader wants to see the mention.
function follow() {
  if (!cards.some((card) => "#" + card.id === location.hash)) return;
  choose(location.hash.slice(1));
  requestAnimationFrame(() => requestAnimationFrame(() => { // its own scrolling comes with the first frame
    scrollTo(0, 0);
    choose(chosen?.id);
  }));
}
addEventListener("hashchange", follow);
addEventListener("load", follow);

// A URL may name a span that has no mention: a hit of a search, or a system's spurious one.
function highlight() {
  for (const old of document.querySelectorAll("#text mark.found")) old.replaceWith(...old.childNodes);
  const [, begin, end] = location.hash.match(/^#m(\d+)_(\d+)$/) ?? [];
  const text = document.getElementById("text");
  if (!end || document.getElementById(location.hash.slice(1)) || "dots" in text.dataset) return;
  const walker = document.createTreeWalker(text, NodeFilter.SHOW_TEXT), ranges = [];
  for (let at = 0; walker.nextNode();) {
    const letters = [...walker.currentNode.data], range = new Range(); // offsets count code points
    range.setStart(walker.currentNode, letters.slice(0, Math.max(begin - at, 0)).join("").length);
    range.setEnd(walker.currentNode, letters.slice(0, Math.max(end - at, 0)).join("").length);
    if (!range.collapsed) ranges.push(range);
    at += letters.length;
  }
  for (const range of ranges) range.surroundContents(Object.assign(document.createElement("mark"), { className: "found" }));
  text.querySelector("mark.found")?.scrollIntoView({ block: "center" });
}
addEventListener("hashchange", highlight);
addEventListener("load", highlight);
