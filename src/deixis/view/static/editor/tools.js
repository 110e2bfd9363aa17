// The editor's commands. Those with a `label` also get a button.

import { ask, asking, quoted } from "deixis/editor/choosing.js";
import { askForBox, newBox } from "deixis/editor/drawing.js";
import { askRelation } from "deixis/editor/forms.js";
import { saved, send } from "deixis/editor/server.js";
import { moveWords, selectedWords } from "deixis/editor/words.js";
import { isHidden } from "deixis/model.js";
import { state } from "deixis/state.js";

const isOpen = () => state.sheets.length > 0 && !asking.first;
const hasWords = () => isOpen() && selectedWords() !== null;
const hasMention = () => isOpen() && state.selected !== null;
const isWritten = () => hasMention() && !isHidden(state.selected);
const inChain = () => hasMention() && state.selected.entity.mentions.length > 1;
const hasPicture = () => state.sheets[0]?.pictures.length > 0;

const onSelected = (name, fields) => send({ do: name, mention: state.selected.id, ...fields });

function withWords(edit) {
  send({ ...edit, ...selectedWords() });
  getSelection().removeAllRanges();
}

const joining = (name, question) => () =>
  ask(question(quoted(state.selected)), (first, other) =>
    send({ do: name, mention: first.id, other: other.id }),
  );

const nudging = (edge) => (key) => onSelected("nudge", { edge, step: key ? 1 : -1 });

function askForInput() {
  const question = `Choose an input of ${quoted(state.selected)}. Choosing one again removes it.`;
  ask(question, (verb, input) => send({ do: "input", event: verb.id, mention: input.id }));
}

/** In groups, as the toolbar shows them. */
export const tools = [
  [
    {
      label: "Mention",
      keys: ["m"],
      help: "Make the selected words a mention",
      when: hasWords,
      run: () => withWords({ do: "add" }),
    },
    {
      label: "Resize",
      keys: ["r"],
      help: "Give the mention the selected words",
      when: () => isWritten() && hasWords(),
      run: () => withWords({ do: "resize", mention: state.selected.id }),
    },
    {
      label: "Remove",
      keys: ["Delete", "Backspace"],
      help: "Remove the mention, or the box that has the focus",
      when: hasMention,
      run: () => onSelected("remove"),
    },
    {
      keys: ["[", "]"],
      help: "Move the mention's start by a word",
      when: isWritten,
      run: nudging("start"),
    },
    { keys: ["{", "}"], help: "Move its end by a word", when: isWritten, run: nudging("end") },
    {
      keys: [",", "."],
      help: "Select the previous or next word",
      when: isOpen,
      run: (key) => moveWords(key ? 1 : -1, false),
    },
    {
      keys: ["<", ">"],
      help: "Select a word fewer or more",
      when: isOpen,
      run: (key) => moveWords(key ? 1 : -1, true),
    },
  ],
  [
    {
      label: "Link",
      keys: ["l"],
      help: "Move the mention into another's chain",
      when: hasMention,
      run: joining("link", (words) => `Choose what ${words} refers to.`),
    },
    {
      label: "Merge",
      keys: ["g"],
      help: "Merge its chain with another",
      when: hasMention,
      run: joining("merge", (words) => `Choose the chain to merge with that of ${words}.`),
    },
    {
      label: "Unlink",
      keys: ["u"],
      help: "Take the mention out of its chain",
      when: inChain,
      run: () => onSelected("split"),
    },
    {
      label: "Split",
      keys: ["s"],
      help: "Start a new chain with it and all that follow",
      when: inChain,
      run: () => onSelected("split", { onward: true }),
    },
  ],
  [
    {
      label: "Event",
      keys: ["e"],
      help: "Make the selected words an event",
      when: hasWords,
      run: () => withWords({ do: "add", is_event: true }),
    },
    {
      label: "Input",
      keys: ["i"],
      help: "Give the event an input",
      when: isWritten,
      run: askForInput,
    },
    {
      label: "Result",
      keys: ["o"],
      help: "Give the event a hidden result",
      when: isWritten,
      run: () => send({ do: "result", event: state.selected.id }),
    },
    {
      label: "Relate",
      keys: ["a"],
      help: "Add a typed relation to another mention",
      when: hasMention,
      run: () =>
        ask(`Choose where the relation from ${quoted(state.selected)} leads.`, askRelation),
    },
  ],
  [
    {
      label: "New box",
      keys: ["x"],
      help: "Add a box, or drag one; arrows move it, Shift resizes",
      isOffered: hasPicture,
      when: () => isOpen() && hasPicture(),
      run: newBox,
    },
    {
      label: "Attach",
      keys: ["b"],
      help: "Attach a box to the mention, or detach it",
      isOffered: hasPicture,
      when: () => hasMention() && hasPicture(),
      run: askForBox,
    },
  ],
  [
    {
      label: "Undo",
      keys: ["z", "Ctrl+Z"],
      help: "Undo",
      when: () => isOpen() && (saved.status.can_undo || saved.waiting > 0),
      run: () => send("undo"),
    },
    {
      label: "Redo",
      keys: ["y", "Ctrl+Y", "Ctrl+Shift+Z"],
      help: "Redo",
      when: () => isOpen() && (saved.status.can_redo || saved.waiting > 0),
      run: () => send("redo"),
    },
  ],
];
