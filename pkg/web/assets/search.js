// Searches a static site's version, which search-data.js has put into `corpus`:
// documents are [name, href, text, [[begin, end, target]]], and entities [name, href, mentions, IRI, short IRI].
"use strict";

const perPage = 50, maxEntities = 12, context = 90;
const parameters = new URLSearchParams(location.search);
const query = (parameters.get("q") ?? "").trim();
const page = Math.max(parseInt(parameters.get("page")) || 1, 1);
const results = document.getElementById("results");

// Strings among the children become text, never markup.
function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function showEntities() {
  const name = query.toLowerCase().replaceAll("_", " ");
  const marked = new Set(corpus.documents.filter(([, , text]) => text.toLowerCase().includes(name)).flatMap(([, , text, mentions]) => {
    const letters = [...text];
    return mentions.filter(([b, e]) => letters.slice(b, e).join("").toLowerCase() === name).map(([, , target]) => target);
  }));
  const rank = ([label, , , iri, short]) => [marked.has(short) || iri === query || short === query,
    ` ${label.toLowerCase()} `.includes(` ${name} `), label.toLowerCase().includes(name)].indexOf(true);
  const found = corpus.entities.filter((entity) => rank(entity) >= 0).sort((a, b) => rank(a) - rank(b));
  const links = found.slice(0, maxEntities).map(([label, href, n]) => make("a", { href }, make("bdi", {}, label), " ", make("b", {}, n.toLocaleString("en"))));
  if (links.length) results.append(make("nav", { className: "switch", id: "entities" }, make("span", { className: "quiet" }, "Entities"), ...links));
}

function hitRow([name, href, text, mentions], match) {
  const before = [...text.slice(0, match.index)], after = [...text.slice(match.index + match[0].length)];
  const begin = before.length, end = begin + [...match[0]].length; // offsets count code points
  const around = mentions.filter(([b, e]) => b < end && begin < e).sort((a, b) => a[1] - a[0] - (b[1] - b[0]));
  const mention = around.find(([b, e]) => b === begin && e === end) ?? around[0];
  return make("li", {},
    make("span", { className: "where" }, make("a", { href: `${href}#m${mention?.[0] ?? begin}_${mention?.[1] ?? end}` }, name)),
    make("p", { className: "excerpt", dir: "auto", lang: corpus.language },
      (before.length > context ? "…" : "") + before.slice(-context).join(""),
      make("mark", { className: "found" }, match[0]),
      after.slice(0, context).join("") + (after.length > context ? "…" : "")),
    make("span", { className: mention ? "meaning" : "meaning quiet" }, mention ? mention[2] : "not marked"));
}

function showWords() {
  const pattern = new RegExp(query.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&").replace(/\s/g, "\\s"), "giu");
  const list = make("ol", { className: "panel flush hits" }), pager = make("nav", { className: "pager" });
  const isPart = ([[, , text], { index, 0: words }]) => /[\p{L}\p{N}]/u.test((text[index - 1] ?? "") + (text[index + words.length] ?? ""));
  const hits = corpus.documents.flatMap((entry) => [...entry[2].matchAll(pattern)].map((match) => [entry, match]));
  const total = hits.length;
  hits.sort((a, b) => isPart(a) - isPart(b));
  list.append(...hits.slice((page - 1) * perPage, page * perPage).map((hit) => hitRow(...hit)));
  const turn = (text, to) => pager.append(make("a", { href: "?" + new URLSearchParams({ q: query, page: to }) }, text));
  if (page > 1) turn("Previous", page - 1);
  if (page * perPage < total) turn("Next", page + 1);
  if (total) results.append(list, pager);
  return `${total.toLocaleString("en")} ${total === 1 ? "place" : "places"} in the text`;
}

if (query) {
  document.querySelector("input[name=q]").value = query;
  document.querySelector("h1").append(" ", make("bdi", {}, `“${query}”`));
  showEntities();
  document.getElementById("outcome").textContent = corpus.documents.length ? showWords() : "Only entities can be found, since the text is left out.";
}
