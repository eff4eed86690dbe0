// Every screen but the table: the first screen, the lobby, the house rules, past matches, and a match's end.

import { fan } from "./cards.js";
import { byId, classes, h, patch } from "./dom.js";
import { avatar, buttons, icon, section, sentence } from "./parts.js";

/** @param {Chair[]} chairs @param {Press} press */
function roundTable(chairs, press) {
  const near = Math.max(0, chairs.findIndex((chair) => chair.you));
  const places = chairs.map((chair, seat) => {
    return h(
      "li",
      classes(`chair place${(seat - near + chairs.length) % chairs.length}`, { free: chair.free, you: chair.you }),
      h("span", "portrait", avatar(chair), chair.ready && h("span", { class: "ready", role: "img", "aria-label": chair.ready }, icon("tick"))),
      h("b", {}, chair.name),
      h("small", {}, chair.away && h("em", {}, chair.away, " "), chair.marks),
      chair.note && h("small", {}, chair.note),
      buttons(chair.buttons, press),
    );
  });
  return h("ul", `chairs cloth of${chairs.length}`, ...places);
}

/** @param {RoomView} view @param {Frame} frame @param {Press} press */
function hero(view, frame, press) {
  if (view.chairs) return roundTable(view.chairs, press);
  if (!view.heading) return null;
  const goat = (/** @type {string} */ name) => h("figure", {}, h("img", { src: "goat.svg", alt: "" }), h("figcaption", {}, name));
  const picture = view.goats?.length
    ? h("div", "goats", h("span", "bleat", view.bleat), ...view.goats.map(goat))
    : fan(frame.ranks);
  return h("div", classes("hero cloth", { won: view.won }), picture, h("h1", {}, view.heading), view.titles && h("p", {}, view.titles));
}

/** @param {RoomView} view @param {Frame} frame @param {Press} press */
export function drawRoom(view, frame, press) {
  const room = byId("room");
  const anew = patch(room, view.kind, () => [h("div", "scroll", h("div", "top"), h("div", "sections")), h("footer")]);
  const [scroll, footer] = room.children;
  const [top, sections] = scroll.children;
  if (anew) room.className = view.kind;
  patch(top, [view.chairs, view.heading, view.goats, frame.ranks], () => [hero(view, frame, press)]);
  while (sections.children.length > view.sections.length) sections.lastElementChild?.remove();
  view.sections.forEach((each, n) => {
    patch(sections.children[n] ?? sections.appendChild(h("div")), each, () => [section(each, frame.words, press)]);
  });
  patch(footer, [view.text, view.caution, view.actions], () => [
    view.text && h("p", { role: "status" }, ...sentence(view.text)),
    view.caution && h("p", { class: "caution", role: "alert" }, ...sentence(view.caution)),
    buttons(view.actions, press),
  ]);
}
