// The keyboard, and the choice of a line. The server draws every page, and this only swaps it in.
"use strict";

const screen = () => document.getElementById("screen");
const lines = () => [...document.querySelectorAll(".code > div")];
// An index into lines(), or -1.
let chosen = -1;
// Keys that come while a page is on its way wait their turn, so that a fast marker loses none.
let turn = Promise.resolve();
let loading = Promise.resolve();

function place() {
  const line = lines()[chosen];
  if (!line) return {};
  const siblings = [...line.parentNode.querySelectorAll(":scope > div")];
  return { file: line.parentNode.dataset.file, line: siblings.indexOf(line) + 1 };
}

function choose(index) {
  document.querySelector(".chosen")?.classList.remove("chosen");
  chosen = Math.min(index, lines().length - 1);
  lines()[chosen]?.classList.add("chosen");
  lines()[chosen]?.scrollIntoView({ block: "nearest" });
  const target = document.getElementById("target");
  if (target) target.textContent = chosen < 0 ? "the item" : "line " + place().line;
}

function nextFile() {
  const all = lines();
  const next = all.findIndex((line, index) => index > chosen && line.parentNode !== all[chosen]?.parentNode);
  choose(Math.max(next, 0));
  all[chosen]?.parentNode.previousElementSibling.scrollIntoView();
}

async function load(address, options) {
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
  choose(isSame ? chosen : -1);
}

document.addEventListener("submit", event => {
  event.preventDefault();
  const body = new URLSearchParams(new FormData(event.target, event.submitter));
  for (const [name, value] of Object.entries(place())) body.set(name, value);
  document.activeElement.blur();
  loading = load("act", { method: "POST", body });
});

document.addEventListener("click", event => {
  const link = event.target.closest("a");
  const line = lines().indexOf(event.target.closest(".code > div"));
  if (link && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    loading = load(link.href);
  } else if (line >= 0) {
    choose(line === chosen ? -1 : line);
  }
});

function press(key) {
  const control = document.querySelector(`[data-key="${CSS.escape(key)}"]`);
  if (key === "j") choose(chosen + 1);
  else if (key === "k") choose(Math.max(chosen - 1, 0));
  else if (key === "J") choose(chosen + 10);
  else if (key === "K") choose(Math.max(chosen - 10, 0));
  else if (key === "f") nextFile();
  else if (key === "Escape") choose(-1);
  else if (control?.matches("input")) control.focus();
  else control?.click();
}

document.addEventListener("keydown", event => {
  const focused = document.activeElement;
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (focused.matches("input, select")) {
    if (event.key === "Escape") focused.blur();
    return;
  }
  // Enter presses whatever was reached by Tab, and a held key must not mark student after student.
  if (event.key === "Enter" && focused.matches("a, button, summary")) return;
  if (event.repeat && !"jkJK".includes(event.key)) return;
  if (!/^(\w|Enter|Escape|ArrowLeft|ArrowRight)$/.test(event.key)) return;
  event.preventDefault();
  turn = turn.then(() => loading).then(() => press(event.key)).then(() => loading);
});

// Resolves once every key so far has had its effect.
window.settled = () => turn.then(() => loading);
