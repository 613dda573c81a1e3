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

function load(address, options) {
  pending++;
  loading = loading.then(() => swapIn(address, options)).finally(() => pending--);
}

async function swapIn(address, options) {
  let fresh;
  try {
    const reply = await fetch(address, options);
    const text = await reply.text();
    if (!reply.ok) throw new Error(text);
    fresh = new DOMParser().parseFromString(text, "text/html").getElementById("screen");
  } catch (error) {
    const notice = document.getElementById("notice");
    notice.className = "short";
    notice.textContent = "Not saved: " + (error instanceof TypeError ? "mazegrade is no longer running" : error.message);
    return;
  }
  const isSame = fresh.dataset.page === screen().dataset.page;
  const tops = [...screen().querySelectorAll("section")].map(section => section.scrollTop);
  screen().replaceWith(fresh);
  history.replaceState(null, "", fresh.dataset.page);
  if (isSame) fresh.querySelectorAll("section").forEach((section, index) => { section.scrollTop = tops[index]; });
  chosen = isSame ? chosen : -1;
  showChosen();
  focusWork();
}

// The reports are written after the page is drawn, so it asks until they have been.
async function followReports() {
  const status = document.getElementById("reports");
  if (status?.textContent) status.textContent = await fetch("reports").then(reply => reply.text(), () => "");
  setTimeout(followReports, 500);
}

document.addEventListener("submit", event => {
  event.preventDefault();
  const body = new URLSearchParams(new FormData(event.target, event.submitter));
  for (const [name, value] of Object.entries(place())) body.set(name, value);
  document.activeElement.blur();
  load("act", { method: "POST", body });
});

document.addEventListener("click", event => {
  const link = event.target.closest("a");
  const line = lines().indexOf(event.target.closest(".code > div"));
  if (link && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    load(link.href);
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
  const fields = [...field.form.elements].filter(it => it.type !== "hidden");
  if (key === "Escape") focusWork();
  else if (key === "Enter") field.form.requestSubmit(field.matches("button") ? field : field.form.querySelector("button"));
  else if (key === "Tab") enter(fields[fields.indexOf(field) + 1]);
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
    if (focused.matches("input, select") && key !== "Escape") return;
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

focusWork();
followReports();
