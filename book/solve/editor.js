// CodeMirror, set up for one answer.
import { defaultKeymap, history, historyKeymap, indentLess, indentMore } from "@codemirror/commands";
import { python } from "@codemirror/lang-python";
import { HighlightStyle, bracketMatching, indentOnInput, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";

// Pygments' classes, so that the code has the book's colours in either theme.
const colours = HighlightStyle.define([
  { tag: tags.keyword, class: "k" },
  { tag: [tags.bool, tags.null], class: "kc" },
  { tag: tags.string, class: "s2" },
  { tag: tags.number, class: "mi" },
  { tag: tags.comment, class: "c1" },
  { tag: tags.operator, class: "o" },
  { tag: tags.function(tags.definition(tags.variableName)), class: "nf" },
]);

// Tab indents only once the reader works in this editor, so Tab alone always gets through the page.
function tabKey() {
  let working = false;
  const set = (value) => () => void (working = value);
  return [
    EditorView.domEventHandlers({ mousedown: set(true), blur: set(false) }),
    EditorView.updateListener.of((update) => {
      if (update.docChanged && update.view.hasFocus) working = true;
    }),
    keymap.of([
      { key: "Escape", run: set(false) },
      ...["ArrowUp", "ArrowDown", "ArrowLeft", "ArrowRight"].map((key) => ({ key, run: set(true) })),
      { key: "Tab", run: (view) => working && indentMore(view), shift: (view) => working && indentLess(view) },
    ]),
  ];
}

export function codeEditor({ text, attributes, onChange, onRun }) {
  const run = () => (onRun(), true);
  const view = new EditorView({
    doc: text,
    extensions: [
      tabKey(),
      keymap.of([{ key: "Shift-Enter", run }, { key: "Mod-Enter", run }, ...defaultKeymap, ...historyKeymap]),
      history(),
      lineNumbers(),
      python(),
      indentUnit.of("    "),
      indentOnInput(),
      bracketMatching(),
      syntaxHighlighting(colours),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of(attributes),
      EditorView.updateListener.of((update) => update.docChanged && onChange()),
    ],
  });
  view.dom.classList.add("solve-code");
  return {
    dom: view.dom,
    focus: () => view.focus(),
    get value() {
      return view.state.doc.toString();
    },
    set value(insert) {
      view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert } });
    },
  };
}
