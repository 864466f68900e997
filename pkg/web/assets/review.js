// The review page. It shows an outcome only after the server has answered, and so has written it.
"use strict";

const $ = (id) => document.getElementById(id);
const fields = $("mention").elements;
// trail holds what Back takes back: the items that left the queue, and the operation if there was one.
const trail = [];
let queue = [], shown = null, editing = null, pendingTree = "", decided = 0, busy = false;

// Strings among the children become text, never markup.
function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

async function ask(name, call = {}) {
  const answer = await fetch("review/" + name, { method: "POST", body: JSON.stringify(call) }).catch(() => {
    throw new Error("gild does not answer, so this may not be saved. Start `gild review` again.");
  });
  if (!answer.ok) throw Object.assign(new Error(await answer.text()), { refused: answer.status === 409 });
  return answer.json();
}

function say(words, failed = false) {
  $("said").textContent = words;
  $("said").className = failed ? "finding error" : "quiet";
}

// A key that comes while the page is busy is dropped, since it would decide an item that nobody has seen.
async function act(action) {
  if (busy) return;
  document.body.ariaBusy = busy = true;
  try {
    await action();
  } catch (error) {
    say(error.message, true);
    if (error.refused) await load().catch(() => {}); // the first error says more
  }
  document.body.ariaBusy = busy = false;
}

async function load() {
  const state = await ask("queue");
  const skipped = new Set(trail.filter((step) => step.skipped).map((step) => step.items[0].id));
  queue = state.items.sort((a, b) => skipped.has(a.id) - skipped.has(b.id));
  for (const list of ["links", "types"]) $(list).replaceChildren(...state[list].map((value) => make("option", { value })));
  await showItem();
}

const excerpt = (s) => [s.before, make("mark", { className: "found" }, s.words), s.after];
const alike = () => queue.filter((item) => item.alike === queue[0].alike);
const overlap = (a, b) => a.begin < b.end && b.begin < a.end;

async function showItem() {
  const item = queue[0];
  $("progress").textContent = `${queue.length} open, ${decided} decided`;
  $("proposal").textContent = item?.proposal.description ?? "Nothing is left to review.";
  $("reason").textContent = item ? `${item.reason} · score ${item.score.toFixed(2)}` : "";
  $("sentence").replaceChildren(...(item?.sentence.words ? excerpt(item.sentence) : []));
  $("alike").replaceChildren(make("kbd", {}, "A"), ` Accept ${alike().length} alike`);
  $("why").value = "";
  $("pending").hidden = true;
  const place = item?.split ? item : shown;
  if (place) await Promise.all([showDocument(place, item), showElsewhere(item)]);
}

async function showElsewhere(item) {
  const found = item?.text ? await ask("name", { words: item.text }) : [];
  const others = found.filter((m) => m.document !== item.document || m.split !== item.split || m.view.begin !== item.begin);
  $("elsewhere").replaceChildren(...others.map((m) => make("li", { onclick: () => act(() => showDocument(m, m.view)) },
    make("p", { className: "excerpt", dir: "auto" }, ...excerpt(m.sentence)),
    make("p", { className: "quiet" }, `${m.document}: ${m.link} ${m.type}`))));
}

// The text is cut at every edge. A piece belongs to the shortest mention that holds it.
async function showDocument(place, focus) {
  shown = await ask("document", { split: place.split, document: place.document });
  shown.letters = [...shown.text]; // offsets count code points
  const spans = [...shown.mentions.map((m) => m.view), ...(focus ? [focus] : [])];
  const edges = [...new Set([0, shown.letters.length, ...spans.flatMap((s) => [s.begin, s.end])])].sort((a, b) => a - b);
  $("name").textContent = "Document " + shown.document;
  $("text").replaceChildren(...edges.slice(1).map((end, i) => {
    const span = { begin: edges[i], end };
    const around = shown.mentions.filter((m) => overlap(m.view, span));
    const mention = around.sort((a, b) => a.view.end - a.view.begin - (b.view.end - b.view.begin))[0];
    const piece = mention ? make("mark", { className: mention.class, title: `${mention.link} ${mention.type}`, mention }) : make("span");
    piece.append(wordsAt(span));
    piece.classList.toggle("focus", Boolean(focus && overlap(focus, span)));
    return piece;
  }));
  const first = $("text").querySelector(".focus");
  $("text").scrollTop = first ? first.offsetTop - $("text").clientHeight / 3 : 0;
  letGo();
}

const wordsAt = (span) => shown.letters.slice(span.begin, span.end).join("");

