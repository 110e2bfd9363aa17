// Draws, moves and attaches boxes, by pointer or by keyboard.

import { byId, html } from "deixis/dom.js";
import { ask, asking, quoted, stopAsking } from "deixis/editor/choosing.js";
import { send } from "deixis/editor/server.js";
import { boxStyle, pictureOf, regionOf } from "deixis/picture.js";
import { on, state } from "deixis/state.js";

const SHORTEST_DRAG = 5;
const KEY_STEP = 0.01;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const main = byId("sheets");
const regions = () => state.sheets[0].layers[0].regions;
let hasDragged = false;

export function askForBox() {
  ask(
    `Choose a box to attach to ${quoted(state.selected)} or detach from it, or drag a new one.`,
    null,
    true,
  );
  main.querySelector(".box")?.focus();
}

export function newBox() {
  const { id, width, height } = state.sheets[0].pictures[0];
  draw(id, [0.35 * width, 0.35 * height, 0.65 * width, 0.65 * height]);
}

function draw(image, box) {
  stopAsking();
  send({ do: "draw", image, box, mention: state.selected?.id });
}

on("saved", (edit) => {
  if (edit.do === "draw") main.querySelector(`.box[data-region="${regions().at(-1).id}"]`)?.focus();
});

main.addEventListener("pointerdown", (down) => {
  hasDragged = false;
  const frame = down.target.closest(".frame");
  if (!frame || down.button) return;
  const picture = pictureOf.get(frame);
  const pixels = ({ clientX, clientY }) => {
    const { left, top, width, height } = frame.getBoundingClientRect();
    return [
      ((clientX - left) / width) * picture.width,
      ((clientY - top) / height) * picture.height,
    ];
  };
  const [x, y] = pixels(down);
  const outline = html("div", { class: "box plain" });
  const dragging = new AbortController();
  const listen = (name, listener) => addEventListener(name, listener, { signal: dragging.signal });
  let box = null;
  listen("pointermove", (move) => {
    if (
      !box &&
      Math.hypot(move.clientX - down.clientX, move.clientY - down.clientY) < SHORTEST_DRAG
    )
      return;
    const [toX, toY] = pixels(move);
    box = [Math.min(x, toX), Math.min(y, toY), Math.max(x, toX), Math.max(y, toY)];
    Object.assign(frame.appendChild(outline).style, boxStyle(box, picture));
  });
  const stop = () => {
    dragging.abort();
    outline.remove();
  };
  listen("pointercancel", stop);
  listen("pointerup", () => {
    stop();
    hasDragged = box !== null;
    if (box) draw(picture.id, box);
  });
});

// These two listen on the way down, ahead of the viewer's own handlers.
main.addEventListener(
  "click",
  (event) => {
    const region = regionOf.get(event.target.closest(".box"));
    const endsDrag = hasDragged && event.detail > 0;
    if (!region || !(endsDrag || asking.wantsBox)) return;
    event.stopPropagation();
    if (endsDrag) return;
    const mention = asking.first.id;
    stopAsking();
    send({ do: "attach", mention, region: region.id });
  },
  true,
);

main.addEventListener(
  "keydown",
  (event) => {
    const id = regionOf.get(event.target)?.id;
    if (id === undefined) return;
    if (event.key in ARROWS) {
      const { width, height } = pictureOf.get(event.target.closest(".frame"));
      const [dx, dy] = [
        ARROWS[event.key][0] * KEY_STEP * width,
        ARROWS[event.key][1] * KEY_STEP * height,
      ];
      const shift = event.shiftKey ? [0, 0, dx, dy] : [dx, dy, dx, dy];
      const moved = () =>
        regions()
          .find((region) => region.id === id)
          .box.map((edge, index) => edge + shift[index]);
      send(() => ({ do: "reshape", region: id, box: moved() }));
    } else if (event.key === "Delete" || event.key === "Backspace")
      send({ do: "erase", region: id });
    else return;
    event.preventDefault();
  },
  true,
);
