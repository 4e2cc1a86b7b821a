// Builds elements, and brings the page in line with them. Every value becomes a text node, never markup.

const SVG = new Set(["svg", "path", "line"]);
const HANDLERS = ["onclick", "onchange", "oninput", "onsubmit"];

/** h("td.number", {title}, child, ...). Children that are null, false or empty are left out. */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const element = SVG.has(tag) ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (HANDLERS.includes(name)) element[name] = value;
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  element.classList.add(...classes.filter(Boolean));
  element.append(...present(rest));
  return element;
}

/** Makes these the children of an element. What stays in place keeps its focus and its selection. */
export function patch(parent, ...children) {
  const wanted = present(children);
  while (parent.childNodes.length > wanted.length) parent.lastChild.remove();
  wanted.forEach((next, index) => {
    const old = parent.childNodes[index];
    if (!old) parent.append(next);
    else if (old.nodeName !== next.nodeName || old.id !== next.id) old.replaceWith(next);
    else if (old.nodeType !== Node.TEXT_NODE) update(old, next);
    else if (old.data !== next.data) old.data = next.data;
  });
}

function update(old, next) {
  // Once a control has been used, its attributes no longer decide what it shows. Text being typed stays.
  const retyped = old.nodeName === "INPUT" && old.getAttribute("value") !== next.getAttribute("value");
  const value = old.nodeName === "SELECT" || retyped ? next.value : null;
  for (const name of old.getAttributeNames()) {
    if (!next.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const { name, value } of next.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  for (const name of HANDLERS) old[name] = next[name];
  if (old.nodeName === "INPUT") old.checked = next.checked;
  patch(old, ...next.childNodes);
  if (value !== null && old.value !== value) old.value = value;
}

function present(children) {
  return children
    .flat(Infinity)
    .filter((child) => child != null && child !== false && child !== "")
    .map((child) => (child instanceof Node ? child : document.createTextNode(child)));
}
