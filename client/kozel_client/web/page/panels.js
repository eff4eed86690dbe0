// What lies over a screen: the menu, the talk, a field to fill, a sheet to read, and a question.

import { byId, h, patch, svg } from "./dom.js";
import { buttons, field, iconButton, line, section, sentence } from "./parts.js";

/** @param {string[]} rows @param {string} label */
function qrCode(rows, label) {
  const d = rows.flatMap((row, y) => [...row].map((bit, x) => (bit === "1" ? `M${x} ${y}h1v1h-1Z` : ""))).join("");
  return svg("svg", { class: "qr", viewBox: `0 0 ${rows.length} ${rows.length}`, role: "img", "aria-label": label }, svg("path", { d }));
}

/** @param {string[][]} grid */
function scoreSheet([head, ...rows]) {
  const cells = (/** @type {"th" | "td"} */ tag, /** @type {string[]} */ row) => h("tr", {}, ...row.map((cell) => h(tag, {}, ...sentence(cell))));
  return h("table", {}, cells("th", head), ...rows.map((row) => cells("td", row)));
}

/** @param {Chart} chart */
function columnChart({ label, columns }) {
  const column = (/** @type {Chart["columns"][0]} */ { height, figure }) =>
    h("li", {}, svg("svg", { viewBox: "0 0 1 1", preserveAspectRatio: "none", "aria-hidden": "true" }, svg("rect", { y: 1 - height, width: 1, height })), figure || "·");
  return h("figure", "chart", h("ol", {}, ...columns.map(column)), h("figcaption", "dim", label));
}

/** @param {GameStats} game */
function gameStats({ title, counts, lines, chart }) {
  const tiles = counts.map(([label, count]) => h("li", {}, label, h("strong", {}, count)));
  return h("section", {}, h("h2", {}, title), h("ul", "counts", ...tiles), ...lines.map((text) => h("p", {}, text)), chart && columnChart(chart));
}

/** @typedef {{title: string, data: unknown, body(): import("./dom.js").Child[], foot?(): import("./dom.js").Child[]}} Panel */

/** @param {Sheet} sheet @param {Press} press @returns {Panel} */
export function sheetPanel(sheet, press) {
  return {
    title: sheet.title,
    data: sheet,
    body: () => [
      sheet.code && qrCode(sheet.code, sheet.title),
      sheet.url && h("p", "url", sheet.url),
      sheet.grid && scoreSheet(sheet.grid),
      ...(sheet.games ?? []).map(gameStats),
      ...sheet.lines.map(line),
      buttons(sheet.buttons, press),
    ],
  };
}

/** @param {Frame} frame @param {Press} press @returns {Panel} */
export function menuPanel({ menu, words }, press) {
  return { title: words.menu, data: menu, body: () => menu.map((each) => section(each, words, press)) };
}

/** @param {Frame} frame @param {Press} press @returns {Panel} */
export function talkPanel({ log, words, phrases }, press) {
  const say = (/** @type {string} */ text) => text && press({ label: "", line: `say ${text}` });
  return {
    title: phrases.length ? words.talk : words.log,
    data: log,
    body: () => [h("div", "log", ...log.map(line))],
    foot: () => (phrases.length ? [h("div", "phrases", buttons(phrases, press)), field(words.say, words.send, say)] : []),
  };
}

/** @param {Button} draft @param {Frame} frame @param {Press} press @returns {Panel} */
export function draftPanel(draft, { words }, press) {
  const label = draft.name ?? draft.label;
  const enter = (/** @type {string} */ text) => press({ label, line: draft.draft + text });
  return { title: label, data: draft, body: () => [], foot: () => [field(draft.label, words.send, enter)] };
}

/** @param {Panel | null} panel @param {Frame} frame @param {() => void} close */
export function drawPanel(panel, frame, close) {
  const region = byId("panel");
  const opened = patch(region, panel && [panel.title, frame.lang], () => {
    if (!panel) return [];
    const heading = h("header", {}, h("h1", {}, panel.title), h("span", "turn"), iconButton("close", frame.words.close, close));
    const attributes = { class: "panel", role: "dialog", "aria-label": panel.title, tabindex: -1 };
    return [
      h("div", { class: "shade", onclick: close }),
      h("div", attributes, heading, h("div", "body"), h("footer", {}, ...(panel.foot?.() ?? []))),
    ];
  });
  if (!panel) return;
  const [dialog, body, turn] = [".panel", ".body", ".turn"].map((part) => /** @type {HTMLElement} */ (region.querySelector(part)));
  const isAtTheEnd = body.scrollHeight - body.scrollTop - body.clientHeight < 40;
  if (patch(body, panel.data, panel.body) && isAtTheEnd && body.querySelector(".log")) body.scrollTop = body.scrollHeight;
  turn.textContent = frame.view.kind === "table" && frame.view.turn ? frame.view.status : "";
  if (opened) ((!body.firstChild && dialog.querySelector("input")) || dialog).focus();
}

/** What a question is about, such as a drop-in's source, is shown with it. @param {Frame} frame @param {Press} press */
export function drawQuestion({ question, sheet, words }, press) {
  const region = byId("question");
  const asked = patch(region, question && [question, sheet], () => {
    if (!question) return [];
    const answer = buttons(question.answers, press) || field(words.answer, words.send, (text) => press({ label: "", line: text }));
    const about = sheet && h("div", "body", ...sheet.lines.map(line));
    const attributes = { class: "panel armed", role: "alertdialog", "aria-label": question.text, tabindex: -1 };
    return [h("div", "shade"), h("div", attributes, about, h("footer", {}, h("p", {}, ...sentence(question.text)), answer))];
  });
  if (asked) /** @type {HTMLElement | null} */ (region.querySelector("input") ?? region.querySelector(".panel"))?.focus();
}
