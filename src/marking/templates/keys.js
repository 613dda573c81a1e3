// The keyboard, and the choice of a line. The server draws every page, and this only swaps it in.
"use strict";

const screen = () => document.getElementById("screen");
const lines = () => [...document.querySelectorAll(".code > div")];
// An index into lines(), or -1.
let chosen = -1;
// Keys that come while a page is on its way wait their turn, so that a fast marker loses none.
let turn = Promise.resolve();
let loading = Promise.resolve();
// How many keys and pages are under way.
let pending = 0;
// The last of the page's keys, and the field that it went to.
let lastKey = "";
let lastField = null;

function place() {
  const line = lines()[chosen];
  if (!line) return {};
  const siblings = [...line.parentNode.querySelectorAll(":scope > div")];
  return { file: line.parentNode.dataset.file, line: siblings.indexOf(line) + 1 };
}

function choose(index) {
  chosen = Math.min(index, lines().length - 1);
  lines()[chosen]?.scrollIntoView({ block: "nearest" });
  showChosen();
}

function showChosen() {
  document.querySelector(".chosen")?.classList.remove("chosen");
  lines()[chosen]?.classList.add("chosen");
  const target = document.getElementById("target");
  if (target) target.textContent = chosen < 0 ? "the item" : "line " + place().line;
}

function nextFile() {
  const all = lines();
  const next = all.findIndex((line, index) => index > chosen && line.parentNode !== all[chosen]?.parentNode);
  choose(Math.max(next, 0));
  all[chosen]?.parentNode.previousElementSibling.scrollIntoView();
}

// Goes round the lines that have a finding, a hint or a comment.
function nextNote() {
  const noted = [];
  for (const [index, line] of lines().entries()) {
    if (line.nextElementSibling?.matches("p")) noted.push(index);
  }
  choose(noted.find(index => index > chosen) ?? noted[0] ?? chosen);
  lines()[chosen]?.scrollIntoView({ block: "center" });
}

// With the focus there, Space and the arrows scroll the student's work.
function focusWork() {
  document.getElementById("work")?.focus({ preventScroll: true });
}

function tell(words) {
  const notice = document.getElementById("notice");
  notice.className = "short";
  notice.textContent = words;
}

const fields = () => [...screen().querySelectorAll("input:not([type=hidden]), select")];
const isTyped = field => field.matches("input") ? field.value !== field.defaultValue
  : field.selectedIndex !== Math.max([...field.options].findIndex(it => it.defaultSelected), 0);
// What tells a field from the others on its page, however the page changes round it.
const nameOf = field => [screen().dataset.page, field.name, ...[...field.form.querySelectorAll("[type=hidden]:not([name=students])")].map(it => it.value)].join(" ");

// Whatever has been typed and not saved is kept, and is there again whenever its page is.
document.addEventListener("input", ({ target }) => {
  if (target.type === "search") find(target.value);
  else if (isTyped(target)) sessionStorage.setItem(nameOf(target), target.value);
  else sessionStorage.removeItem(nameOf(target));
});

function restoreDrafts() {
  for (const field of fields().filter(it => sessionStorage.getItem(nameOf(it)) !== null)) {
    field.value = sessionStorage.getItem(nameOf(field));
    field.classList.add("draft");
    field.closest("details")?.setAttribute("open", "");
  }
}

function find(words) {
  const plain = text => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  const wanted = plain(words).split(/[ ,]+/);
  for (const row of document.querySelectorAll("#roster tbody tr")) row.hidden = !wanted.every(it => plain(row.textContent).includes(it));
}

function later(job) {
  pending++;
  loading = loading.then(job).catch(reportError).finally(() => pending--);
}

// Typed points go with whatever is sent.
function send(form, submitter) {
  const body = new URLSearchParams(new FormData(form, submitter));
  const boxes = body.get("do") === "undo" ? [] : fields().filter(it => it.matches(".points"));
  for (const box of boxes) isTyped(box) ? body.set(box.name, box.value) : body.delete(box.name);
  const { seen, version } = screen().dataset;
  if (body.get("student")) for (const [name, value] of Object.entries({ ...place(), seen, version })) body.set(name, value);
  const sent = fields().filter(it => it.form === form || boxes.includes(it)).map(it => [nameOf(it), it.value]);
  return () => swapIn("act", { method: "POST", body }, sent);
}

function go(address) {
  later(async () => {
    const box = fields().find(it => it.matches(".points") && isTyped(it));
    if (!box) return swapIn(address);
    if (!await send(box.form, box.form.querySelector("button"))()) return;
    const said = document.getElementById("notice").textContent;
    if (await swapIn(address)) document.getElementById("notice").textContent = said;
  });
}