function letGo() {
  editing = null;
  $("mention").hidden = true;
  if ($("mention").contains(document.activeElement)) document.activeElement.blur();
}

function startEditing(mention, span) {
  if (!editing || editing.mention !== mention || !mention) {
    fields.link.value = mention?.link ?? "";
    fields.type.value = mention?.type ?? "";
  }
  editing = { mention, span: { begin: span.begin, end: span.end } };
  $("words").textContent = `${mention ? "Change" : "Add"} “${wordsAt(span)}”`;
  $("remove").hidden = !mention;
  $("mention").hidden = false;
}

function selectedSpan() {
  const range = getSelection().rangeCount ? getSelection().getRangeAt(0) : null;
  if (!range || range.collapsed || !$("text").contains(range.commonAncestorContainer)) return null;
  const before = new Range();
  before.setStart($("text"), 0);
  before.setEnd(range.startContainer, range.startOffset);
  const words = range.toString();
  const begin = [...before.toString()].length + words.length - words.trimStart().length;
  return words.trim() ? { begin, end: begin + [...words.trim()].length } : null;
}

async function saveMention(span) {
  const operation = await ask("edit", { split: shown.split, document: shown.document, old: editing.mention?.view, span,
    words: span && wordsAt(span), link: fields.link.value, type: fields.type.value });
  const place = shown, focus = editing.span;
  trail.push({ items: [], operation });
  await load();
  await showDocument(place, focus);
  say("Saved.");
}

async function decide(items, accept) {
  if (!items.length) return;
  const operation = await ask("decide", { items: items.map((item) => item.id), accept, why: $("why").value });
  trail.push({ items, operation });
  queue = queue.filter((item) => !items.includes(item));
  decided += items.length;
  say(`${accept ? "Accepted" : "Rejected"}${items.length > 1 ? ` ${items.length} times` : ""}: ${items[0].proposal.description}`);
  await showItem();
}

async function skip() {
  if (!queue.length) return;
  trail.push({ items: [queue[0]], skipped: true });
  queue.push(queue.shift());
  say("Skipped.");
  await showItem();
}

async function back() {
  const step = trail.at(-1);
  if (!step) return say("There is nothing to go back to.");
  if (step.operation) await ask("undo", { operation: step.operation });
  trail.pop();
  if (!step.skipped) decided -= step.items.length;
  queue = [...step.items, ...queue.filter((item) => !step.items.some(({ id }) => id === item.id))];
  say("Taken back.");
  await (step.items.length ? showItem() : load());
}

async function togglePending() {
  if ($("pending").hidden) {
    const pending = await ask("pending");
    pendingTree = pending.tree;
    $("diff").innerHTML = pending.html; // the server's templates have escaped it
  }
  $("pending").hidden = !$("pending").hidden;
}

const keys = {
  a: () => decide(queue.slice(0, 1), true), r: () => decide(queue.slice(0, 1), false), A: () => decide(alike(), true),
  s: skip, b: back, c: togglePending, w: () => $("why").focus(),
};

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") {
    event.target.blur();
    letGo();
  } else if (event.key === "Enter" && event.target === $("why")) {
    $("why").blur();
    act(keys.r);
  } else if (keys[event.key] && !event.target.matches("input") && !(event.ctrlKey || event.metaKey || event.altKey || event.repeat)) {
    event.preventDefault();
    act(keys[event.key]);
  }
});
for (const button of document.querySelectorAll("[data-key]")) button.onclick = () => act(keys[button.dataset.key]);

$("text").addEventListener("mouseup", (event) => {
  const span = selectedSpan(), { mention } = event.target;
  if (span) startEditing(editing?.mention && overlap(editing.mention.view, span) ? editing.mention : undefined, span);
  else if (mention) startEditing(mention, mention.view);
});

function onSubmit(id, action) {
  $(id).onsubmit = (event) => {
    event.preventDefault();
    document.activeElement.blur();
    act(() => action($(id).elements));
  };
}
onSubmit("mention", () => saveMention(editing.span));
onSubmit("open", (form) => showDocument({ document: form.document.value.trim() }));
onSubmit("commit", async ({ message }) => {
  say("Committed " + await ask("commit", { message: message.value, tree: pendingTree }) + ".");
  trail.length = 0;
  message.value = "";
  $("pending").hidden = true;
});
$("remove").onclick = () => act(() => saveMention(null));

history.replaceState(null, "", location.pathname); // the cookie has the secret now
act(load);
