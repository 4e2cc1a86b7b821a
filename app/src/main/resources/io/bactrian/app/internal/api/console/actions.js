// Buttons that call REST: they ask first, show that they are busy, and say how it went.
import { h, patch } from "./dom.js";
import { notice, refreshed } from "./parts.js";

/** The actions under way, each as its page and its button's id. */
const busy = new Set();

/** The second click of a double click would hit whatever has taken the button's place. */
const isRepeat = (event) => event.detail > 1;

/**
 * `work` returns what to say: a text for a success, or [tone, text]. It may call `ask`, and returns nothing if the
 * answer is no. With `question` it is only called after a yes. `off` is why the button can do nothing now.
 */
export function action(label, work, { question, primary, off, id = label.toLowerCase().replaceAll(" ", "-") } = {}) {
  const name = `${location.hash.split("?")[0]} ${id}`;
  const onclick = async (event) => {
    if (isRepeat(event)) return;
    if (busy.has(name)) return say("info", `${label} is still under way.`);
    if (off) return say("info", off);
    const button = event.currentTarget;
    if (question && !(await ask(label, question))) return;
    busy.add(name);
    button.setAttribute("aria-busy", "true");
    const said = await work().catch((refusal) => ["bad", refusal.message]);
    // By the time that the operator reads the result, the buttons are those of the new state.
    await refreshed();
    busy.delete(name);
    document.getElementById(id)?.removeAttribute("aria-busy");
    if (said) say(...(Array.isArray(said) ? said : ["good", said]));
  };
  // The id keeps focus from passing to another action that takes this one's place. A disabled button would lose it.
  const attributes = { id, type: "button", onclick, title: off, "aria-busy": busy.has(name) && "true", "aria-disabled": Boolean(off) && "true" };
  return h(primary && !off ? "button.primary" : "button", attributes, label);
}

let fading;

function say(tone, text) {
  const toast = document.getElementById("toast");
  patch(toast, notice(tone, text));
  clearTimeout(fading);
  fading = setTimeout(() => patch(toast), tone === "good" ? 5_000 : 15_000);
}

/** `question` is a paragraph, or a list of them. */
export function ask(label, question) {
  const dialog = document.getElementById("question");
  const opener = document.activeElement.id;
  const answer = (value) => (event) => isRepeat(event) || dialog.close(value);
  dialog.replaceChildren(
    h("h2", { id: "question-title" }, label + "?"),
    ...[question].flat().filter(Boolean).map((paragraph) => h("p", paragraph)),
    h("div.actions", h("button", { autofocus: true, onclick: answer("no") }, "Cancel"), h("button.primary", { id: "confirm", onclick: answer("yes") }, label)),
  );
  dialog.returnValue = "no";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      // The browser gives focus back to the button that asked, unless a refresh has replaced that.
      if (!document.getElementById("page").contains(document.activeElement)) (document.getElementById(opener) ?? document.getElementById("page")).focus({ preventScroll: true });
      resolve(dialog.returnValue === "yes");
    };
  });
}