// Tells whether it was done, and not refused.
async function swapIn(address, options, sent = []) {
  let fresh;
  try {
    const reply = await fetch(address, options);
    const text = await reply.text();
    if (!reply.ok) throw new Error(text);
    fresh = new DOMParser().parseFromString(text, "text/html").getElementById("screen");
  } catch (error) {
    tell("Not saved: " + (error instanceof TypeError ? "mazegrade is no longer running" : error.message));
    return false;
  }
  const isDone = !fresh.querySelector("#notice.short");
  for (const [name, value] of sent) if (isDone && sessionStorage.getItem(name) === value) sessionStorage.removeItem(name);
  const isSame = fresh.dataset.page === screen().dataset.page;
  const tops = [...screen().querySelectorAll("section")].map(section => section.scrollTop);
  // A field that was clicked while the page was on its way keeps the focus.
  const focused = fields().includes(document.activeElement) && nameOf(document.activeElement);
  screen().replaceWith(fresh);
  history.replaceState(null, "", fresh.dataset.page);
  if (isSame) fresh.querySelectorAll("section").forEach((section, index) => { section.scrollTop = tops[index]; });
  chosen = isSame ? chosen : -1;
  restoreDrafts();
  showChosen();
  focusWork();
  const refused = isDone ? null : fields().find(it => isTyped(it) && sent.some(([name]) => name === nameOf(it)));
  (fields().find(it => nameOf(it) === focused) ?? refused ?? fresh.querySelector("[autofocus]"))?.focus();
  return isDone;
}

// The reports are written after the page is drawn, so it asks until they have been.
async function followReports() {
  const status = document.getElementById("reports");
  if (status?.textContent) status.textContent = await fetch("reports").then(reply => reply.text(), () => "");
  setTimeout(followReports, 500);
}

document.addEventListener("submit", event => {
  event.preventDefault();
  const { target, submitter } = event;
  if (target.id === "search") return document.querySelector("#roster tbody tr:not([hidden]) a")?.click();
  const draft = fields().find(it => it.matches("input:not(.points)") && isTyped(it));
  if (draft && submitter?.value === "finish") {
    tell("This is not saved yet. Press Enter to save it, or empty it.");
    return draft.focus();
  }
  document.activeElement.blur();
  later(send(target, submitter));
});

document.addEventListener("click", event => {
  const link = event.target.closest("a");
  const line = lines().indexOf(event.target.closest(".code > div"));
  // The second click of a double click would take back what the first did.
  if (event.detail > 1 && event.target.closest("button")) {
    event.preventDefault();
  } else if (link && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    go(link.href);
  } else if (line >= 0) {
    choose(line === chosen ? -1 : line);
  }
});

function enter(field) {
  field?.closest("details")?.setAttribute("open", "");
  field?.focus();
  field?.select?.();
  lastField = field;
}

// A key that several fields have goes to each in turn.
function use(key) {
  const controls = [...document.querySelectorAll(`[data-key="${CSS.escape(key)}"]`)];
  if (controls[0]?.matches("input, .choice")) enter(controls[controls.indexOf(lastField) + 1] ?? controls[0]);
  else controls[0]?.click();
}

function press(key) {
  if (lastKey === "e" && /^\d$/.test(key)) enter(document.querySelector(`[data-edit="${key}"]`));
  else if (key === "j") choose(chosen + 1);
  else if (key === "k") choose(Math.max(chosen - 1, 0));
  else if (key === "J") choose(chosen + 10);
  else if (key === "K") choose(Math.max(chosen - 10, 0));
  else if (key === "f") nextFile();
  else if (key === "g") nextNote();
  else if (key === "Escape") choose(-1);
  else use(key);
  lastKey = key;
}

// Does what the browser would have done with a key that came before its field had the focus.
function type(field, key) {
  const own = [...field.form.elements].filter(it => it.type !== "hidden");
  if (key === "Escape") focusWork();
  else if (key === "Enter") field.form.requestSubmit(field.matches("button") ? field : field.form.querySelector("button"));
  else if (key === "Tab") enter(own[own.indexOf(field) + 1]);
  else if (key === "Backspace") document.execCommand("delete");
  else if (key.length === 1) document.execCommand("insertText", false, key);
}

// The words of a comment must never be taken for commands, however early they are typed.
function take(key) {
  const focused = document.activeElement;
  const isField = focused.matches("input, select") || (focused.form && ["Enter", "Escape"].includes(key));
  if (isField) type(focused, key);
  else press(key);
}

document.addEventListener("keydown", event => {
  const { key } = event;
  const focused = document.activeElement;
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (!/^(.|Enter|Escape|Tab|Backspace|ArrowLeft|ArrowRight)$/.test(key)) return;
  if (pending === 0) {
    // Enter in a list saves its form, as it does in a box.
    if (focused.matches("input, select") && key !== "Escape" && key !== "Enter") return;
    if ([" ", "Tab", "Backspace"].includes(key)) return;
    // Enter presses whatever was reached by Tab.
    if (key === "Enter" && focused.matches("a, button, summary")) return;
  }
  event.preventDefault();
  // A held key must not mark student after student.
  if (event.repeat && !"jkJK".includes(key)) return;
  pending++;
  turn = turn.then(() => loading).then(() => take(key)).catch(reportError).finally(() => pending--);
});

// Resolves once every key so far has had its effect.
window.settled = () => turn.then(() => loading);

restoreDrafts();
if (!document.querySelector("[autofocus]")) focusWork();
followReports();
